# Estimates with a known direction of bias. Bounds are a list of `low` and
# `high`, whose means lie below and above the truth in expectation. They have
# a value for each draw (NA where it was not used) or for each batch of draws.
# Batches carry the Monte Carlo error, autocorrelation and all, through any sum.

batch_count <- 64
fold_count <- 4
least_draws <- 200

#' Cut the draws, chain after chain, into batches and folds
#' @param count A whole number: how many draws.
#' @return A list with each draw's `batch`, `fold` and `turn`. The draws whose
#'   turn is at most k are k from each batch, evenly spread.
#' @noRd
cut_draws <- function(count) {
  batch <- ceiling(seq_len(count) * batch_count / count)
  turns <- lapply(tabulate(batch), function(size) order(spread_out(size)))
  list(
    batch = batch,
    fold = as.integer(ceiling(batch * fold_count / batch_count)),
    turn = unlist(turns)
  )
}

# 1 to `size`, in an order that keeps every beginning evenly spaced.
spread_out <- function(size) {
  places <- 1
  while (length(places) < size) {
    places <- c(2 * places - 1, 2 * places)
  }
  places[places <= size]
}

rows_of_turn <- function(cuts, turn) which(cuts$turn <= turn)

bounds <- function(low, high = low) {
  low[is.nan(low) | is.infinite(low)] <- -Inf
  high[is.nan(high) | is.infinite(high)] <- Inf
  list(low = low, high = high)
}

batch_bounds <- function(low, high = low) {
  bounds(rep_len(low, batch_count), rep_len(high, batch_count))
}

unknown_bounds <- function() batch_bounds(-Inf, Inf)

plus <- function(a, b) list(low = a$low + b$low, high = a$high + b$high)

minus <- function(a, b) list(low = a$low - b$high, high = a$high - b$low)

#' Bounds for some rows, as bounds for every draw
#' @noRd
at_rows <- function(x, rows, cuts) {
  lapply(x, function(values) replace(rep(NA, length(cuts$turn)), rows, values))
}

batch_means <- function(values, batch) {
  used <- !is.na(values)
  c(rowsum(values[used], batch[used])) / tabulate(batch[used])
}

by_batch <- function(x, cuts) lapply(x, batch_means, cuts$batch)

by_draw <- function(x, cuts) lapply(x, `[`, cuts$batch)

middle <- function(x) (x$low + x$high) / 2

gap_of <- function(x) max(0, mean(x$high - x$low, na.rm = TRUE))

is_bounded <- function(x) !is.null(x) && is.finite(gap_of(x))

#' The standard error of the mean of batch means, and its degrees of freedom,
#' which are few because the autocorrelation is estimated too
#' @noRd
batch_error <- function(values) {
  if (!all(is.finite(values)) || stats::sd(values) < 1e-12) {
    return(list(se = 0, df = Inf))
  }
  folds <- lapply(split(values, cut(seq_along(values), fold_count)), as.matrix)
  size <- min(batch_count, diagnose(folds)[, "ess_bulk"], na.rm = TRUE)
  list(se = stats::sd(values) / sqrt(size), df = max(size / 4, 2))
}

#' The middle of batched bounds, and an error that covers the gap at two errors
#' @param widest A number: past this gap, both are `NA`.
#' @noRd
point_estimate <- function(x, widest = Inf) {
  if (!is_bounded(x) || gap_of(x) > widest) {
    return(c(NA_real_, NA_real_))
  }
  error <- sqrt(batch_error(middle(x))$se^2 + (gap_of(x) / 4)^2)
  c(mean(middle(x)), error)
}

#' A 95% interval: each of batched bounds, widened by its own error
#' @noRd
interval_of <- function(x) {
  margin <- function(values) {
    error <- batch_error(values)
    stats::qt(0.975, error$df) * error$se
  }
  range(mean(x$low) - margin(x$low), mean(x$high) + margin(x$high))
}

log_add <- function(a, b) {
  top <- pmax(a, b)
  ifelse(is.finite(top), top + log1p(exp(-abs(a - b))), top)
}

row_log_mean_exp <- function(x) {
  top <- x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
  top[!is.finite(top)] <- 0
  top + log(rowMeans(exp(x - top)))
}

#' Bounds on minus the log of an integral, from its importance weights
#'
#' The mean of proposals' weights is unbiased, so its logarithm is too small.
#' With the weight of a draw from the integrand among them, its reciprocal is
#' unbiased instead, and the logarithm is too large.
#' @param own A numeric vector: for each integral, that draw's log weight.
#' @param others A numeric vector: the log mean of `size` proposals' weights.
#' @noRd
sandwich <- function(own, others, size) {
  bounds(log(size + 1) - log_add(own, others + log(size)), -others)
}
