# Methods for the generics of rstantools; see ?hgibbs_ecosystem. They take any
# fit, so that one from gibbs() is refused by name.

#' @rawNamespace
#' S3method(rstantools::posterior_predict, hgibbs_fit, draw_responses)
#' S3method(rstantools::posterior_epred, hgibbs_fit, draw_expectations)
#' S3method(rstantools::posterior_linpred, hgibbs_fit, draw_predictors)
#' S3method(rstantools::log_lik, hgibbs_fit, draw_log_densities)
#' S3method(rstantools::predictive_error, hgibbs_fit, draw_errors)
#' S3method(rstantools::bayes_R2, hgibbs_fit, draw_r_squared)
#' S3method(rstantools::posterior_interval, hgibbs_fit, column_intervals)
#' S3method(rstantools::predictive_interval, hgibbs_fit, response_intervals)
#' S3method(rstantools::prior_summary, hgibbs_fit, summarise_priors)
NULL

draw_responses <- function(object, ...) row_draws(object, "prediction", ...)

draw_expectations <- function(object, ...) row_draws(object, "response", ...)

draw_log_densities <- function(object, ...) row_draws(object, "log_lik", ...)

draw_predictors <- function(object, transform = FALSE, ...) {
  type <- if (check_flag(transform, "transform")) "inverse_link" else "link"
  row_draws(object, type, ...)
}

draw_errors <- function(
  object,
  ...,
  method = c("posterior_predict", "posterior_epred")
) {
  method <- check_option(method, "method")
  refuse_ordinal(glmm_model(object), "A predictive error")
  with_prediction(object, "log_lik", prediction_request(...), \(prediction) {
    at <- padding(prediction$rows$complete)
    by_row <- function(x) rep(x[at] %||% NA, each = nrow(prediction$columns))
    predicted <- if (method == "posterior_predict") {
      draws_of_type(prediction, "prediction")
    } else {
      draws_of_type(prediction, "response") * by_row(row_trials(prediction))
    }
    by_row(prediction$rows$response$y) - predicted
  })
}

column_intervals <- function(object, prob = 0.9, type = "central", ...) {
  level <- check_level(prob, "prob")
  check_choice(type, "type", "central")
  chosen <- chosen_variables(object, ...)
  draws <- if (is.null(chosen)) {
    draws_matrix(object)
  } else if (all(chosen %in% coda::varnames(object))) {
    draws_matrix(object)[, chosen, drop = FALSE]
  } else {
    numbered_draws(object, chosen)
  }
  rstantools::posterior_interval(draws, level)
}

response_intervals <- function(object, prob = 0.9, ...) {
  limits <- central_limits(check_level(prob, "prob"))
  with_prediction(object, "prediction", prediction_request(...), \(prediction) {
    found <- prediction_summaries(prediction, limits)[, 3:4, drop = FALSE]
    `dimnames<-`(found, list(prediction$rows$names, paste0(100 * limits, "%")))
  })
}

summarise_priors <- function(object, all = TRUE, ...) {
  refuse_dots(...)
  priors <- priors_used(object)
  if (check_flag(all, "all")) priors else priors[priors$source == "user", ]
}

draw_r_squared <- function(
  object,
  ...,
  summary = FALSE,
  robust = FALSE,
  probs = c(0.025, 0.975)
) {
  shapes_summary <- !missing(robust) || !missing(probs)
  if (missing(summary)) {
    summary <- shapes_summary
  }
  if (!check_flag(summary, "summary") && shapes_summary) {
    refuse("`robust` and `probs` need `summary = TRUE`.")
  }
  request <- prediction_request(...)
  draws <- with_prediction(object, "log_lik", request, explained_share)
  if (summary) brms_summary(draws, "R2", robust, probs) else draws
}

#' For each draw, the share of the variance that the fitted values explain
#' @param prediction A prediction of type "log_lik".
#' @noRd
explained_share <- function(prediction) {
  response <- prediction$rows$response
  y <- response$y / row_trials(prediction)
  # A row without trials has no proportion.
  w <- (response$multiplier %||% 1) * !is.nan(y)
  if (sum(w > 0) < 2) {
    refuse("R-squared needs two or more complete rows.")
  }
  centre <- stats::weighted.mean(y, w)
  prediction$rows$response <- list(y = replace(y, w == 0, centre))
  prediction$type <- "squares"
  means <- 0
  for (chunk in row_chunks(length(y), prediction_width(prediction))) {
    spec <- c(prediction_spec(prediction, chunk), centre = centre)
    means <- means + predict_sums(spec, 0L * chunk, w[chunk] / sum(w))
  }
  # The fitted values' mean is as far from the centre as the residuals' from 0.
  explained <- means[, 1, 3] - means[, 1, 1]^2
  explained / (explained + means[, 1, 2] - means[, 1, 1]^2)
}

#' A vector of draws as the one-row matrix that brms would print
#' @noRd
brms_summary <- function(draws, name, robust, probs) {
  if (!is.numeric(probs) || !isTRUE(all(probs >= 0 & probs <= 1))) {
    refuse("`probs` must be numbers from 0 to 1.")
  }
  moments <- if (check_flag(robust, "robust")) {
    c(stats::median(draws), stats::mad(draws))
  } else {
    c(mean(draws), stats::sd(draws))
  }
  labels <- c("Estimate", "Est.Error", sprintf("Q%s", 100 * probs))
  values <- c(moments, stats::quantile(draws, probs))
  matrix(values, 1, dimnames = list(name, labels))
}
