# The convergence check of group effects. It reads the summaries that each chain
# keeps (src/chain/effect_summary.h), and never the stored draws.

most_watched <- 16
# With fewer draws, the columns' own check fails.
fewest_effect_draws <- 100
# A contrast that was chosen for being slow looks slower than it is.
wanted_contrast_ess <- 25

#' The effects whose course the chains record
#'
#' Levels are chosen through their rows, since those with the most data are the
#' ones that get stuck. Steps of the golden ratio fall in with no period in the
#' data.
#' @param model A regression's model.
#' @return For each column of each grouping factor, a numeric vector of places
#'   among the effects, named by the factor.
#' @noRd
watched_effects <- function(model) {
  counts <- effect_counts(model)
  places <- (seq_len(4 * most_watched) * (sqrt(5) - 1) / 2) %% 1
  sets <- list()
  for (f in seq_along(counts)) {
    group <- model$groups[[f]]
    size <- length(group$labels)
    levels <- unique(group$codes[ceiling(places * length(group$codes))])
    levels <- levels[seq_len(min(length(levels), most_watched))]
    firsts <- sum(counts[seq_len(f - 1)]) + size * seq_len(counts[f] / size)
    own <- lapply(firsts - size, `+`, levels)
    names(own) <- rep(names(model$groups)[f], length(own))
    sets <- c(sets, own)
  }
  sets
}

#' The group effects that have not converged
#' @param fit A fit.
#' @return A list of `apart`, the R-hats that are too high, named by effect; and
#'   `slow`, the effective sizes that are too low, named by grouping factor.
#'   Both have the worst first. It is `NULL` if there is nothing to check.
#' @noRd
diagnose_effects <- function(fit) {
  record <- fit_record(fit)
  draws <- coda::niter(fit)
  if (
    inherits(fit, "hgibbs_glmm") &&
      record$model$effect_count > 0 &&
      !is.null(record$chains) &&
      draws >= fewest_effect_draws
  ) {
    list(apart = effects_apart(record, draws), slow = slow_contrasts(record))
  }
}

effects_apart <- function(record, draws) {
  rhats <- effect_rhats(record$chains, draws)
  limit <- effect_rhat_limit(length(rhats), length(record$chains))
  apart <- which(rhats > limit)
  if (length(apart) > 0) {
    names <- effect_names(record$model)[apart]
    sort(stats::setNames(rhats[apart], names), decreasing = TRUE)
  }
}

#' The R-hat that the worst of some effects passes in one run of 100, if each
#' has just the wanted effective size
#' @param effects,chains Whole numbers.
#' @noRd
effect_rhat_limit <- function(effects, chains) {
  df <- 2 * chains - 1
  chance <- stats::qchisq(0.01 / effects, df, lower.tail = FALSE) / df
  sqrt(1 + chance * 2 / wanted_ess)
}

slow_contrasts <- function(record) {
  trace <- record$chains[[1]]$trace
  used <- if (length(trace) > 0) which(!is.na(trace[1, ]))
  if (length(used) < fewest_effect_draws) {
    return(NULL)
  }
  used <- used[seq_len(length(used) %/% 2 * 2)]
  sets <- watched_effects(record$model)
  ess <- slowest_effective_sizes(record$chains, lengths(sets), used)
  names(ess) <- names(sets)
  slow <- ess[which(ess < wanted_contrast_ess * length(record$chains))]
  if (length(slow) > 0) sort(slow)
}

#' Clauses for `convergence_problem()`
#' @param effects A list from `diagnose_effects()`.
#' @noRd
effect_problems <- function(effects) {
  c(
    if (length(effects$apart) > 0) {
      paste0(
        "R-hat is up to ",
        sprintf("%.2f", effects$apart[1]),
        " for the group effects ",
        enumerate(names(effects$apart), most = 2)
      )
    },
    if (length(effects$slow) > 0) {
      paste0(
        "the effective size is as low as ",
        ceiling(effects$slow[1]),
        " for a contrast among the group effects of ",
        enumerate(unique(names(effects$slow)))
      )
    }
  )
}

#' Advice for effects that mix far more slowly than the columns
#'
#' A run that has not crossed a contrast's range overrates its effective size,
#' so only a least length can be given.
#' @inheritParams convergence_problem
#' @noRd
slow_effects_advice <- function(effects, fit) {
  times <- wanted_ess * length(fit) / effects$slow[1]
  paste0(
    "The run must be about ",
    count_of(signif(times, 1)),
    " times as long, or far longer, which a larger `thin` allows",
    if (length(fit_record(fit)$model$groups) > 1) {
      paste0(
        ". If the levels of two factors meet only within blocks, such as ",
        "sites, it is quicker to add the block as a predictor"
      )
    }
  )
}
