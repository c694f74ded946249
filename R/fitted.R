#' Fitted values and residuals
#'
#' `fitted()` gives the expected response of each row that was fitted, given its
#' groups. `residuals()` gives the response less that. A binomial response is
#' taken as a proportion, and an ordinal one as its category's number.
#'
#' With `na.action = na.exclude`, both give `NA` for the rows that were dropped
#' for missing values or zero weights, so that they line up with the data.
#'
#' @inheritParams predict.hgibbs_glmm
#' @param summary `TRUE` for posterior means, or `FALSE` for the draws.
#' @param type The string `"response"`.
#' @return A named vector, or a draws x rows matrix. For an ordinal model,
#'   `fitted()` gives probabilities, with a last dimension of categories.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' plot(fitted(fit), residuals(fit))
#' @importFrom stats fitted
#' @export
fitted.hgibbs_glmm <- function(object, summary = TRUE, ...) {
  refuse_dots(...)
  prediction <- padded_prediction(object, "response")
  if (!check_flag(summary, "summary")) {
    return(prediction_draws(prediction))
  }
  if (has_trait(prediction$model, "linear")) {
    prediction <- at_mean_draw(prediction)
  }
  means <- prediction_summaries(prediction)[, 1]
  names <- prediction$rows$names
  layers <- layer_labels(prediction)
  if (is.null(layers)) {
    return(stats::setNames(means, names))
  }
  matrix(means, length(names), dimnames = list(names, layers))
}

#' A prediction for the fitted rows, and for any that `na.exclude` dropped
#' @noRd
padded_prediction <- function(fit, type) {
  prediction <- new_prediction(fit, type = type)
  frame <- prediction$rows$frame
  places <- stats::setNames(seq_len(nrow(frame)), rownames(frame))
  places <- pad_excluded(places, frame)
  prediction$rows$complete <- !is.na(places)
  prediction$rows$names <- names(places)
  prediction
}

# The mean of a linear prediction is the prediction of the mean.
at_mean_draw <- function(prediction) {
  prediction$columns <- t(colMeans(prediction$columns))
  prediction$effect_draw <- 1L
  if (!is.null(prediction$effects)) {
    prediction$effects <- matrix(rowMeans(prediction$effects))
  }
  prediction
}

#' @rdname fitted.hgibbs_glmm
#' @importFrom stats residuals
#' @export
residuals.hgibbs_glmm <- function(
  object,
  type = "response",
  summary = TRUE,
  ...
) {
  refuse_dots(...)
  check_choice(type, "type", "response")
  if (!check_flag(summary, "summary")) {
    return(prediction_draws(padded_prediction(object, "residual")))
  }
  model <- glmm_model(object)
  y <- pad_excluded(observed_means(model), model$frame)
  y - expected_score(fitted(object), model)
}

#' Expected responses as they are; or from an array whose last dimension is an
#' ordinal model's categories, the expected category's number
#' @noRd
expected_score <- function(x, model) {
  count <- length(model[["categories"]])
  if (count == 0) {
    return(x)
  }
  scores <- rep(seq_len(count), each = length(x) / count)
  rowSums(x * scores, dims = length(dim(x)) - 1)
}
