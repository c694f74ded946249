# Convergence diagnostics, and the warning that they give.

#' R-hat and effective sizes, a row for each column of an `mcmc.list`
#' @noRd
diagnose <- function(chains, cores = default_cores()) {
  found <- diagnose_columns(chains, cores)
  found[is.nan(found)] <- NA
  dimnames(found) <- list(
    colnames(chains[[1]]),
    c("rhat", "ess_bulk", "ess_tail")
  )
  found
}

default_cores <- function() check_count(getOption("mc.cores", 2L), "mc.cores")

#' What is wrong with some chains, in words; `NULL` if nothing is
#' @param found A matrix from `diagnose()`.
#' @param chains,draws Whole numbers: the chains, and the draws in each.
#' @noRd
convergence_problem <- function(found, chains, draws) {
  if (draws < 6) {
    return(paste0(
      "There are too few draws to tell whether ",
      enumerate(rownames(found)),
      " converged."
    ))
  }
  least <- 100 * chains
  ess <- pmin(found[, "ess_bulk"], found[, "ess_tail"], na.rm = TRUE)
  apart <- rownames(found)[which(found[, "rhat"] > 1.01)]
  scarce <- rownames(found)[which(ess < least)]
  problems <- c(
    if (length(apart) > 0) paste0("R-hat is above 1.01 for ", enumerate(apart)),
    if (length(scarce) > 0) {
      paste0("the effective size is below ", least, " for ", enumerate(scarce))
    }
  )
  if (length(problems) > 0) {
    paste0(
      "The chains have not converged: ",
      paste(problems, collapse = "; "),
      "."
    )
  }
}

#' The chains of a long fit, less the columns that have plainly converged
#'
#' Diagnosing a draw can cost more than making it. A column whose evenly spaced
#' thousand draws pass by twice the margin needs no closer look.
#' @noRd
doubtful_columns <- function(fit, cores) {
  draws <- coda::niter(fit)
  if (draws < 3000) {
    return(fit)
  }
  part <- function(rows, columns) {
    lapply(fit, function(x) .subset(x, rows, columns, drop = FALSE))
  }
  found <- diagnose(part(seq(1, draws, by = draws %/% 1000), TRUE), cores)
  ess <- pmin(found[, "ess_bulk"], found[, "ess_tail"], na.rm = TRUE)
  plain <- (found[, "rhat"] < 1.005 & ess > 200 * length(fit)) %in% TRUE
  if (any(plain)) part(TRUE, !plain) else fit
}

warn_unless_converged <- function(fit, cores) {
  found <- diagnose(doubtful_columns(fit, cores), cores)
  problem <- convergence_problem(found, length(fit), coda::niter(fit))
  if (!is.null(problem)) {
    warn(
      problem,
      " Run longer, with more `draws` or `extend_chains()`; see ",
      "?hgibbs_convergence.",
      class = "hgibbs_convergence"
    )
  }
}

#' The convergence warning
#'
#' After every run, hgibbs computes the rank-normalised split R-hat and the bulk
#' and tail effective sample sizes of each column (Vehtari et al., 2021). It
#' gives one warning, of class `hgibbs_convergence`, if an R-hat is above 1.01
#' or an effective size is below 100 for each chain. `summary()` shows all
#' three. Group effects are not checked.
#'
#' @section What to do:
#' * If effective sizes are low, add draws with [extend_chains()], or fit again
#'   with a larger `thin`.
#' * If R-hat stays high, fit again with a longer `warmup`, and look at
#'   `plot(fit)`. Chains that sit apart point to several modes, often
#'   from a prior that the data contradict.
#'
#' @references Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021).
#'   Rank-normalization, folding, and localization: an improved R-hat for
#'   assessing convergence of MCMC. *Bayesian Analysis* 16, 667-718.
#' @examples
#' tryCatch(
#'   gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, draws = 20),
#'   hgibbs_convergence = conditionMessage
#' )
#' @name hgibbs_convergence
NULL
