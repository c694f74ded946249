# Methods for the posterior package, which R registers when that is loaded.

#' A fit as a draws object of the posterior package
#'
#' `posterior::as_draws()`, `as_draws_array()`, `as_draws_df()`,
#' `as_draws_list()`, `as_draws_matrix()` and `as_draws_rvars()` accept any fit.
#' A [gibbs()] fit gives every element of the blocks that it stored. A
#' [gibbs_glmm()] fit gives its columns and its group effects, for the draws
#' that stored the effects; if none did, it gives the columns alone.
#'
#' @examplesIf requireNamespace("posterior", quietly = TRUE)
#' fit <- gibbs(w ~ dirichlet(c(3, 5, 2)), init = list(w = rep(1 / 3, 3)))
#' posterior::summarise_draws(posterior::as_draws(fit))
#' posterior::as_draws_array(fit)
#' posterior::as_draws_df(fit)
#' posterior::as_draws_list(fit)
#' posterior::as_draws_matrix(fit)
#' posterior::as_draws_rvars(fit)
#' @name hgibbs_draws
#' @rawNamespace S3method(posterior::as_draws, hgibbs_fit, to_draws_array)
#' S3method(posterior::as_draws_array, hgibbs_fit, to_draws_array)
#' S3method(posterior::as_draws_df, hgibbs_fit, to_draws_df)
#' S3method(posterior::as_draws_list, hgibbs_fit, to_draws_list)
#' S3method(posterior::as_draws_matrix, hgibbs_fit, to_draws_matrix)
#' S3method(posterior::as_draws_rvars, hgibbs_fit, to_draws_rvars)
NULL

to_draws_array <- function(x, ...) {
  refuse_dots(...)
  record <- fit_record(x)
  draws <- if (inherits(x, "hgibbs_gibbs")) {
    draws_matrix(whole_blocks(x, record$model$keep))
  } else {
    draws_matrix(x)
  }
  names <- colnames(draws)
  if (inherits(x, "hgibbs_glmm") && length(record$effects$draws) > 0) {
    names <- c(names, effect_names(record$model))
    stored <- draws[effect_rows(x), , drop = FALSE]
    draws <- cbind(stored, t(record$effects$values))
  }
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
