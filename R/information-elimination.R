# Plans how a regression's free effects are integrated out.

#' The order in which to eliminate some factors, and the seconds that it takes
#' @param free An integer vector: those factors.
#' @param coefficients `TRUE` or `FALSE`: are the coefficients free too?
#' @noRd
plan_elimination <- function(source, free, coefficients) {
  sizes <- effect_counts(source$model)
  if (any(is_related(source$model)[free])) {
    tiers <- free[order(is_related(source$model)[free], -sizes[free])]
    plan <- elimination(source, tiers, free, coefficients, crossed = FALSE)
    plan$seconds <- plan$seconds + related_seconds(source$design, tiers) / 4
    return(plan)
  }
  tiers <- integer()
  for (f in free[order(-sizes[free])]) {
    tiers <- c(tiers, if (all(source$nested[tiers, f])) f)
  }
  plans <- list(
    elimination(source, tiers, free, coefficients, crossed = FALSE),
    if (length(free) > length(tiers)) {
      elimination(source, tiers[1], free, coefficients, crossed = TRUE)
    }
  )
  plans[[which.min(unlist(lapply(plans, `[[`, "seconds")))]]
}

elimination <- function(source, tiers, free, coefficients, crossed) {
  sizes <- effect_counts(source$model)
  border <- setdiff(free, tiers)
  order <- sum(sizes[border]) + coefficients * nrow(source$coefficient_inverse)
  each <- if (crossed) {
    factors <- source$design$factors
    widths <- vapply(factors[border + 1], `[[`, 1, "width")
    met <- source$design$rows * sum(widths) / factors[[tiers + 1]]$levels
    300 + min(order, met)^2 / 2
  } else {
    3 + (order + 2 * length(tiers))^2 / 15
  }
  list(
    tiers = tiers,
    border = border,
    coefficients = coefficients,
    crossed = crossed,
    seconds = 1e-9 * (1000 + sum(sizes[tiers]) * each + order^2 + order^3 / 40)
  )
}

#' A logical matrix: does each level of one factor lie in one level of another?
#' @noRd
nesting <- function(groups) {
  within <- function(i, j) {
    child <- groups[[i]]$codes
    parent <- groups[[j]]$codes
    all(parent == replace(integer(max(child)), child, parent)[child])
  }
  pairs <- expand.grid(i = seq_along(groups), j = seq_along(groups))
  matrix(as.logical(mapply(within, pairs$i, pairs$j)), length(groups))
}
