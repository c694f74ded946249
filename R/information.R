#' Entropy and mutual information of each block of a posterior
#'
#' For each block, `block_information()` estimates the mutual information `I`
#' between the block and the rest, and the four entropies in
#'
#' `I = H(block) - H(block | rest) = H(rest) - H(rest | block)`,
#'
#' all in nats. `I` is zero exactly when the block is independent of the rest,
#' and it is what that step of a Gibbs cycle hands to the next. Entropies are of
#' the reported columns, and depend on their units; `I` does not.
#'
#' @section Blocks:
#' * A [gibbs()] fit has its own blocks, and must have stored them all. A
#'   `custom()` block that is a function of the others gives them infinite
#'   information; leave it out of `keep` to see theirs.
#' * A [gibbs_glmm()] fit has `b`, then `r_<group>` and `sd_<group>` (with its
#'   correlations) for each grouping factor, then the family's parameters.
#' * Any other `mcmc.list` has a block for each name before `[`. Its columns
#'   `lp__` and `deviance` are ignored.
#'
#' @section Methods:
#' The `method` column says which of these gave the narrowest interval for its
#' cost. None but the last assumes anything of the posterior's shape.
#'
#' * **Joint density**: the other blocks are integrated out exactly. A `gibbs()`
#'   fit without `log_joint` gets its joint density from its conditionals, if
#'   the blocks do not bound each other.
#' * **Importance sampling** integrates them out with proposals that are fitted
#'   to other chains. Its mean weight gives an upper bound on an entropy, and
#'   with the draw's own weight among them, a lower bound.
#' * A **mixture of conditionals** over other chains' draws gives the same pair.
#' * **Draws only**: a normal copula, corrected by nearest neighbours. Up to six
#'   columns, the interval allows for the bias that the neighbours show. Past
#'   that, a number is given only if tests find the copula normal; otherwise
#'   there is a lower bound alone. Draws cannot rule out a dependence that is
#'   too fine for them to show.
#'
#' A regression's coefficients and effects are integrated out by the Gaussian
#' system of its sampler: exactly for a Gaussian response, and as a proposal for
#' the others. Only the draws are used if a block splits a factor's effects or a
#' correlated term, or if the factors that cross the largest have more than
#' about 2,500 effects. The work is shared among `getOption("mc.cores", 2L)`
#' threads, which never changes the result.
#'
#' Each bound is widened by its Monte Carlo error, autocorrelation included. If
#' the bounds are more than 0.25 nats and a tenth of `I` apart, `mi` is `NA`. A
#' standard error includes a quarter of that gap. No method can see a mode that
#' no chain visited.
#'
#' @section Advice on merging:
#' `I` is not a rate of mixing, and it cannot name a partner. So when a
#' `gibbs()` sampler is slow, a normal approximation to the draws finds the
#' blocks that depend most on each other given the rest, and the speed of the
#' cycle if they were drawn together. `print()` gives the advice, and
#' `attr(x, "merge")` has its `blocks` and the predicted `gain`.
#'
#' @param fit A fit from [gibbs()] or [gibbs_glmm()], or a [coda::mcmc.list]
#'   from any sampler, with 200 draws or more.
#' @param blocks `NULL`, or a named list of character vectors that regroups the
#'   blocks or columns, as in `list(scales = c("sd_Subject", "sigma"))`. What it
#'   leaves out counts among the rest.
#' @param effort A number above zero: a larger one spends more time on narrower
#'   intervals. Of a long run, it uses `20000 * max(effort, 1)` draws.
#' @param seed A whole number that fixes the proposals and leaves R's generator
#'   as it was; or `NULL`, in which case [set.seed()] fixes them.
#' @param ... Nothing: an unknown argument is an error.
#' @return A data frame with a row for each block, and these columns:
#'
#'   * `block` and `dim`: its name and its number of free elements.
#'   * `mi` and `mi_se`: `I`, and its standard error.
#'   * `mi_lower` and `mi_upper`: a 95% interval for `I`, bias included.
#'   * `h`, `h_given_rest`, `h_rest` and `h_rest_given`: `H(block)`,
#'     `H(block | rest)`, `H(rest)` and `H(rest | block)`, each with an `_se`
#'     column. One is `NA` if it has only wide bounds, or covers a column with
#'     both a density and a point mass.
#'   * `method`.
#' @seealso [marginal_likelihood()], [posterior_density()], and
#'   `vignette("information", package = "hgibbs")`.
#' @examples
#' # With correlation 0.8, I is -log(1 - 0.8^2) / 2 = 0.51.
#' fit <- gibbs(
#'   list(a ~ normal(0.8 * b, 0.6), b ~ normal(0.8 * a, 0.6)),
#'   init = list(a = 0, b = 0), seed = 1
#' )
#' block_information(fit)
#' block_information(coda::as.mcmc.list(fit))
#' plot(block_information(fit))
#' @export
block_information <- function(fit, blocks = NULL, ..., effort = 1, seed = 1) {
  refuse_dots(...)
  effort <- check_positive(effort, "effort")
  with_seed(seed, {
    target <- posterior_target(fit, effort)
    chosen <- choose_blocks(target, blocks)
    target <- with_joint_entropy(target)
    target$effort <- effort * min(1, 8 / length(chosen))
    rows <- lapply(chosen, block_bounds, target)
    if (length(chosen) == 2 && setequal(unlist(chosen), target$modelled)) {
      rows <- as_complements(rows)
    }
    rows <- Map(complete_bounds, rows, chosen, list(target))
    structure(
      information_table(rows),
      implied = lapply(rows, `[[`, "implied"),
      notes = information_notes(fit, target),
      merge = if (inherits(fit, "hgibbs_gibbs")) merging_advice(target),
      sampler = class(fit)[1],
      class = c("hgibbs_information", "data.frame")
    )
  })
}

