# The scales of a family whose linear predictor has no units. R/scales-linear.R
# says what they are.
#
# A rough fit is a function of `rows`, a list of `response`, `offset`, `link`,
# `white` (the whitened columns), `basis` (which made them), `ones` (the
# whitened coefficients that fit a constant; zeros if none do) and `bulk` (from
# `bulk_weights()`). It gives a list of:
#   level    the intercept at the centre of the default prior
#   signal   the whitened coefficients, less that centre
#   weights  the rows' weights in the prior's precision
#   shares, doubt   as in the scales

#' @inheritParams linear_scales
#' @param centre,rough_fit Functions; see `link_family()`.
#' @noRd
link_scales <- function(
  response,
  offset,
  fixed,
  layout,
  link,
  centre,
  rough_fit
) {
  constant <- constant_coefficients(fixed, response$counts)
  rows <- list(
    response = response,
    offset = offset,
    link = link,
    white = in_basis(fixed$x, fixed$basis),
    basis = fixed$basis,
    ones = if (length(constant) > 0) backsolve(fixed$basis, constant),
    bulk = bulk_weights(
      layout$predictors,
      response$counts %||% response$weights
    )
  )
  scales <- list(
    origin = centre(response, offset, link) * constant,
    shift = numeric(),
    root = diag(0),
    error = 0.1,
    unit = 1,
    group_spread = 2.5,
    shares = both_weights(response$counts, rows$bulk)
  )
  if (length(constant) == 0) {
    return(scales)
  }
  rough <- rough_fit(rows)
  scales$shift <- rough$level *
    rows$ones -
    backsolve(fixed$basis, scales$origin)
  scales$root <- cbind(
    5 * rewhiten(rows$white, rough$weights),
    4 * rough$signal
  )
  scales[c("shares", "doubt")] <- list(rough$shares, rough$doubt)
  scales
}

logistic_rough_fit <- function(rows) {
  # A level with no trials at all then has the leverage of one with no events.
  if (!is.null(rows$response$weights)) {
    rows$response$weights <- pmax(rows$response$weights, 1e-9)
  }
  canonical_rough_fit(rows, "logit", binomial_centre)
}

poisson_rough_fit <- function(rows) {
  canonical_rough_fit(rows, "log", count_centre)
}

#' A rough fit by Firth's method, whose hat values weigh the rows
#'
#' A saturated row has no leverage, and a rare level as much as a common one.
#' @param link A string: the family's canonical link, whatever the model's own.
#' @param centre A function, as `link_family()` takes it.
#' @noRd
canonical_rough_fit <- function(rows, link, centre) {
  response <- rows$response
  start <- centre(response, rows$offset, link) * rows$ones
  base <- rows$offset + drop(rows$white %*% start)
  response$multiplier <- both_weights(response$multiplier, rows$bulk)
  firth <- firth_fit(rows$white, response, base, link == "logit")
  fit <- start + drop(firth$coefficients)

  leverage <- pmax(firth$leverage, 1e-9 * mean(firth$leverage))
  shares <- both_weights(leverage, rows$bulk)
  offset <- counted_mean(rows$offset, shares)
  level <- sum(counted_mean(rows$white, shares) * fit)
  mean <- stats::make.link(link)$linkinv(level + offset)
  whitening <- rewhiten(rows$white, shares / sum(shares))
  open <- open_directions(firth$unpenalised_root, whitening)
  # With hat values as they are, each cell of a one-way layout has the prior's
  # whole sd, but a coefficient among many has little. So only rows that the
  # data leave open, such as those of a level without events, count in full.
  is_open <- row_norms(in_basis(rows$white, open)) > open_error
  list(
    level = stats::make.link(rows$link)$linkfun(mean) - offset,
    signal = clear_signal(fit - level * rows$ones, open, whitening, rows),
    weights = shares * (is_open + (!is_open) / length(fit)),
    shares = shares,
    doubt = separation_doubt(firth, rows$basis)
  )
}

# The data leave a linear predictor open if its standard error is above this.
open_error <- 5

#' The directions that the data leave open, each one standard error long
#' @param root A root of the maximum likelihood estimate's covariance.
#' @param whitening A matrix that whitens the columns under their hat values.
#' @noRd
open_directions <- function(root, whitening) {
  errors <- svd(backsolve(whitening, root), nv = 0)
  chosen <- errors$d * sqrt(ncol(root)) > open_error
  whitening %*% t(t(errors$u[, chosen, drop = FALSE]) * errors$d[chosen])
}

#' A signal, less its part in open directions
#'
#' Firth's estimate there only brings the rows back towards even odds, which may
#' take a vast coefficient. The smallest coefficients that fit as well replace
#' it.
#' @param signal A numeric vector of whitened coefficients.
#' @param open A matrix from `open_directions()`.
#' @inheritParams open_directions
#' @noRd
clear_signal <- function(signal, open, whitening, rows) {
  if (ncol(open) == 0) {
    return(signal)
  }
  open <- t(t(open) / row_norms(t(backsolve(whitening, open))))
  # These have the lengths and angles of the model's columns, and then centred.
  columns <- backsolve(rows$basis %*% whitening, diag(length(signal)))
  centred <- qr.resid(qr(backsolve(whitening, rows$ones)), columns)
  standardised <- row_norms(t(centred)) * rows$basis
  least <- rbind(standardised %*% open, diag(1e-6, ncol(open)))
  target <- c(standardised %*% signal, numeric(ncol(open)))
  signal - drop(open %*% qr.coef(qr(least, tol = 0), target))
}

# Whether the response is above its median is a binary response with the same
# coefficients.
ordinal_rough_fit <- function(rows) {
  response <- rows$response
  anchor <- anchor_of(shares_below(response))
  rows$response$y <- as.double(response$y > anchor)
  rough <- logistic_rough_fit(rows)
  rows$response <- response
  rough$doubt <- ordinal_doubt(rows, !is.null(rough$doubt))
  rough
}

# A positive response settles every coefficient, so least squares on its log
# will do.
log_rough_fit <- function(rows) {
  y <- rows$response$y
  weights <- both_weights(rows$response$weights, rows$bulk) %||%
    rep(1, length(y))
  weights <- weights / sum(weights)
  root <- rewhiten(rows$white, weights)
  level <- log_mean_ratio(counted_mean(y, weights), rows$offset, weights)
  left <- log(y) - rows$offset - level * any(rows$ones != 0)
  list(
    level = level,
    signal = root %*% crossprod(root, crossprod(rows$white, weights * left)),
    weights = weights,
    shares = weights
  )
}
