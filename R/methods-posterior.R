# Methods for the posterior package; see ?hgibbs_draws.

#' @rawNamespace S3method(posterior::as_draws, hgibbs_fit, to_draws_array)
#' S3method(posterior::as_draws_array, hgibbs_fit, to_draws_array)
#' S3method(posterior::as_draws_df, hgibbs_fit, to_draws_df)
#' S3method(posterior::as_draws_list, hgibbs_fit, to_draws_list)
#' S3method(posterior::as_draws_matrix, hgibbs_fit, to_draws_matrix)
#' S3method(posterior::as_draws_rvars, hgibbs_fit, to_draws_rvars)
NULL

to_draws_array <- function(x, ...) {
  draws <- numbered_draws(x, chosen_variables(x, ...))
  names <- colnames(draws)
  dim(draws) <- c(nrow(draws) / length(x), length(x), length(names))
  dimnames(draws) <- list(NULL, NULL, names)
  posterior::as_draws_array(draws)
}

to_draws_df <- function(x, ...) posterior::as_draws_df(to_draws_array(x, ...))

to_draws_list <- function(x, ...) {
  posterior::as_draws_list(to_draws_array(x, ...))
}

to_draws_matrix <- function(x, ...) {
  posterior::as_draws_matrix(to_draws_array(x, ...))
}

to_draws_rvars <- function(x, ...) {
  posterior::as_draws_rvars(to_draws_array(x, ...))
}

#' @rawNamespace S3method(posterior::variables, hgibbs_fit, name_variables)
#' S3method(posterior::nvariables, hgibbs_fit, count_variables)
#' S3method(posterior::ndraws, hgibbs_fit, count_numbered)
#' S3method(posterior::niterations, hgibbs_fit, count_iterations)
#' S3method(posterior::nchains, hgibbs_fit, count_chains)
NULL

name_variables <- function(x, ...) {
  chosen_variables(x, ...) %||% stored_variables(x)
}

count_variables <- function(x, ...) length(name_variables(x, ...))

count_numbered <- function(x) length(numbered_rows(x))

count_iterations <- function(x) count_numbered(x) %/% length(x)

count_chains <- function(x) length(x)

# posterior's defaults would take the columns for the chains of one variable.

#' @rawNamespace
#' S3method(posterior::rhat, hgibbs_fit, diagnose_fit)
#' S3method(posterior::rhat_basic, hgibbs_fit, diagnose_fit)
#' S3method(posterior::ess_basic, hgibbs_fit, diagnose_fit)
#' S3method(posterior::ess_bulk, hgibbs_fit, diagnose_fit)
#' S3method(posterior::ess_tail, hgibbs_fit, diagnose_fit)
#' S3method(posterior::ess_mean, hgibbs_fit, diagnose_fit)
#' S3method(posterior::ess_sd, hgibbs_fit, diagnose_fit)
#' S3method(posterior::mcse_mean, hgibbs_fit, diagnose_fit)
#' S3method(posterior::mcse_sd, hgibbs_fit, diagnose_fit)
#' S3method(posterior::entropy, hgibbs_fit, refuse_entropy)
#' S3method(posterior::modal_category, hgibbs_fit, refuse_mode)
NULL

diagnose_fit <- function(x, ...) {
  diagnose_variables(x, dispatched_generic(), ...)
}

#' A named vector of one diagnostic for each variable
#' @param .measure A string: the name of posterior's function.
#' @param ... The arguments of `chosen_variables()`.
#' @noRd
diagnose_variables <- function(x, .measure, ...) {
  draws <- unclass(to_draws_array(x, ...))
  apply(draws, 3, getExportedValue("posterior", .measure))
}

refuse_entropy <- function(x) {
  refuse("For the entropy of a fit's posterior, use block_information().")
}

refuse_mode <- function(x) {
  refuse("Choose a variable first, with posterior::extract_variable().")
}
