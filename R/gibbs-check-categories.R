# Looks for a value that `log_joint` supports and a categorical() block never
# draws. The comparisons of R/gibbs-compare.R see only values that are drawn.

most_rare_categories <- 6

#' Refuse a categorical block that leaves out a supported value
#' @inheritParams check_draws
#' @noRd
check_category_support <- function(pilot, b) {
  state <- settled(pilot, pilot$state)
  weights <- category_weights(pilot, b, state)
  count <- ncol(weights)
  rare <- which(colSums(weights > log(1e-6)) == 0)
  rare <- rare[evenly_spaced(length(rare), most_rare_categories)]
  for (value in c(rare, count + 1, 0)) {
    if (is_missed_value(value, pilot, b, state, weights)) {
      refuse_missed_value(names(pilot$blocks)[b], value)
    }
  }
}

#' Does `log_joint` make a value far more probable than its weight does, in any
#' of a few elements?
#' @param weights A matrix from `category_weights()`.
#' @noRd
is_missed_value <- function(value, pilot, b, state, weights) {
  current <- state[[b]]
  # An empty component of a mixture may lie far from any one observation.
  least <- if (length(current) > 1) -30 else log(1e-3)
  for (i in evenly_spaced(length(current), 3)) {
    joint_with <- function(k) {
      changed <- moved(state, b, replace(current, i, k))
      unless_refused(joint_at(pilot, changed)) - pilot$joint
    }
    own <- weights[min(i, nrow(weights)), ]
    given <- c(-Inf, own, -Inf)[value + 1] - own[current[i]]
    wanted <- joint_with(value)
    if (!is.finite(wanted)) {
      return(FALSE)
    }
    if (isTRUE(wanted > max(least, given + 3))) {
      return(states_range(value, ncol(weights), joint_with))
    }
  }
  FALSE
}

#' The block's log weights, less each row's largest: a column for each value
#' @noRd
category_weights <- function(pilot, b, state) {
  bound <- pilot$bound
  x <- report_failures(bound, block_parameters(bound$handle, b, state))[[1]]
  if (!is.matrix(x) || (ncol(x) == 1 && nrow(x) != length(state[[b]]))) {
    x <- t(x)
  }
  if (pilot$blocks[[b]]$kind == "categorical") {
    x <- log(x)
  }
  x - x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
}

# A `log_joint` that goes on past the categories without end has left their
# range to the conditional, as a uniform prior often does.
states_range <- function(value, count, joint_with) {
  if (value == 0) {
    # An index of zero, like one of a half, drops its term.
    is_index <- identical(joint_with(0.5), joint_with(0))
    return(!is_index && identical(joint_with(-1), -Inf))
  }
  value <= count || !is.finite(joint_with(10 * count + 100))
}

refuse_missed_value <- function(name, value) {
  refuse(
    "`log_joint` supports the value ",
    value,
    " of `",
    name,
    "`, which its conditional never draws. `categorical()` draws 1 to K from ",
    "K weights: give each value its weight, or make `log_joint` -Inf at those ",
    "that the model excludes."
  )
}
