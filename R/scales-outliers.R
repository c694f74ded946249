# Rows whose predictors are far from the rest. They keep their full weight in
# the likelihood, but a few of them must not set the scale of a default prior.

#' The numeric predictors of a frame, as a list of vectors and matrices
#' @param variables A list of expressions.
#' @noRd
numeric_predictors <- function(frame, variables) {
  columns <- .subset(frame, frame_positions(frame, variables))
  Filter(function(x) !is.factor(x) && !is.logical(x), columns)
}

#' Weights that pull each far row in to the edge of the bulk
#' @param predictors A list from `numeric_predictors()`.
#' @param weights A numeric vector of the rows' own weights, or `NULL`.
#' @return A numeric vector, or `NULL` if no row is far.
#' @noRd
bulk_weights <- function(predictors, weights) {
  reach <- 1
  for (x in predictors) {
    x <- unclass(x)
    for (j in seq_len(NCOL(x))) {
      reach <- furthest_reach(if (is.matrix(x)) x[, j] else x, weights, reach)
    }
  }
  if (length(reach) > 1) 1 / reach^2
}

#' The larger of `reach` and each value's distance out, where the edge is at one
#' @noRd
furthest_reach <- function(x, weights, reach) {
  # The golden ratio's steps share no period with the rows of a design.
  some <- if (length(x) > 4000) {
    ceiling((seq_len(4000) * 0.6180339887498949) %% 1 * length(x))
  } else {
    TRUE
  }
  weights <- weights[some]
  middle <- weighted_quantile(x[some], weights, 0.5)
  distances <- abs(x[some] - middle)
  # Ties at the median say nothing of the spread of a dummy or a sparse count.
  apart <- distances > 1e-12 * abs(middle)
  if (!any(apart)) {
    return(reach)
  }
  edge <- 5 * weighted_quantile(distances[apart], weights[apart], 0.75)
  if (max(max(x) - middle, middle - min(x)) <= edge) {
    return(reach)
  }
  pmax(pmin(abs(x - middle) / edge, 1e12), reach)
}

#' The least value with a share `p` of the weight at or below it
#' @noRd
weighted_quantile <- function(x, weights, p) {
  p <- p - 1e-6 # so that neither rounding nor a weightless row breaks a tie
  if (is.null(weights)) {
    k <- ceiling(p * length(x))
    return(sort.int(x, partial = k)[k])
  }
  order <- order(x)
  x[order[which.max(cumsum(weights[order]) >= p * sum(weights))]]
}

#' The product of two sets of weights, where `NULL` is all ones
#' @noRd
both_weights <- function(a, b) {
  if (is.null(a)) {
    b
  } else if (is.null(b)) {
    a
  } else {
    a * b
  }
}
