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

# The effective draws that each chain should have.
wanted_ess <- 100

#' What is wrong with a fit's chains, in words; `NULL` if nothing is
#' @param found A matrix from `diagnose()`, for some or all of its columns.
#' @param fit A fit.
#' @param effects A list from `diagnose_effects()`.
#' @noRd
convergence_problem <- function(found, fit, effects = diagnose_effects(fit)) {
  if (coda::niter(fit) < 6) {
    return(paste0(
      "There are too few draws to tell whether ",
      enumerate(rownames(found)),
      " converged."
    ))
  }
  least <- wanted_ess * length(fit)
  ess <- pmin(found[, "ess_bulk"], found[, "ess_tail"], na.rm = TRUE)
  apart <- rownames(found)[which(found[, "rhat"] > 1.01)]
  scarce <- rownames(found)[which(ess < least)]
  problems <- c(
    if (length(apart) > 0) paste0("R-hat is above 1.01 for ", enumerate(apart)),
    if (length(scarce) > 0) {
      paste0("the effective size is below ", least, " for ", enumerate(scarce))
    },
    effect_problems(effects)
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
  ample <- ess > 2 * wanted_ess * length(fit)
  plain <- (found[, "rhat"] < 1.005 & ample) %in% TRUE
  if (any(plain)) part(TRUE, !plain) else fit
}

warn_unless_converged <- function(fit, cores) {
  found <- diagnose(doubtful_columns(fit, cores), cores)
  effects <- diagnose_effects(fit)
  problem <- convergence_problem(found, fit, effects)
  if (!is.null(problem)) {
    warn(
      problem,
      " ",
      convergence_advice(found, fit, effects),
      "; see ?hgibbs_convergence.",
      class = "hgibbs_convergence"
    )
  }
}

#' What to do about a problem, as sentences without the last full stop
#' @inheritParams convergence_problem
#' @noRd
convergence_advice <- function(found, fit, effects) {
  if (has_separate_modes(found, fit)) {
    return(paste(
      "The chains have settled in different modes, which a longer run is",
      "unlikely to join. Look for a prior that the data contradict, or a",
      "predictor far from zero in a group term"
    ))
  }
  if (length(effects$slow) > 0 && !any(found[, "rhat"] > 1.05, na.rm = TRUE)) {
    return(slow_effects_advice(effects, fit))
  }
  "Run longer, with more `draws` or `extend_chains()`"
}

#' Do the chains disagree about a column in which each alone mixes well?
#' @inheritParams convergence_problem
#' @noRd
has_separate_modes <- function(found, fit) {
  apart <- rownames(found)[which(found[, "rhat"] > 1.2)]
  apart <- utils::head(apart, 100)
  mixes_alone <- function(chain) {
    own <- diagnose(list(.subset(chain, TRUE, apart, drop = FALSE)), 1)
    own[, "ess_bulk"] > wanted_ess / 2
  }
  length(apart) > 0 && any(Reduce(`&`, lapply(fit, mixes_alone)), na.rm = TRUE)
}

#' The convergence warning
#'
#' After every run, hgibbs computes the rank-normalised split R-hat and the bulk
#' and tail effective sample sizes of each column (Vehtari et al., 2021). It
#' gives one warning, of class `hgibbs_convergence`, if an R-hat is above 1.01
#' or an effective size is below 100 for each chain. `summary()` shows all
#' three.
#'
#' @section Group effects:
#' The same warning covers group effects, whether or not they are stored, once
#' each chain has 100 draws. There are two checks.
#'
#' * Every effect has a split R-hat, from running means and variances. The
#'   largest of many is high by chance, so the limit grows with their number:
#'   for four chains, from 1.03 for ten effects to 1.07 for a million. Effects
#'   that all have an effective size of 100 for each chain would pass in 99 runs
#'   of 100.
#' * A contrast among effects can be stuck while each effect looks well. So up
#'   to 16 levels of each column of a group term are followed through the run,
#'   and the combination of them that moves most slowly must have an effective
#'   size of 25 for each chain.
#'
#' A fit that [window()] has cut has only its columns checked.
#'
#' @section What to do:
#' * If effective sizes are low, add draws with [extend_chains()], or fit again
#'   with a larger `thin`.
#' * If R-hat stays high, fit again with a longer `warmup`, and look at
#'   `plot(fit)`. Chains that sit apart point to several modes, often
#'   from a prior that the data contradict. A prior of your own on a group term
#'   is about its intercept at zero, so centre a predictor such as a date.
#' * If a contrast among group effects is slow, look for crossed factors whose
#'   levels meet only within blocks, such as raters and items within sites. The
#'   data then say little about which factor a block's mean belongs to. With the
#'   block as a predictor, `y ~ site + (1 | rater) + (1 | item)`, the chains mix
#'   well.
#'
#' @section Starts:
#' Chains start apart. A group term whose predictor is far from zero, such as a
#' date, can have one mode in which the slopes vary and one in which they do
#' not, so half of the chains start in each.
#'
#' @section Models that cannot be identified:
#' No run is long enough for these, so [gibbs_glmm()] refuses them:
#'
#' * Effects that mimic a Gaussian, Student or Gamma residual, as `(1 | row)`
#'   does, or `(visit | id)` with a row for each visit. Your own prior on the
#'   factor's sds, or on `sigma` or `shape`, lifts the refusal.
#' * The same effects on a binary or ordinal response; such a response that is
#'   constant within groups; and two factors that make the same groups. Your own
#'   prior on the factor's sds lifts these.
#' * A response that the groups fit exactly, or a Student response with over
#'   half of its values tied. The posterior is then improper, unless `sigma` has
#'   a [prior_inv_gamma()], or `shape` a normal, exponential or gamma prior.
#'
#' A prior of your own decides what the data cannot, so make it informative.
#' An effect for each row is accepted with binomial trials, counts, `se`,
#' related levels, or `weights` that are unequal precisions.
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
