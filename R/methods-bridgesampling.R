# Methods for bridgesampling, by way of marginal_likelihood(); see
# ?hgibbs_ecosystem.

#' @rawNamespace
#' S3method(bridgesampling::bridge_sampler, hgibbs_fit, bridge_fit)
#' S3method(bridgesampling::bf, hgibbs_fit, factor_of_fits)
#' S3method(bridgesampling::bayes_factor, hgibbs_fit, factor_of_fits)
#' S3method(bridgesampling::post_prob, hgibbs_fit, probability_of_fits)
NULL

bridge_fit <- function(samples, log_posterior = NULL, ...) {
  if (!is.null(log_posterior)) {
    return(NextMethod()) # the user's own density, for a plain list of chains
  }
  quiet_evidence(samples, ...)
}

# Nothing is printed or compiled, whatever `silent` and `recompile` are.
quiet_evidence <- function(
  fit,
  ...,
  effort = 1,
  seed = 1,
  silent = TRUE,
  recompile = FALSE
) {
  refuse_dots(...)
  marginal_likelihood(fit, effort = effort, seed = seed)
}

factor_of_fits <- function(x1, x2, log = FALSE, ...) {
  check_flag(log, "log")
  given <- fits_and_options(substitute(list(x1, x2, ...)), NULL, x1, x2, ...)
  if (length(given$fits) > 2) {
    refuse("A Bayes factor is of two fits; for more, use compare_evidence().")
  }
  found <- comparable_evidence(given)
  factor <- bridgesampling::bf(found[[1]], found[[2]], log)
  structure(factor, model_names = names(found))
}

probability_of_fits <- function(x, ..., prior_prob = NULL, model_names = NULL) {
  given <- fits_and_options(substitute(list(x, ...)), model_names, x, ...)
  require_several(given$fits)
  found <- comparable_evidence(given)
  bridgesampling::post_prob(
    vapply(found, `[[`, 1, "logml", USE.NAMES = FALSE),
    prior_prob = prior_prob,
    model_names = names(found)
  )
}

#' The marginal likelihoods of some fits, which must be of the same data
#' @param given A list from `fits_and_options()`.
#' @noRd
comparable_evidence <- function(given) {
  observed <- lapply(given$fits, \(fit) observed_data(fit_record(fit)$model))
  require_same_data(observed, names(observed))
  lapply(given$fits, function(fit) {
    call_with(quiet_evidence, c(list(fit), given$options))
  })
}
