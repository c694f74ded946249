#' The marginal likelihood of a model
#'
#' Estimates `log m(y)`, the log of the integral of the likelihood times the
#' prior, by bridge sampling (Meng and Wong, 1996) between the draws and a
#' proposal that is fitted to other chains.
#'
#' A [gibbs_glmm()] fit has every normalising constant of its likelihood and
#' priors. With a Gaussian response its coefficients and group effects are
#' integrated out exactly. **The result depends on the priors**, however weak
#' they are, so default priors give a warning of class `hgibbs_default_priors`.
#'
#' A [gibbs()] fit needs `log_joint`, and the result has just the constants that
#' `log_joint` has. Its largest blocks, such as latent labels, are integrated
#' out through their conditionals. Predictions are left out (see [gibbs()]).
#' Any other block needs its term in `log_joint`, unless the check found that
#' its conditional is flat.
#'
#' The chains must have visited every mode, and a fit with an R-hat above 1.1 is
#' refused. The labels of a mixture need not switch: if `log_joint` is the same
#' for every order of its components, the draws are put in one order and the
#' result counts them all. This needs the components to be the elements, rows or
#' columns of blocks, and at most 30. No other symmetry is looked for.
#'
#' @param fit A fit from [gibbs()] or [gibbs_glmm()], with 200 draws or more.
#' @param effort A number above zero: a larger one spends more time on a smaller
#'   error. Of a long run, it uses `20000 * max(effort, 1)` draws.
#' @inheritParams block_information
#' @return A list with `logml`, its standard error `se`, and `method`. It is of
#'   class `"bridge"` too, for `bridgesampling::bf()` and `post_prob()`.
#'   `summary()` gives the three as a data frame.
#' @references Meng and Wong (1996). Simulating ratios of normalizing constants
#'   via a simple identity. *Statistica Sinica* 6, 831-860.
#' @seealso [compare_evidence()], [block_information()].
#' @examples
#' y <- sleep$extra
#' fit <- gibbs(
#'   list(
#'     mu ~ normal(sum(y) / (20 + s2), sqrt(s2 / (20 + s2))),
#'     s2 ~ inv_gamma(2 + 10, 3 + sum((y - mu)^2) / 2)
#'   ),
#'   init = list(mu = 0, s2 = 1),
#'   log_joint = ~ sum(dnorm(y, mu, sqrt(s2), log = TRUE)) +
#'     dnorm(mu, log = TRUE) + dgamma(1 / s2, 2, 3, log = TRUE) - 2 * log(s2),
#'   seed = 1
#' )
#' evidence <- marginal_likelihood(fit)
#' evidence
#' summary(evidence)
#' @export
marginal_likelihood <- function(fit, ..., effort = 1, seed = 1) {
  refuse_dots(...)
  effort <- check_positive(effort, "effort")
  model <- fit_record(fit)$model
  require_likelihood(model)
  found <- with_seed(seed, {
    target <- posterior_target(fit, effort, effects = FALSE, ordered = TRUE)
    require_agreement(target)
    require_evidence(target, 0.002 / sqrt(effort))
  })
  if (!is.null(target$doubt)) {
    warn(
      target$doubt,
      ". The result is right only if `log_joint` and the draws are."
    )
  }
  if (isTRUE(target$components > 0)) {
    found$method <- paste0(
      found$method,
      ", over every order of ",
      target$components,
      " components"
    )
  }
  warn_of_default_priors(model)
  structure(
    c(found, list(observed = observed_data(model))),
    class = c("hgibbs_evidence", "bridge")
  )
}

require_likelihood <- function(model) {
  if (inherits(model, "hgibbs_blocks") && length(model$log_joint$code) == 0) {
    refuse(
      "The marginal likelihood needs `log_joint`, with all its constants; ",
      "conditionals alone do not fix it."
    )
  }
  if (isTRUE(model$prior_only)) {
    refuse("A fit with `prior_only = TRUE` has no likelihood to integrate.")
  }
}

# Chains that sit in different modes weigh them by where they started.
require_agreement <- function(target) {
  disputed <- disputed_columns(target)
  if (length(disputed) > 0) {
    refuse(
      "The chains disagree: R-hat is above 1.1 for ",
      enumerate(disputed),
      ". Run longer, with `extend_chains()`. If they stay in different modes, ",
      "add a move between those, or a constraint that leaves only one."
    )
  }
}

require_mentioned <- function(target) {
  if (length(target$unmentioned) > 0) {
    refuse(
      "`log_joint` has no term for ",
      enumerate(target$unmentioned),
      ", so it is not the joint density of the blocks. Add that block's log ",
      "density given the others."
    )
  }
}

#' A target's `logml`, `se` and `method`; or a refusal that says what is missing
#' @inheritParams log_evidence
#' @noRd
require_evidence <- function(target, tolerance) {
  require_mentioned(target)
  if (is.null(target$integral)) {
    refuse(
      "This needs a joint density that is finite at the draws. Give `gibbs()` ",
      "such a `log_joint`."
    )
  }
  evidence <- log_evidence(target, tolerance)
  if (is.null(evidence) && !is.null(target$effect_columns)) {
    refuse(
      "This model is too large. It takes eight draws for each sd, correlation ",
      "and parameter of the family; and the factors that cross the largest ",
      "can have about 2,500 effects."
    )
  }
  if (is.null(evidence)) {
    refuse(
      "No proposal can be fitted to these draws. It takes eight draws for ",
      "each parameter that is not integrated out, and none of those may have ",
      "a point mass or be fixed by the others."
    )
  }
  found <- point_estimate(evidence, widest = 1)
  if (is.na(found[1])) {
    ends <- decimals(interval_of(evidence), 1)
    refuse(
      "The draws show only that log m(y) is between ",
      ends[1],
      " and ",
      ends[2],
      ". Use more draws, or a larger `effort`."
    )
  }
  list(logml = found[1], se = found[2], method = evidence$method)
}

warn_of_default_priors <- function(model) {
  given <- model[["priors"]]$given
  if (!all(given)) {
    warn(
      "The marginal likelihood depends on the priors, and these are defaults ",
      "that follow the data: ",
      enumerate(model$columns[!given], most = 20),
      ". Choose your own before you compare models.",
      class = "hgibbs_default_priors"
    )
  }
}

#' @export
print.hgibbs_evidence <- function(x, ...) {
  writeLines(paste0(
    "log m(y) = ",
    decimals(x$logml, 3),
    ", with standard error ",
    format(x$se, digits = 2, scientific = FALSE),
    " (",
    x$method,
    ")"
  ))
  invisible(x)
}

#' @export
summary.hgibbs_evidence <- function(object, ...) {
  data.frame(object[c("logml", "se", "method")])
}

#' @rawNamespace S3method(bridgesampling::error_measures, hgibbs_evidence,
#'   evidence_errors)
evidence_errors <- function(bridge_object, ...) {
  se <- bridge_object$se
  list(re2 = se^2, cv = se, percentage = paste0(signif(100 * se, 2), "%"))
}
