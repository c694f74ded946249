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

stored_draws <- function(draws, stride) {
  if (stride == 0) numeric() else seq(1, draws, by = stride)
}

#' Add a run's effects to those stored before it
#' @param old The stored effects, or `NULL`.
#' @param results The value of `advance_model()`.
#' @param run A list from `describe_run()`.
#' @param kept A whole number: the draws in each chain before the run.
#' @noRd
join_effects <- function(old, results, run, kept) {
  total <- kept + run$draws
  draws <- stored_draws(total, run$effect_stride)
  values <- do.call(cbind, lapply(results, `[[`, "effects"))
  if (!is.null(old)) {
    earlier <- effects_at(old, draws)
    chain_of <- function(x) {
      rep(seq_along(results), each = ncol(x) / length(results))
    }
    by_chain <- order(c(chain_of(earlier), chain_of(values)))
    values <- cbind(earlier, values)[, by_chain, drop = FALSE]
  }
  moments <- lapply(results, function(result) result$chain$moments)
  c(
    list(values = values, draws = draws, stride = run$effect_stride),
    pool_moments(moments, total)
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
