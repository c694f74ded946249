# Student's t: the Gaussian's response, with heavy tails.

student_family <- function() {
  family <- gaussian_family()
  family$scales <- function(...) gaussian_scales(..., refine = resist_outliers)
  family$parameters <- function(response, scales) {
    nu <- family_parameter(prior_gamma(2, 0.1), "above_one")
    c(sigma_parameter(response, scales), list(nu = nu))
  }
  family$rows <- function(model, response, predictor) {
    zeros <- 0 * predictor
    c(
      scaled_rows(response, predictor, model$unit),
      list(multiplier = if (model$prior_only) zeros, offset = zeros)
    )
  }
  family
}

#' Scales in which outliers set neither the sampler's centre nor its units
#' @param scales A list from `gaussian_scales()`.
#' @param white,centred The whitened columns, and the response about `origin`.
#' @param weights A numeric vector, or `NULL`.
#' @noRd
resist_outliers <- function(scales, white, centred, weights) {
  weights <- relative_weights(weights)
  for (step in 1:20) {
    squares <- weights * (centred - drop(white %*% scales$fit))^2
    unit <- sqrt(stats::median(squares)) / stats::qnorm(0.75)
    if (unit > 0.8 * scales$unit || unit < 1e-10 * scales$spread) {
      break
    }
    scales$error <- scales$error * unit / scales$unit
    scales$unit <- unit
    scales$fit <- least_squares(white, centred, weights / (unit^2 + squares))
  }
  scales
}
