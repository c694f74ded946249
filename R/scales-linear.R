# The sizes of things, for default priors and for the sampler's units. They come
# from a rough fit of the coefficients alone. A family's `scales()` gives:
#   origin        the coefficients about which the sampler works
#   shift, root   the default prior: the whitened coefficients about `origin`
#                 are `shift + root %*% z`, with `z` standard normal
#   error         a whitened coefficient's standard error, roughly
#   unit          the linear predictor's value when the sampler's is one
#   group_spread  the scale of the default prior on an sd
#   shares        each row's weight in the size of a group term's columns
#   doubt         see R/separation.R
#   fault         a message, if the response cannot be fitted
# The last three may be NULL. This file is for a response with units, and
# R/scales-link.R for the rest.

#' The scales of a Gaussian or Student response
#' @param response A list from the family's `response()`.
#' @param offset A numeric vector, or zero.
#' @param fixed A list from `build_matrix()`.
#' @param layout A list of `predictors`, from `numeric_predictors()`, and
#'   `groups`, the grouping factors.
#' @param link A string.
#' @param heavy_tailed `TRUE` if wild responses are to be passed over.
#' @return That list, with `residual_spread`, the scale of `sigma`'s prior.
#' @noRd
linear_scales <- function(
  response,
  offset,
  fixed,
  layout,
  link,
  heavy_tailed = FALSE
) {
  y <- response$y - offset
  width <- ncol(fixed$x)
  precisions <- capped_precisions(response$weights, width)
  bulk <- bulk_weights(layout$predictors, precisions)
  white <- in_basis(fixed$x, fixed$basis)
  refit <- function(weights, fit) least_squares(fixed, white, y, weights, fit)
  level <- counted_mean(y, precisions) * constant_coefficients(fixed)
  fit <- refit(both_weights(precisions, bulk), list(origin = level))
  if (heavy_tailed) {
    fit <- pass_over_outliers(fit, refit, layout$groups)
  }
  if (!is.null(response$se)) {
    fit <- allow_for_heterogeneity(fit, refit, precisions, response$se)
  }

  # The sampler works about a fit in which far rows count in full.
  whole <- if (is.null(bulk)) fit else refit(fit$weights / bulk, fit)
  size <- rms(response$y, fit$weights) + max(abs(offset))
  exact <- fit$spread <= 2e-14 * size && is.null(response$se)
  spread <- if (exact) fallback_spread(y, size) else fit$spread
  unit <- if (heavy_tailed) core_spread(fit, spread) else spread
  list(
    origin = whole$origin,
    shift = if (is.null(bulk)) numeric(width) else -whole$step,
    root = 10 * spread * fit$root,
    error = unit / sqrt(length(y)),
    unit = unit,
    group_spread = spread,
    residual_spread = spread * sqrt(mean(precisions %||% 1)),
    shares = fit$weights,
    fault = if (is.null(response$se)) {
      degenerate_response(response, exact, width)
    }
  )
}

#' Precisions, of which too few to leave a residual cannot outweigh the rest
#' @param weights A numeric vector, or `NULL`.
#' @param width A whole number: the count of coefficients.
#' @noRd
capped_precisions <- function(weights, width) {
  if (!is.null(weights)) {
    k <- max(length(weights) - width, 1)
    pmin(weights, sort.int(weights, partial = k)[k])
  }
}

#' Weighted least squares, as a step from an earlier fit so that no large sum is
#' rounded
#' @param white A matrix: the whitened columns.
#' @param weights A numeric vector, or `NULL`.
#' @param fit A list with `origin`, the earlier coefficients.
#' @return A list of `origin`, the whitened `step` to it, `residuals`, `spread`
#'   (their size), `weights`, and `root`, which whitens `white` under them.
#' @noRd
least_squares <- function(fixed, white, y, weights, fit) {
  residuals <- y - drop(fixed$x %*% fit$origin)
  root <- if (is.null(weights)) {
    diag(ncol(white))
  } else {
    rewhiten(white, weights / sum(weights))
  }
  moments <- crossprod(white, both_weights(weights, residuals))
  step <- root %*% crossprod(root, moments) / sum(weights %||% length(y))
  residuals <- residuals - drop(white %*% step)
  list(
    origin = fit$origin + drop(fixed$basis %*% step),
    step = drop(step),
    residuals = residuals,
    spread = residual_sd(residuals, weights, ncol(white)),
    weights = weights,
    root = root
  )
}

