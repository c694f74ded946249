# Entropy from draws alone: the sum of the columns' and that of their copula.
# Each is first found as if it were normal, and nearest neighbours then measure
# how far from normal it is. All results are bounds by batch.

# In more dimensions, neighbours can show that draws are not normal, but not by
# how much.
most_local_columns <- 6

#' Bounds on the entropy of some columns
#' @noRd
draws_entropy <- function(target, columns) {
  if (length(columns) > length(target$cuts$fold) / 8) {
    return(unknown_bounds())
  }
  if (length(columns) == 0) {
    return(batch_bounds(0))
  }
  x <- target$draws(columns)
  discrete <- target$kinds[columns] == "discrete"
  counted <- if (all(discrete)) counted_entropy(x, target$cuts)
  if (is_bounded(counted)) {
    return(counted)
  }
  scores <- normal_scores(x, target$cuts)
  margins <- lapply(seq_along(columns), function(j) {
    if (discrete[j]) {
      counted_entropy(x[, j, drop = FALSE], target$cuts)
    } else {
      column_entropy(x[, j, drop = FALSE], scores)
    }
  })
  Reduce(plus, margins, copula_entropy(scores, TRUE))
}

# Frequencies that count a draw itself give too small an entropy, and those of
# other folds too large a one.
counted_entropy <- function(x, cuts) {
  cell <- rep(1, nrow(x))
  for (j in seq_len(ncol(x))) {
    cell <- cell * (nrow(x) + 1) + match(x[, j], x[, j])
    cell <- match(cell, cell)
  }
  own <- tabulate(cell)[cell]
  in_fold <- cell * fold_count + cuts$fold
  others <- own - tabulate(in_fold)[in_fold]
  high <- log((nrow(x) - tabulate(cuts$fold)[cuts$fold]) / pmax(others, 0.2))
  saturated <- mean(others == 0) > 0.05
  by_batch(
    bounds(log(nrow(x) / own), if (saturated) high + Inf else high),
    cuts
  )
}

#' The normal scores `z` of columns, with ties broken at random; the effective
#' `size`; the `rows` that are far enough apart to search for neighbours; and
#' each column's `overfit`
#' @noRd
normal_scores <- function(x, cuts) {
  quantiles <- stats::qnorm((seq_len(nrow(x)) - 0.5) / nrow(x))
  ties <- function() stats::runif(nrow(x))
  z <- apply(x, 2, function(v) replace(v, order(v, ties()), quantiles))
  quarter <- seq_len(nrow(x) %/% fold_count)
  folds <- lapply(seq_len(fold_count) - 1, function(f) {
    z[f * length(quarter) + quarter, , drop = FALSE]
  })
  size <- min(nrow(x), diagnose(folds)[, "ess_bulk"], na.rm = TRUE)
  turn <- min(max(ceiling(3 * size / batch_count), 8), 128)
  list(
    z = z,
    size = size,
    rows = rows_of_turn(cuts, turn),
    overfit = apply(z, 2, function(x) overfit(matrix(x), cuts)),
    cuts = cuts
  )
}

column_entropy <- function(x, scores) {
  scaling <- fit_scaling(x)
  z <- standardise(x, scaling)
  normal <- unstandardise(z, scaling)$log_slope - stats::dnorm(c(z), log = TRUE)
  found <- by_batch(bounds(normal), scores$cuts)
  minus(found, distance_from_normal(z, scores))
}

#' Bounds on the entropy of some columns' copula
#' @param scores A list from `normal_scores()`.
#' @param columns An index into its columns.
#' @param normal `TRUE` to take the copula for normal; `NULL` to find out.
#' @noRd
copula_entropy <- function(scores, columns, normal = NULL) {
  z <- scores$z[, columns, drop = FALSE]
  if (ncol(z) <= 1) {
    return(batch_bounds(0))
  }
  cuts <- scores$cuts
  joint <- overfit(z, cuts)
  if (is.null(joint)) {
    return(unknown_bounds())
  }
  excess <- joint - sum(scores$overfit[columns])
  root <- chol(crossprod(z) / nrow(z))
  white <- t(backsolve(root, t(z), transpose = TRUE))
  inside <- sum(log(diag(root))) + rowSums(white^2 - z^2) / 2 + excess
  found <- by_batch(
    bounds(inside - abs(excess) / 5, inside + abs(excess) / 5),
    cuts
  )
  if (ncol(z) <= most_local_columns) {
    return(minus(found, distance_from_normal(white, scores)))
  }
  if (normal %||% looks_normal(z, white, scores)) {
    return(found)
  }
  batch_bounds(-Inf, found$high)
}