#' A target with its `log_joint(rows)`, `evidence` and `joint_entropy`
#' @noRd
with_joint_entropy <- function(target) {
  if (!is.null(target$doubt)) {
    target$integral <- NULL
  }
  if (is.null(target$integral)) {
    return(target)
  }
  target$log_joint <- joint_at_draws(target)
  target$evidence <- log_evidence(target, 0.01 / sqrt(target$effort))
  if (!is.null(target$evidence)) {
    cost <- sum(target$integral(target$modelled)$cost)
    turn <- ceiling(0.3 * target$effort / cost / batch_count)
    rows <- rows_of_turn(target$cuts, turn)
    mean <- batch_means(target$log_joint(rows), target$cuts$batch[rows])
    target$joint_entropy <- minus(target$evidence, bounds(mean))
  }
  target
}

#' What can be estimated of one block by itself
#' @param columns An integer vector.
#' @return A list of `method`, `dim`, and bounds by batch: `mi`, and perhaps `h`
#'   and `h_given_rest`.
#' @noRd
block_bounds <- function(columns, target) {
  own <- intersect(columns, target$modelled)
  found <- if (length(own) == 0) {
    derived_bounds(target, columns)
  } else {
    modelled_bounds(target, own)
  }
  found$dim <- found$dim %||% length(own)
  tie <- if (length(own) > 0) derived_tie(target, columns)
  if (identical(tie, "infinite")) {
    found$method <- "determined"
  } else if (identical(tie, "finite")) {
    found$mi$high[] <- Inf
    found$h_given_rest <- found$h_rest <- unknown_bounds()
  }
  found
}

modelled_bounds <- function(target, columns) {
  given <- conditional_method(target, columns)
  entropies <- if (!is.null(given)) entropy_methods(target, columns)
  alone <- length(columns) == length(target$modelled)
  if (length(entropies) == 0) {
    return(draws_bounds(target, columns, alone))
  }
  found <- estimate_entropies(target, entropies, given)
  mi <- by_batch(minus(found$entropy, found$given), target$cuts)
  if (mean(mi$low) == -Inf && !alone) {
    found <- utils::modifyList(found, draws_information(target, columns))
    mi <- found$mi
  }
  list(
    mi = if (alone) batch_bounds(0) else mi,
    h = by_batch(found$entropy, target$cuts),
    h_given_rest = by_batch(found$given, target$cuts),
    method = found$method
  )
}

draws_bounds <- function(target, columns, alone) {
  found <- if (alone) {
    list(mi = batch_bounds(0), method = "draws only")
  } else {
    draws_information(target, columns)
  }
  free <- free_columns(target, columns)
  c(found, list(h = draws_entropy(target, free), dim = length(free)))
}

derived_bounds <- function(target, columns) {
  found <- draws_bounds(target, columns, alone = TRUE)
  if (!all(target$kinds[columns] %in% c("discrete", "constant"))) {
    return(replace(found, "method", "determined"))
  }
  found[c("mi", "h_given_rest")] <- list(found$h, batch_bounds(0))
  replace(found, "method", "function of the rest")
}

#' Does a block that is a function of others tie these columns to the rest?
#' @return `"infinite"`, `"finite"` or `NULL`: the information that it adds.
#' @noRd
derived_tie <- function(target, columns) {
  ties <- lapply(names(target$parents), function(name) {
    own <- target$blocks[[name]]
    side <- own[1] %in% columns
    across <- function(j) (j %in% columns) != side
    smooth <- function(j) any(target$kinds[j] %in% c("continuous", "mixed"))
    parents <- target$blocks[target$parents[[name]]]
    whole <- vapply(parents, function(j) all(across(j)) && smooth(j), NA)
    if (smooth(own) && any(whole)) {
      "infinite"
    } else if (any(across(c(own, unlist(parents))))) {
      "finite"
    }
  })
  Find(function(tie) tie %in% ties, c("infinite", "finite"))
}

