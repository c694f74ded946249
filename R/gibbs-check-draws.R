# Tests whether the draws of a custom() or compiled() block follow its own
# density. If they do, a Metropolis proposal from them is accepted uphill as
# often as downhill, and forwards as often as backwards. That needs no constant,
# and every term is bounded, so a right block all but never fails.

# Each stage takes fresh draws, and is run only if the one before looked wrong.
# The first sees more by letting proposals leave the range of the draws, where a
# density that leaves its bounds unsaid only costs a second stage.
draw_stages <- list(
  count = c(100, 600, 4000),
  score = c(2, 3, 6),
  confined = c(FALSE, TRUE, TRUE)
)
most_drawn_numbers <- 1e7

#' Refuse a block whose draws do not follow its density
#' @param pilot A list from `new_pilot()`.
#' @param b A whole number: the block's position.
#' @noRd
check_draws <- function(pilot, b) {
  block <- pilot$blocks[[b]]
  most <- most_drawn_numbers %/% length(block$shape)
  if (most < draw_stages$count[1]) {
    return()
  }
  state <- settled(pilot, pilot$state)
  for (stage in seq_along(draw_stages$count)) {
    count <- min(draw_stages$count[stage], most)
    x <- repeated_draws(pilot$bound, b, state, count)
    confined <- draw_stages$confined[stage]
    score <- unless_refused(imbalance(pilot, b, state, x, confined))
    if (!isTRUE(score > draw_stages$score[stage])) {
      return()
    }
    if (depends_on_own_value(pilot, b, state, x)) {
      return()
    }
  }
  refuse(
    "The draws of `",
    block$name,
    "` do not follow its own log density. Look for a rate in place of a ",
    "scale, a variance in place of an sd, or a transposed Cholesky factor; ",
    "and make the log density -Inf wherever the block cannot lie."
  )
}

# Repeated Metropolis steps from one value are no sample of the density.
depends_on_own_value <- function(pilot, b, state, x) {
  other <- x[, which.max(colSums(x != c(state[[b]])))]
  from <- function(value) {
    with_seed(1, repeated_draws(pilot$bound, b, moved(state, b, value), 50))
  }
  !identical(from(state[[b]]), from(other))
}

#' The larger z score of the two balances; `NA` if the draws allow no proposal
#' @param x A matrix with a draw in each column. A fifth of them shape the
#'   proposals that are made from the others.
#' @param confined `TRUE` or `FALSE`: must proposals keep to the draws' range?
#' @noRd
imbalance <- function(pilot, b, state, x, confined) {
  pool <- seq_len(ncol(x) %/% 5)
  from <- x[, -pool, drop = FALSE]
  block <- pilot$blocks[[b]]
  moves <- symmetric_moves(x[, pool, drop = FALSE], from, block, confined)
  if (is.null(moves)) {
    return(NA)
  }
  log_density <- function(values) pilot$target$log_conditional(b, state, values)
  own <- log_density(from)
  scores <- lapply(moves, function(to) {
    change <- log_density(to) - own
    accepted <- replace(pmin(exp(change), 1), is.na(change), 0)
    uphill <- replace(pmin(pmax(change / 2, -1), 1), is.na(change), 0)
    accepted * cbind(uphill, sign(colSums(sign(to - from))))
  })
  scores <- Reduce(`+`, scores)
  # The floor allows for a rare large term that has not turned up.
  max(abs(colSums(scores)) / sqrt(colSums(scores^2) + nrow(scores) / 400))
}

#' A list of two proposals for each column of `from`, or `NULL`
#' @noRd
symmetric_moves <- function(pool, from, block, confined) {
  if (is_count(pool) && is_count(from)) {
    if (!is_fixed(colSums(pool))) replicate(2, swaps(pool, from), FALSE)
  } else if (!is_fixed(colSums(pool^2)) && !has_atoms(cbind(pool, from))) {
    together <- block$support == "symmetric" || is_constrained(pool)
    shifts(pool, from, together, confined)
  }
}

is_fixed <- function(x) diff(range(x)) <= 1e-9 * max(abs(x), 1e-3)

has_atoms <- function(x) {
  x <- x[rowSums(x != x[, 1]) > 0, , drop = FALSE]
  x <- x[evenly_spaced(nrow(x), 200), , drop = FALSE]
  # R's uniforms have 32 bits, so a few ties are chance.
  any(apply(x, 1, function(values) mean(duplicated(values)) > 0.005))
}

is_constrained <- function(pool) {
  is_fixed(colSums(pool)) ||
    (nrow(pool) < ncol(pool) / 2 && qr(t(pool - pool[, 1]))$rank < nrow(pool))
}

# One element takes another of the values that it has in the pool.
swaps <- function(pool, from) {
  rows <- sample.int(nrow(from), ncol(from), TRUE)
  picks <- stats::runif(ncol(from))
  for (j in seq_along(rows)) {
    seen <- unique(pool[rows[j], ])
    others <- seen[seen != from[rows[j], j]]
    if (length(others) == length(seen) - 1 && length(others) > 0) {
      from[rows[j], j] <- others[ceiling(picks[j] * length(others))]
    }
  }
  from
}

#' Add and subtract differences of the pool's draws
#' @param together `TRUE` or `FALSE`: must all elements move, as a linear
#'   constraint needs?
#' @noRd
shifts <- function(pool, from, together, confined) {
  size <- nrow(from)
  count <- ncol(from)
  # With more elements than this, most draws leave the pool's range in some.
  most <- if (confined) max(ncol(pool) %/% 6, 1) else 50
  width <- if (together) size else min(size, most)
  rows <- if (width == size) {
    rep(seq_len(size), count)
  } else {
    c(replicate(count, sample.int(size, width, useHash = size >= 2 * width)))
  }
  each <- function(x) rep(x, each = width)
  pooled <- function(columns) pool[cbind(rows, columns)]
  drawn <- function() pooled(each(sample.int(ncol(pool), count, TRUE)))
  stretch <- stats::runif(count, 0.4, 2) / sqrt(width)
  step <- (drawn() - drawn()) * each(stretch)
  low <- if (confined) pooled(max.col(-pool, "first")[rows]) else -Inf
  high <- if (confined) pooled(max.col(pool, "first")[rows]) else Inf
  places <- cbind(rows, each(seq_len(count)))
  inside <- function(x) each(colSums(matrix(x < low | x > high, width)) == 0)
  start <- from[places]
  lapply(list(start + step, start - step), function(end) {
    replace(from, places, ifelse(inside(start) & inside(end), end, start))
  })
}
