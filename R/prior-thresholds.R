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
    used[] <- list(new_prior("half_t_gap", default$arguments[c("df", "scale")]))
    used[[anchor]] <- joint_normal(-margin[[1]], margin[[2]])
  }
  coefficients$used <- c(used, coefficients$used[-1])
  coefficients$labels <- c(
    paste0(labels[own], "|", labels[-1]),
    coefficients$labels[-1]
  )
  gaps <- lapply(lines[-anchor], function(line) {
    form <- if (literal) line_shape(line) else default$positive
    c(form, unit = 1, range = "positive")
  })
  list(
    coefficients = coefficients,
    anchor = list(
      threshold = anchor,
      literal = literal,
      log_constant = -log_chance_in_order(lines)
    ),
    gaps = gaps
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
  standard <- stats::pnorm(seq(-8, 8, by = 0.01))
  grid <- sort(unlist(lapply(distinct, function(x) {
    x$location + x$scale * stats::qt(standard, x$df)
  })))
  below <- rep(1, length(grid)) # that all so far are in order, and below here
  for (x in lines) {
    mass <- diff(stats::pt((grid - x$location) / x$scale, x$df))
    below <- c(0, cumsum(mass * (below[-1] + below[-length(grid)]) / 2))
  }
  log(max(below, .Machine$double.xmin))
}