# Each of two blocks is the other's rest, so the better estimate serves both.
as_complements <- function(rows) {
  if (any(vapply(rows, function(row) row$method == "determined", NA))) {
    return(rows)
  }
  widths <- vapply(rows, function(row) diff(interval_of(row$mi)), 1)
  best <- c(which.min(widths), 1)[1]
  shared <- rows[[best]][c("mi", "method")]
  rows <- lapply(rows, function(row) {
    balance(replace(row, names(shared), shared))
  })
  for (k in 1:2) {
    rest <- c("h_rest", "h_rest_given")
    rows[[k]][rest] <- rows[[3 - k]][c("h", "h_given_rest")]
    if (k != best && identical(rows[[k]]$implied, "mi")) {
      rows[[k]]$implied <- "h"
    }
    rows[[k]]$implied <- c(rows[[k]]$implied, rest)
  }
  rows
}

#' Make the entropies of a block differ by its information
#' @noRd
balance <- function(row) {
  if (!is.null(row$implied)) {
    return(row)
  }
  if (is.null(row$h_given_rest)) {
    return(c(
      row,
      list(h_given_rest = minus(row$h, row$mi), implied = "h_given_rest")
    ))
  }
  if (is_bounded(row$mi) && is_bounded(row$h_given_rest)) {
    summed <- plus(row$h_given_rest, row$mi)
    half <- min(gap_of(summed), gap_of(row$h)) / 2
    row$h <- bounds(middle(summed) - half, middle(summed) + half)
  }
  c(row, implied = "mi")
}

#' Add the entropies of the rest, and drop those that do not exist
#' @noRd
complete_bounds <- function(row, columns, target) {
  if (row$method == "determined") {
    row$h_rest <- row$h_rest_given <- unknown_bounds()
  } else {
    row <- balance(row)
  }
  if (is.null(row$h_rest_given)) {
    joint <- target$joint_entropy %||%
      remembered(target, "joint entropy", {
        draws_entropy(target, free_columns(target, target$modelled))
      })
    if (setequal(columns, target$modelled)) {
      row$h_rest <- row$h_rest_given <- batch_bounds(0)
    }
    row$h_rest <- row$h_rest %||% minus(joint, row$h_given_rest)
    row$h_rest_given <- row$h_rest_given %||% minus(joint, row$h)
    row$implied <- c(row$implied, "h_rest", "h_rest_given")
  }
  mixed <- which(target$kinds == "mixed")
  lacking <- c(
    if (any(mixed %in% columns)) c("h", "h_given_rest"),
    if (any(!mixed %in% columns)) c("h_rest", "h_rest_given")
  )
  replace(row, lacking, list(unknown_bounds()))
}

entropy_columns <- c("h", "h_given_rest", "h_rest", "h_rest_given")

information_table <- function(rows) {
  numbers <- t(vapply(rows, information_numbers, numeric(12)))
  dimnames(numbers) <- list(
    NULL,
    c(
      "mi",
      "mi_se",
      "mi_lower",
      "mi_upper",
      rbind(entropy_columns, paste0(entropy_columns, "_se"))
    )
  )
  data.frame(
    block = names(rows),
    dim = vapply(rows, `[[`, 1L, "dim", USE.NAMES = FALSE),
    numbers,
    method = vapply(rows, `[[`, "", "method", USE.NAMES = FALSE)
  )
}

information_numbers <- function(row) {
  if (row$method == "determined") {
    h <- point_estimate(row$h, 1)
    given <- if (is.na(h[1])) h else c(-Inf, 0)
    return(c(Inf, 0, Inf, Inf, h, given, rep(NA, 4)))
  }
  size <- max(mean(row$mi$low), 0)
  mi <- c(point_estimate(row$mi, max(0.25, size / 10)), interval_of(row$mi))
  mi[abs(mi) < 1e-10] <- 0
  entropies <- vapply(
    row[entropy_columns],
    point_estimate,
    c(1, 1),
    max(1, size / 5)
  )
  if (isTRUE(mi[1] < 0)) {
    # Noise took the estimate below zero, where information cannot be.
    moved <- if (row$implied[1] == "h_given_rest") c(2, 4) else c(1, 3)
    entropies[1, moved] <- entropies[1, moved] + (-1)^moved * mi[1]
    mi[4] <- mi[4] - mi[1]
  }
  c(pmax(mi, 0), entropies)
}

information_notes <- function(fit, target) {
  chains <- if (is.list(fit)) fit else list(fit)
  numbers <- lapply(chains, function(x) as.matrix(unclass(x)) + 0)
  rhat <- if (ncol(numbers[[1]]) <= 1000) diagnose(numbers)[, "rhat"]
  c(
    if (!is.null(target$doubt)) {
      paste0(target$doubt, ", so only the draws were used.")
    },
    if (length(target$parents) > 0) {
      paste0(
        enumerate(names(target$parents)),
        " is a function of other blocks. Leave it out of `keep` to see their ",
        "information without it."
      )
    },
    if (any(rhat > 1.1, na.rm = TRUE)) {
      "The chains disagree (R-hat is above 1.1), so the intervals may be wrong."
    }
  )
}
