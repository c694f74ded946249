# Student's t: the Gaussian's response, with heavy tails.

student_family <- function() {
  family <- gaussian_family()
  family$scales <- function(...) linear_scales(..., heavy_tailed = TRUE)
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
