# The Gaussian response.

gaussian_family <- function() {
  list(
    links = "identity",
    response = gaussian_response,
    scales = gaussian_scales,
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

#' The sizes of things, for default priors and for the sampler's units
#' @param response A list from the family's `response()`.
#' @param offset A numeric vector, or zero.
#' @param fixed A list from `build_matrix()`.
#' @param prior_only `TRUE` or `FALSE`.
#' @param link A string.
#' @param refine A function that gives better scales, as `resist_outliers()`.
#' @return A list of `origin`, the coefficients at the centre of their default
#'   prior; `spread` and `group_spread`, the scales of default priors on
#'   coefficients and on sds; `fit`, a rough estimate of the whitened
#'   coefficients about `origin`, and `error`, its standard error; and `unit`,
#'   the linear predictor's value when the sampler's is one.
#' @noRd
gaussian_scales <- function(
  response,
  offset,
  fixed,
  prior_only,
  link,
  refine = NULL
) {
  rows <- length(response$y)
  weights <- response$weights
  origin <- (mean(response$y) - mean(offset)) * constant_coefficients(fixed)
  white <- in_basis(fixed$x, fixed$basis)
  centred <- response$y - (drop(fixed$x %*% origin) + offset)
  fit <- least_squares(white, centred, weights)
  residual <- rms(centred - drop(white %*% fit), weights)
  spread <- sqrt(rms(centred)^2 + sum(response$se^2) / rows)

  rounding <- 1e-14 * max(-min(response$y, offset), response$y, offset)
  exact <- residual <= rounding
  constant <- spread <= rounding
  if (is.null(response$se) && !prior_only) {
    refuse_degenerate(response, constant, exact && rows > length(fit))
  }
  if (constant) {
    spread <- 1
  }
  unit <- if (exact || !is.null(response$se)) spread else residual
  scales <- list(
    origin = origin,
    spread = spread,
    group_spread = spread,
    fit = fit,
    unit = unit,
    error = if (prior_only) Inf else unit / sqrt(rows),
    weighted_spread = if (constant) 1 else rms(centred, weights)
  )
  if (is.null(refine)) scales else refine(scales, white, centred, weights)
}

refuse_degenerate <- function(response, constant, exact) {
  if (constant || min(response$y) == max(response$y)) {
    refuse("The response `", response$name, "` is constant.")
  }
  if (exact) {
    refuse(
      "The coefficients fit the response `",
      response$name,
      "` exactly, so ",
      "there is no residual to model."
    )
  }
}

relative_weights <- function(weights) {
  if (is.null(weights)) 1 else weights / mean(weights)
}

# The ridge lets weights of any range through.
least_squares <- function(white, y, weights) {
  if (is.null(weights) || ncol(white) == 0) {
    return(drop(crossprod(white, y)) / length(y))
  }
  weighted <- white * (weights / sum(weights))
  gram <- crossprod(weighted, white) + diag(1e-13, ncol(white))
  drop(solve(gram, crossprod(weighted, y), tol = 0))
}

sigma_parameter <- function(response, scales) {
  if (!is.null(response$se)) {
    return(list())
  }
  root_weight <- sqrt(mean(response$weights %||% 1))
  list(
    sigma = family_parameter(
      unit = scales$unit * root_weight,
      default = default_sd_prior(scales$weighted_spread * root_weight)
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