#' The size of some residuals, allowing for the coefficients that were fitted
#' @noRd
residual_sd <- function(residuals, weights, width) {
  rows <- if (is.null(weights)) {
    length(residuals)
  } else {
    1 / sum((weights / sum(weights))^2)
  }
  rms(residuals, weights) * sqrt(rows / max(rows - width, 1))
}

#' Refit until rows far beyond four fifths of the residuals count for nothing
#' @param fit A list from `least_squares()`.
#' @param refit A function of weights and a fit, which gives another.
#' @param groups A list of grouping factors.
#' @noRd
pass_over_outliers <- function(fit, refit, groups) {
  weights <- fit$weights
  last <- Inf
  for (step in 1:20) {
    squares <- both_weights(weights, fit$residuals^2)
    edge <- 25 * weighted_quantile(squares, weights, 0.8)
    if (edge == 0 || edge > 0.8 * last || max(squares) <= edge) {
      break
    }
    last <- edge
    # A whole level that lies far out shows a large sd, and holds no outlier.
    for (group in groups) {
      within <- less_level_medians(fit$residuals, group$codes)
      squares <- pmin(squares, both_weights(weights, within^2))
    }
    fit <- refit(both_weights(weights, pmin(edge / squares, 1)^2), fit)
  }
  fit
}

#' `x` less the median of its level, where that has three rows or more
#' @param codes An integer vector: each row's level.
#' @noRd
less_level_medians <- function(x, codes) {
  sizes <- tabulate(codes)
  medians <- x[order(codes, x)][pmax(cumsum(sizes) - sizes %/% 2, 1)]
  x - (medians * (sizes >= 3))[codes]
}

#' Refit with the rows' variances widened by the spread that the fit leaves
#'
#' The spread takes squared weights, as the maximum likelihood estimate of a
#' variance component does, so that a row with a vast `se` adds nothing.
#' @inheritParams pass_over_outliers
#' @param precisions,se Numeric vectors.
#' @noRd
allow_for_heterogeneity <- function(fit, refit, precisions, se) {
  others <- fit$weights / precisions
  least <- 1 / sqrt(max(precisions))
  spread <- least
  for (step in 1:20) {
    relative <- 1 / (1 + (se / spread)^2)
    fit <- refit(others * relative, fit)
    found <- residual_sd(fit$residuals, others * relative^2, ncol(fit$root))
    fit$spread <- max(found, least)
    if (fit$spread < 1.05 * spread) {
      break
    }
    spread <- fit$spread
  }
  fit
}

#' The width of the residuals' core, by which the sampler judges how far from
#' Gaussian a coefficient's likelihood is
#' @param fit A list from `least_squares()`.
#' @param spread A number: the width to give if most residuals are zero.
#' @noRd
core_spread <- function(fit, spread) {
  middle <- weighted_quantile(abs(fit$residuals), fit$weights, 0.5)
  core <- middle / stats::qnorm(0.75)
  if (core > 1e-10 * spread) min(core, spread) else spread
}

# Where the coefficients leave nothing, as they may in a draw from the prior.
fallback_spread <- function(y, size) {
  spread <- rms(y - mean(y))
  if (spread > 2e-14 * size) spread else 1
}

degenerate_response <- function(response, exact, width) {
  name <- paste0("`", response$name, "`")
  if (min(response$y) == max(response$y)) {
    paste("The response", name, "is constant.")
  } else if (exact && length(response$y) > width) {
    paste(
      "The coefficients fit the response",
      name,
      "exactly, so there is no residual to model."
    )
  }
}
