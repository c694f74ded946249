# The priors of an ordinal model's thresholds; see R/family-cumulative.R.

#' Resolve the priors of an ordinal model's thresholds and coefficients
#' @param response A list from `ordinal_response()`.
#' @inheritParams resolve_coefficients
#' @return A list of `coefficients`, as `resolve_coefficients()` gives them but
#'   with `labels` and `used` for the reported columns; `anchor` (see
#'   src/glmm/model.h); and `gaps`, the family's parameters.
#' @noRd
resolve_thresholds <- function(response, fixed, priors, columns, scales) {
  if (!identical(colnames(fixed$x)[1], "(Intercept)")) {
    refuse(
      "An ordinal model's thresholds take the place of its intercept, so its ",
      "formula cannot remove that."
    )
  }
  labels <- response$categories
  own <- seq_len(length(labels) - 1)
  anchor <- anchor_of(shares_below(response))
  literal <- any(lengths(priors[own]) > 0)
  default <- default_sd_prior(scales$group_spread)
  used <- lapply(priors[own], `%||%`, default)
  lines <- Map(prior_form, used, "line", columns[own])

  intercept <- if (literal) used[[anchor]]
  if (literal) {
    intercept$line$location <- -intercept$line$location
  }
  coefficients <- resolve_coefficients(
    fixed,
    c(list(intercept), priors[-own]),
    c(columns[anchor], columns[-own]),
    scales
  )
  if (!literal) {
    margin <- coefficients$used[[1]]$arguments
    used[] <- list(new_prior("dirichlet_gap", list(gap_weight, span_scale)))
    used[[anchor]] <- joint_normal(-margin[[1]], margin[[2]])
  }
  coefficients$used <- c(used, coefficients$used[-1])
  coefficients$labels <- c(
    paste0(labels[own], "|", labels[-1]),
    coefficients$labels[-1]
  )
  spacing <- if (literal) {
    literal_spacing(lines, anchor)
  } else {
    default_spacing(length(own) - 1)
  }
  list(
    coefficients = coefficients,
    anchor = c(list(threshold = anchor, literal = literal), spacing$anchor),
    gaps = lapply(spacing$gaps, c, unit = 1, range = "positive")
  )
}

literal_spacing <- function(lines, anchor) {
  list(
    anchor = list(log_constant = -log_chance_in_order(lines)),
    gaps = lapply(lines[-anchor], line_shape)
  )
}

gap_weight <- 0.5
span_scale <- 10

# Independent priors on many gaps would each widen the latent scale, and so
# every coefficient. Here only their sum has a scale, and their shares are
# Dirichlet.
default_spacing <- function(count) {
  if (count == 0) {
    return(list(anchor = list(log_constant = 0)))
  }
  total <- count * gap_weight
  span <- scalar_prior(default_sd_prior(span_scale), "", 1)
  factor <- list(
    shape = "gamma",
    parameters = c(gap_weight, 0),
    log_constant = -lgamma(gap_weight)
  )
  list(
    anchor = list(
      log_constant = lgamma(total),
      span = c(span, concentration = total)
    ),
    gaps = rep(list(factor), count)
  )
}

#' A prior on the whole line, as a shape of src/glmm/scalar_prior.cpp
#' @noRd
line_shape <- function(line) {
  finite <- is.finite(line$df)
  prior_shape(
    if (finite) "student_t" else "normal",
    c(if (finite) line$df, line$location, line$scale),
    above = -Inf
  )
}

#' The log probability that independent draws from some priors come in order
#' @noRd
log_chance_in_order <- function(lines) {
  distinct <- unique(lines)
  if (length(distinct) == 1) {
    return(-lfactorial(length(lines)))
  }
  below <- chances_in_order(grid_masses(lines, common_grid(distinct)))
  log(max(below[, length(lines) + 1], .Machine$double.xmin))
}

#' The quantiles of each of those draws, given that they come in order
#' @param p A numeric vector of probabilities.
#' @return A matrix with a row for each prior.
#' @noRd
ordered_quantiles <- function(lines, p) {
  grid <- common_grid(unique(lines))
  masses <- grid_masses(lines, grid)
  flip <- function(x) {
    x[rev(seq_len(nrow(x))), rev(seq_len(ncol(x))), drop = FALSE]
  }
  below <- chances_in_order(masses)
  above <- flip(chances_in_order(flip(masses)))
  margin <- function(k) {
    total <- cumsum(masses[, k] * midpoints(below[, k] * above[, k + 1]))
    grid[1 + findInterval(p * total[length(total)], total)]
  }
  t(vapply(seq_along(lines), margin, p))
}

common_grid <- function(lines) {
  standard <- stats::pnorm(seq(-8, 8, by = 0.01))
  sort(unlist(lapply(lines, function(x) {
    x$location + x$scale * stats::qt(standard, x$df)
  })))
}

#' A matrix: each prior's probability between neighbouring points of a grid
#' @noRd
grid_masses <- function(lines, grid) {
  mass <- function(x) diff(stats::pt((grid - x$location) / x$scale, x$df))
  vapply(lines, mass, grid[-1])
}

#' Column `k + 1` is the probability that the first `k` draws are in order, and
#' below each point of the grid
#' @noRd
chances_in_order <- function(masses) {
  below <- matrix(1, nrow(masses) + 1, ncol(masses) + 1)
  for (k in seq_len(ncol(masses))) {
    below[, k + 1] <- c(0, cumsum(masses[, k] * midpoints(below[, k])))
  }
  below
}

midpoints <- function(x) (x[-1] + x[-length(x)]) / 2
