# Ordered categories. The sampler holds one threshold, the anchor, as minus the
# intercept, and the gaps between thresholds as the family's parameters.

most_categories <- 100

cumulative_family <- function() {
  link_family(c("logit", "probit"), ordinal_response, ordinal_centre)
}

ordinal_response <- function(frame) {
  y <- frame[[1]]
  name <- names(frame)[1]
  if (is.character(y)) {
    refuse(
      "The ordinal response `",
      name,
      "` is text, which has no order. Give ",
      "one with factor(levels = )."
    )
  }
  if (!is.factor(y)) {
    y <- factor(numeric_column(frame, 1))
  } else if (!is.ordered(y)) {
    inform("The order of `", name, "` is ", enumerate(levels(y), "\"", 10), ".")
  }
  if (nlevels(y) < 2 || nlevels(y) > most_categories) {
    refuse(
      "An ordinal response needs 2 to ",
      most_categories,
      " categories, and `",
      name,
      "` has ",
      count_of(nlevels(y)),
      "."
    )
  }
  c(list(y = as.double(y), categories = levels(y)), repeated_rows(frame))
}

#' The share of the observations below each threshold
#' @noRd
shares_below <- function(response) {
  counts <- response$counts %||% rep(1, length(response$y))
  codes <- factor(response$y, seq_along(response$categories))
  totals <- unname(vapply(split(counts, codes), sum, 1)) + 0.5
  utils::head(cumsum(totals), -1) / sum(totals)
}

# The threshold nearest the median depends least on the gaps.
anchor_of <- function(shares) which.min(abs(shares - 0.5))

ordinal_centre <- function(response, offset, link) {
  shares <- shares_below(response)
  -stats::make.link(link)$linkfun(shares[anchor_of(shares)]) -
    counted_mean(offset, response$counts)
}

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
  positive_shape(
    if (finite) "student_t" else "normal",
    c(if (finite) line$df, line$location, line$scale),
    stats::dt(0, line$df, log = TRUE) - log(line$scale)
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
