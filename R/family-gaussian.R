# Gaussian and Student responses.

gaussian_family <- function() {
  list(
    links = "identity",
    response = gaussian_response,
    scales = gaussian_scales,
    parameters = sigma_parameter,
    rows = gaussian_rows
  )
}

student_family <- function() {
  family <- gaussian_family()
  family$scales <- student_scales
  family$parameters <- function(response, scales) {
    c(sigma_parameter(response, scales), list(nu = unitless_parameter("nu")))
  }
  family$rows <- function(model, response, predictor) {
    multiplier <- if (model$prior_only) 0 * predictor
    model$prior_only <- FALSE
    c(
      gaussian_rows(model, response, predictor),
      list(multiplier = multiplier, offset = 0 * predictor)
    )
  }
  family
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
#' @return A list of `origin`, the coefficients at the centre of their default
#'   prior; `spread` and `group_spread`, the scales of default priors on
#'   coefficients and on sds; `fit`, a rough estimate of the whitened
#'   coefficients about `origin`, and `error`, its standard error; and `unit`,
#'   the linear predictor's value when the sampler's is one.
#' @noRd
gaussian_scales <- function(response, offset, fixed, prior_only, link) {
  y <- response$y - offset
  white <- in_basis(fixed$x, fixed$basis)
  origin <- mean(y) * constant_coefficients(fixed, white)
  centred <- y - drop(fixed$x %*% origin)
  weights <- relative_weights(response$weights)
  fit <- least_squares(white, centred, response$weights)
  residual <- rms(sqrt(weights) * (centred - drop(white %*% fit)))
  spread <- sqrt(mean(centred^2) + sum(response$se^2) / length(y))

  rounding <- 1e-14 * max(-min(y), y)
  exact <- residual <= rounding
  constant <- spread <= rounding
  if (is.null(response$se) && !prior_only) {
    refuse_degenerate(response, constant, exact && length(y) > length(fit))
  }
  if (constant) {
    spread <- 1
  }
  unit <- if (exact || !is.null(response$se)) spread else residual
  list(
    origin = origin,
    spread = spread,
    group_spread = spread,
    fit = fit,
    unit = unit,
    error = if (prior_only) Inf else unit / sqrt(length(y)),
    weighted_spread = if (constant) 1 else rms(sqrt(weights) * centred)
  )
}

# Outliers must not set the sampler's centre or its units.
student_scales <- function(response, offset, fixed, prior_only, link) {
  scales <- gaussian_scales(response, offset, fixed, prior_only, link)
  white <- fixed$x %*% fixed$basis
  centred <- response$y - offset - drop(fixed$x %*% scales$origin)
  weights <- relative_weights(response$weights)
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

refuse_degenerate <- function(response, constant, exact) {
  if (constant || all(response$y == response$y[1])) {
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

#' The coefficients that fit a column of ones; zeros if none do
#' @noRd
constant_coefficients <- function(fixed, white) {
  intercept <- seq_len(ncol(white)) %in% match("(Intercept)", colnames(fixed$x))
  projection <- colMeans(white)
  if (any(intercept) || sum(projection^2) < 1 - 1e-8) {
    return(as.double(intercept))
  }
  drop(fixed$basis %*% projection)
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
  weights <- if (model$prior_only) {
    numeric(length(response$y))
  } else if (!is.null(response$se)) {
    response$weights * model$unit^2
  } else if (!is.null(response$weights)) {
    relative_weights(response$weights)
  }
  list(response = (response$y - predictor) / model$unit, weights = weights)
}
