# Group effects can outnumber the columns by a million, so a fit keeps them
# beside its mcmc.list, as a list of:
#   values    an effects x stored draws matrix, chain after chain
#   draws     which of each chain's draws those are
#   mean, sd  of each effect, over every draw

check_keep_effects <- function(x) {
  if (!isTRUE(x) && !isFALSE(x) && !identical(x, "auto")) {
    refuse("`keep_effects` must be TRUE, FALSE or \"auto\".")
  }
  x
}

#' The gap between draws that store their effects; zero if none does
#' @param record A fit's record.
#' @param draws A whole number: the draws in each chain.
#' @noRd
effect_stride <- function(record, draws) {
  keep <- record$settings$keep_effects
  if (!identical(keep, "auto")) {
    return(as.double(isTRUE(keep)))
  }
  budget <- check_positive(
    getOption("hgibbs.effects_budget", 500),
    "hgibbs.effects_budget"
  )
  megabytes <- 8 * record$model$effect_count * record$settings$chains / 1e6
  # An extended run cannot go back for draws that it has thinned away.
  stride <- record$effects$stride %||% 1
  while (stride < draws && megabytes * ceiling(draws / stride) > budget) {
    stride <- 2 * stride
  }
  if (stride > 1) {
    inform(
      "One draw in ",
      stride,
      " stores its group effects, to stay within ",
      budget,
      " MB; their means and sds use every draw. See `keep_effects`."
    )
  }
  stride
}

#' How many of a chain's first `draws` draws store their effects
#' @noRd
stored_count <- function(draws, stride) {
  if (stride == 0) 0 else ceiling(draws / stride)
}

#' Add a segment's effects to those stored before it
#' @param old The stored effects, or `NULL`.
#' @param segment A list from `advance_here()`.
#' @param run A list from `describe_run()`.
#' @param total A whole number: the draws in each chain after the segment.
#' @noRd
join_effects <- function(old, segment, run, total) {
  stride <- run$effect_stride
  draws <- seq(1, by = stride, length.out = stored_count(total, stride))
  values <- segment$effects
  chains <- length(segment$chains)
  earlier <- which(old$draws %in% draws)
  if (length(earlier) > 0 || length(draws) < run$effect_draws) {
    # Some of each chain's columns, in a matrix with `each` for each chain.
    places <- function(some, each) {
      outer(some, (seq_len(chains) - 1) * each, `+`)
    }
    new <- seq_len(length(draws) - length(earlier))
    values <- matrix(0, nrow(values), chains * length(draws))
    values[, places(seq_along(earlier), length(draws))] <-
      old$values[, places(earlier, length(old$draws))] %||% 0
    values[, places(length(earlier) + new, length(draws))] <-
      segment$effects[, places(new, run$effect_draws)]
  }
  c(
    list(values = values, draws = draws, stride = stride),
    pool_moments(lapply(segment$chains, `[[`, "moments"), total)
  )
}

effects_at <- function(effects, draws) {
  wanted <- rep_len(effects$draws %in% draws, ncol(effects$values))
  effects$values[, wanted, drop = FALSE]
}

#' The mean and sd of each effect over all chains
#' @param moments For each chain, a matrix of means and of sums of squares.
#' @param draws A whole number: the draws in each chain.
#' @noRd
pool_moments <- function(moments, draws) {
  sum_over_chains <- function(f) Reduce(`+`, lapply(moments, f))
  mean <- sum_over_chains(function(m) m[, 1]) / length(moments)
  squares <- sum_over_chains(function(m) m[, 2] + draws * (m[, 1] - mean)^2)
  list(mean = mean, sd = sqrt(squares / (draws * length(moments) - 1)))
}

#' The effects of some of a fit's draws, summarised from those alone
#' @param effects The stored effects.
#' @param draws A numeric vector: which draws to keep.
#' @noRd
window_effects <- function(effects, draws) {
  values <- effects_at(effects, draws)
  stored <- which(draws %in% effects$draws)
  mean <- rowMeans(values)
  sd <- sqrt(rowSums((values - mean)^2) / (ncol(values) - 1))
  c(
    list(values = values, draws = stored),
    if (length(stored) > 0) list(mean = mean, sd = sd)
  )
}

#' A fit's stored effects, or a refusal if no draw stored any
#' @noRd
require_effects <- function(record) {
  if (length(record$effects$draws) == 0 && record$model$effect_count > 0) {
    refuse(
      "No draw of this fit stored its group effects; fit it again with ",
      "`keep_effects = TRUE`."
    )
  }
  record$effects
}