#' By how much the entropy of a normal that is fitted to centred draws falls
#' short, autocorrelation included; `NULL` if they lie in a subspace
#' @noRd
overfit <- function(z, cuts) {
  ones <- matrix(1, nrow(z))
  fits <- cross_fit(z, ones, cuts$fold)
  if (is.null(fits)) {
    return(NULL)
  }
  left <- held_out(fits, z, ones, cuts$fold)
  inside <- (log_det(crossprod(z) / nrow(z)) + ncol(z)) / 2
  # A fit to three quarters of the draws errs 4 / 3 as far the other way.
  (mean(left$log_volume + left$squares / 2) - inside) * 3 / 7
}

#' Bounds on the divergence of whitened draws from a standard normal
#'
#' The ball out to a draw's kth neighbour holds a known share of the draws. Its
#' normal probability gives the ratio of the densities, without bias if the
#' draws are normal. Otherwise a larger ball smooths more away, and the change
#' with k says how much the smaller one may have missed.
#' @noRd
distance_from_normal <- function(white, scores) {
  at <- divergences(white, scores$rows, scores$cuts, c(4, 16))
  change <- at[[1]] - at[[2]]
  if (!is.finite(mean(change)) || mean(change) > 0.15) {
    return(batch_bounds(pmin(at[[1]], at[[2]]), Inf))
  }
  # For an edge in the density; for detail in the tails, where balls of both
  # sizes are too large; and for neighbours that come in clusters.
  missed <- max(mean(change), 0) /
    (4^(1 / ncol(white)) - 1) +
    min(2 * max(mean(at[[1]]), 0), 0.03 * (ncol(white) - 1)) +
    2 * ncol(white) / scores$size
  bounds(at[[1]], at[[1]] + missed)
}

divergences <- function(white, rows, cuts, ranks) {
  rows <- rows[order(white[rows, 1])]
  white <- white[rows, , drop = FALSE]
  batch <- as.integer(cuts$batch[rows])
  squares <- neighbour_squares(t(white), batch, max(ranks))
  others <- length(rows) - tabulate(batch)[batch]
  lapply(ranks, function(k) {
    mass <- normal_ball(rowSums(white^2), squares[k, ], ncol(white))
    share <- digamma(k) - digamma(others + 1)
    found <- batch_means(share - log(pmax(mass, 1e-300)), batch)
    # Draws are each other's neighbours, which can double the variance.
    found + (sqrt(2) - 1) * (found - mean(found))
  })
}

#' The standard normal probability of balls
#' @param centre,radius Numeric vectors: the squares of each ball's distance
#'   from the origin, and of its radius.
#' @noRd
normal_ball <- function(centre, radius, dim) {
  if (dim > 1) {
    return(suppressWarnings(stats::pchisq(radius, dim, centre)))
  }
  far <- -sqrt(centre)
  stats::pnorm(far + sqrt(radius)) - stats::pnorm(far - sqrt(radius))
}

# Neighbours see departures that involve most columns, and third and fourth
# moments see those that involve two.
looks_normal <- function(z, white, scores) {
  squares <- (z^2 - 1) / sqrt(2)
  third <- crossprod(squares, z) / nrow(z)
  fourth <- stats::cor(squares) - stats::cor(z)^2
  limit <- (2 + sqrt(4 * log(ncol(z)))) / sqrt(scores$size)
  if (max(abs(third), abs(fourth)) > limit) {
    return(FALSE)
  }
  rows <- intersect(scores$rows, rows_of_turn(scores$cuts, 16))
  found <- divergences(white, rows, scores$cuts, 8)[[1]]
  mean(found) < 0.01 + 3 * batch_error(found)$se
}
