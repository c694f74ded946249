# A fit is a coda::mcmc.list. Everything else that it knows is in one attribute,
# its record:
#   format_version  the layout of the record
#   model           see R/chains.R
#   settings        the arguments that controlled the chains
#   init            each chain's starting values
#   stream          the first chain's first generator, which names the run
#   chains          where each chain stands; NULL once window() has cut the fit
#   is_precise      only once it is cut: see needed_precise_step()
#   effects         see R/effect-storage.R

format_version <- 2L

#' Assemble a fit
#' @param columns For each chain, a draws x columns matrix.
#' @param start,thin Whole numbers: the first draw's sweep, and the gap.
#' @param record A fit's record.
#' @param class A string: the fit's own class.
#' @noRd
new_fit <- function(columns, start, thin, record, class) {
  structure(
    new_mcmc_list(columns, record$model$columns, start, thin),
    hgibbs = record,
    class = c(class, "hgibbs_fit", "mcmc.list")
  )
}

new_mcmc_list <- function(matrices, names, start, thin) {
  coda::mcmc.list(lapply(matrices, function(x) {
    dimnames(x) <- list(NULL, names)
    coda::mcmc(x, start = start, thin = thin)
  }))
}

fit_record <- function(fit) {
  record <- attr(fit, "hgibbs", exact = TRUE)
  if (!inherits(fit, "hgibbs_fit") || is.null(record)) {
    refuse("This needs a fit from hgibbs, not a ", class(fit)[1], ".")
  }
  if (record$format_version > format_version) {
    refuse("This fit was made by a later hgibbs; update the package.")
  }
  if (record$format_version == 1) {
    record <- from_format_1(record)
  }
  record
}

# Format 1 kept nothing about the course of the effects. Its chains count as
# having had no drift so far, and their traces begin with the next draw.
from_format_1 <- function(record) {
  for (i in seq_along(record$chains)) {
    chain <- record$chains[[i]]
    chain$early_means <- chain$moments[, c(1, 1), drop = FALSE]
    chain$trace <- numeric()
    if (has_precise_step(record$model)) {
      chain$tuning <- c(chain$tuning, 0) # not in use
    }
    record$chains[[i]] <- chain
  }
  record$format_version <- 2L
  record
}

plain_chains <- function(fit) {
  attributes(fit) <- list(class = "mcmc.list")
  fit
}

#' A fit as a coda object
#'
#' A fit is a [coda::mcmc.list], so coda's functions accept it as it is, and
#' each chain's `mcpar` holds true sweep numbers. `as.mcmc.list()`, `fit[[1]]`
#' and `fit[, "sigma"]` give plain coda objects. `window()` gives a fit, which
#' is summarised from the draws that it keeps.
#'
#' A fit holds no pointer and no caller's frame: [saveRDS()] saves it whole.
#' `attr(fit, "hgibbs")$init` has each chain's starting values.
#'
#' @param x A fit from this package.
#' @param effects `TRUE` or `FALSE`: add the group effects, with names such as
#'   `r_Subject[308,Intercept]`? The result then has the draws that stored them.
#' @param start,end,thin Whole numbers, in sweeps, as in [coda::window.mcmc()].
#' @param ... Nothing: an unknown argument is an error.
#' @return `as.mcmc.list()` gives a plain `mcmc.list`, and `window()` a fit.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' coda::gelman.diag(fit)
#' head(coda::varnames(coda::as.mcmc.list(fit, effects = TRUE)))
#' window(fit, start = 501, thin = 2)
#' @name hgibbs_fit
#' @importFrom coda as.mcmc.list
#' @method as.mcmc.list hgibbs_fit
#' @export
as.mcmc.list.hgibbs_fit <- function(x, effects = FALSE, ...) {
  refuse_dots(...)
  record <- fit_record(x)
  if (!check_flag(effects, "effects") || record$model$effect_count == 0) {
    return(plain_chains(x))
  }
  stored <- require_effects(record)
  joined <- lapply(seq_along(x), function(chain) {
    own <- (chain - 1) * length(stored$draws) + seq_along(stored$draws)
    cbind(
      unclass(x[[chain]])[stored$draws, , drop = FALSE],
      t(stored$values[, own, drop = FALSE])
    )
  })
  sweeps <- stats::time(x[[1]])[stored$draws]
  new_mcmc_list(
    joined,
    c(record$model$columns, effect_names(record$model)),
    start = sweeps[1],
    thin = c(diff(sweeps), 1)[1]
  )
}

#' @rdname hgibbs_fit
#' @importFrom stats window
#' @export
window.hgibbs_fit <- function(
  x,
  start = stats::start(x),
  end = stats::end(x),
  thin = coda::thin(x),
  ...
) {
  refuse_dots(...)
  record <- fit_record(x)
  sweeps <- as.vector(stats::time(x[[1]]))
  if (check_count(thin, "thin") %% coda::thin(x) != 0) {
    refuse("`thin` must be a multiple of the fit's own, ", coda::thin(x), ".")
  }
  inside <- which(
    sweeps >= check_number(start, "start") & sweeps <= check_number(end, "end")
  )
  if (length(inside) == 0) {
    refuse(
      "No draw lies between `start` and `end`: the fit has sweeps ",
      sweeps[1],
      " to ",
      max(sweeps),
      "."
    )
  }
  draws <- seq(inside[1], max(inside), by = thin / coda::thin(x))
  if (length(draws) == length(sweeps)) {
    return(x)
  }
  record$is_precise <- needed_precise_step(record)
  record$chains <- NULL
  record$effects <- window_effects(record$effects, draws)
  columns <- lapply(x, function(chain) unclass(chain)[draws, , drop = FALSE])
  new_fit(columns, sweeps[draws[1]], thin, record, class(x)[1])
}
