# The Gaussian response.

gaussian_family <- function() {
  list(
    links = "identity",
    response = gaussian_response,
    scales = linear_scales,
    parameters = sigma_parameter,
    rows = gaussian_rows,
    traits = "linear"
  )
}

gaussian_response <- function(frame) {
  se <- positive_column(frame, "(se)")
  weights <- positive_column(frame, "(weights)")
  if (!is.null(se) && !is.null(weights)) {
    refuse("Give `se` or `weights`, not both.")
  }
  list(
    y = numeric_column(frame, 1),
    name = names(frame)[1],
    se = se,
    weights = if (is.null(se)) weights else 1 / se^2
  )
}

relative_weights <- function(weights) {
  if (is.null(weights)) 1 else weights / mean(weights)
}

sigma_parameter <- function(response, scales) {
  if (!is.null(response$se)) {
    return(list())
  }
  list(
    sigma = family_parameter(
      unit = scales$unit * sqrt(mean(response$weights %||% 1)),
      default = default_sd_prior(scales$residual_spread)
    )
  )
}

#' The response and weights in the sampler's units
#' @param model A model.
#' @param response A list from the family's `response()`.
#' @param predictor A numeric vector: the linear predictor where the sampler's
#'   effects are all zero.
#' @noRd
gaussian_rows <- function(model, response, predictor) {
  rows <- scaled_rows(response, predictor, model$unit)
  if (model$prior_only) {
    rows$weights <- 0 * predictor
  }
  rows
}

scaled_rows <- function(response, predictor, unit) {
  weights <- if (!is.null(response$se)) {
    response$weights * unit^2
  } else if (!is.null(response$weights)) {
    relative_weights(response$weights)
  }
  list(response = (response$y - predictor) / unit, weights = weights)
}
