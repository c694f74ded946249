# Methods for the generics of rstantools; see ?hgibbs_ecosystem.

#' @rawNamespace
#' S3method(rstantools::posterior_predict, hgibbs_glmm, draw_responses)
#' S3method(rstantools::posterior_epred, hgibbs_glmm, draw_expectations)
#' S3method(rstantools::posterior_linpred, hgibbs_glmm, draw_predictors)
#' S3method(rstantools::log_lik, hgibbs_glmm, draw_log_densities)
#' S3method(rstantools::bayes_R2, hgibbs_glmm, draw_r_squared)
#' S3method(rstantools::posterior_interval, hgibbs_fit, column_intervals)
#' S3method(rstantools::predictive_interval, hgibbs_glmm, response_intervals)
#' S3method(rstantools::prior_summary, hgibbs_glmm, summarise_priors)
NULL

draw_responses <- function(object, ...) row_draws(object, "prediction", ...)

draw_expectations <- function(object, ...) row_draws(object, "response", ...)

draw_log_densities <- function(object, ...) row_draws(object, "log_lik", ...)

draw_predictors <- function(object, transform = FALSE, ...) {
  type <- if (check_flag(transform, "transform")) "inverse_link" else "link"
  row_draws(object, type, ...)
}

column_intervals <- function(object, prob = 0.9, ...) {
  refuse_dots(...)
  rstantools::posterior_interval(
    draws_matrix(object),
    check_level(prob, "prob")
  )
}

response_intervals <- function(object, prob = 0.9, ...) {
  level <- check_level(prob, "prob")
  found <- predict(
    object,
    ...,
    type = "prediction",
    summary = TRUE,
    level = level
  )
  limits <- as.matrix(found[c("lower", "upper")])
  `colnames<-`(limits, paste0(100 * central_limits(level), "%"))
}

summarise_priors <- function(object, ...) {
  refuse_dots(...)
  priors_used(object)
}

# nolint start: object_name_linter.
row_draws <- function(
  object,
  type,
  newdata = NULL,
  ...,
  re.form = re_formula,
  allow.new.levels = allow_new_levels,
  ndraws = draws,
  draw_ids = NULL,
  seed = NULL,
  cores = getOption("mc.cores", 2L),
  re_formula = NULL,
  allow_new_levels = FALSE,
  draws = NULL
) {
  # nolint end
  refuse_dots(...)
  pick <- function(count) choose_draws(count, ndraws, draw_ids)
  with_seed(
    seed,
    prediction_draws(
      new_prediction(
        object,
        newdata,
        type,
        re.form,
        allow.new.levels,
        pick,
        cores
      )
    )
  )
}

choose_draws <- function(count, ndraws, draw_ids) {
  if (is.null(draw_ids)) {
    ndraws <- check_count(ndraws %||% count, "ndraws", most = count)
    return(evenly_spaced(count, ndraws))
  }
  if (!is.null(ndraws)) {
    refuse("Give `ndraws` or `draw_ids`, not both.")
  }
  valid <- is.numeric(draw_ids) && all(draw_ids %in% seq_len(count))
  if (!valid || length(draw_ids) == 0) {
    refuse("`draw_ids` must be whole numbers from 1 to ", count_of(count), ".")
  }
  draw_ids
}

draw_r_squared <- function(
  object,
  ...,
  re.form = NULL # nolint: object_name_linter.
) {
  refuse_dots(...)
  prediction <- new_prediction(object, type = "residual", re_form = re.form)
  y <- prediction$rows$response$y
  # A row without trials has no proportion.
  w <- (model_response(prediction$model)$multiplier %||% 1) * !is.nan(y)
  centre <- stats::weighted.mean(y, w)
  prediction$rows$response$y[w == 0] <- centre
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
