# The comparisons of the check. Each finds one change in the log joint density
# in two ways, and gives a verdict: TRUE if they agree, FALSE if they do not,
# and NA if it cannot tell.

most_pairs_per_cycle <- 100

#' The check's own chain: an environment with its `state`, and the `target`
#' @noRd
new_pilot <- function(model, state) {
  target <- blocks_target(model)
  list2env(list(
    state = state,
    blocks = model$blocks,
    target = target,
    bound = target$bound,
    derivable = derivable_blocks(model),
    countable = vapply(
      model$blocks,
      function(block) {
        block$support == "discrete" && !is_own(block)
      },
      NA
    )
  ))
}

pilot_draw <- function(pilot, b, state, rng = new_chain(NULL)$rng) {
  bound <- pilot$bound
  report_failures(bound, draw_block(bound$handle, b, state, rng))
}

#' Draws of a block, each from the same state, as the columns of a matrix
#' @noRd
repeated_draws <- function(bound, b, state, count) {
  rng <- new_chain(NULL)$rng
  drawn <- report_failures(
    bound,
    draw_block_repeatedly(bound$handle, b, state, rng, count)
  )
  matrix(drawn, ncol = count)
}

#' A state with one block replaced
#' @noRd
moved <- function(state, b, value) replace(state, b, list(value))

#' A state in which blocks that are functions of the others are up to date
#' @noRd
settled <- function(pilot, state) {
  for (b in pilot$derivable) {
    seed <- globalenv()$.Random.seed
    value <- pilot_draw(pilot, b, state, rng = numeric(8))
    if (identical(seed, globalenv()$.Random.seed)) {
      state[[b]] <- value
    } else {
      pilot$derivable <- setdiff(pilot$derivable, b)
    }
  }
  state
}

#' One cycle, in which each move is compared with `log_joint`
#' @inheritParams count_verdicts
#' @param suspects An integer vector: the subjects that have disagreed so far.
#' @return A verdict for each subject.
#' @noRd
joint_cycle <- function(pilot, subjects, suspects) {
  verdicts <- rep(NA, length(pilot$state))
  pilot$joint <- pilot$joint %||% joint_at(pilot, pilot$state)
  for (b in seq_along(verdicts)) {
    value <- pilot_draw(pilot, b, pilot$state)
    joint <- joint_at(pilot, moved(pilot$state, b, value))
    if (b %in% subjects && is.finite(pilot$joint)) {
      verdicts[b] <- judge_move(pilot, b, value, joint)
    }
    # Outside the support nothing can be compared, so the pilot stays inside.
    if (is.finite(joint) || !is.finite(pilot$joint)) {
      pilot$state[[b]] <- value
      pilot$joint <- joint
    }
  }
  verdicts[unlist(subjects)]
}

joint_at <- function(pilot, state) pilot$target$log_joint(settled(pilot, state))

judge_move <- function(pilot, b, value, joint) {
  state <- pilot$state
  conditional <- function(from, to) {
    pilot$target$log_conditional(b, from, c(to[[b]], from[[b]]))
  }
  terms_at <- function(from, to) {
    c(conditional(from, to), joint_at(pilot, from), joint_at(pilot, to))
  }
  if (any(value != state[[b]])) {
    to <- moved(state, b, value)
    terms <- c(conditional(state, to), pilot$joint, joint)
    if (!all(is.finite(terms))) {
      return(if (is_extreme(to) || is_extreme(state)) NA else FALSE)
    }
    return(judge(pilot, terms, terms_at, state, to, b))
  }
  to <- moved(state, b, other_value(pilot, b, value))
  judge(pilot, unless_refused(terms_at(state, to)), terms_at, state, to, b)
}

#' One cycle, after which pairs of conditionals are compared
#' @inheritParams joint_cycle
#' @noRd
pairs_cycle <- function(pilot, subjects, suspects) {
  blocks <- seq_along(pilot$state)
  for (b in blocks) {
    pilot$state[[b]] <- pilot_draw(pilot, b, pilot$state)
  }
  from <- settled(pilot, pilot$state)
  to <- lapply(blocks, function(b) {
    unless_refused(other_value(pilot, b, pilot_draw(pilot, b, from), from))
  })
  count <- length(subjects)
  chosen <- union(suspects, sample.int(count, min(count, most_pairs_per_cycle)))
  verdicts <- rep(NA, count)
  verdicts[chosen] <- vapply(subjects[chosen], judge_pair, NA, pilot, from, to)
  verdicts
}

# Moving one block and then the other must change the joint density as much as
# moving them in the opposite order. With a and b the blocks, and primes for
# their second values, the terms are the log conditionals of a' and a given b,
# of b' and b given a', of a and a' given b', and of b and b' given a.
judge_pair <- function(pair, pilot, from, to) {
  values <- to[pair]
  if (anyNA(unlist(values)) || any(mapply(all_same, values, from[pair]))) {
    return(NA)
  }
  terms_at <- function(from, to) {
    step <- function(b, state) {
      pilot$target$log_conditional(b, state, c(to[[b]], from[[b]]))
    }
    path <- function(first, second) {
      between <- settled(pilot, moved(from, first, to[[first]]))
      c(step(first, from), step(second, between))
    }
    from <- settled(pilot, from)
    c(path(pair[1], pair[2]), rev(path(pair[2], pair[1])))
  }
  to <- replace(from, pair, values)
  terms <- unless_refused(terms_at(from, to))
  if (breaks_support(terms) && !any(pilot$countable[pair]) && !is_extreme(to)) {
    return(FALSE)
  }
  judge(pilot, terms, terms_at, from, to, pair)
}

# Given one block's current value, the other's conditional allows two values.
# Does the first block's conditional forbid its value beside just one of them?
breaks_support <- function(terms) {
  allowed <- terms > -Inf
  isTRUE(
    (all(allowed[7:8]) && allowed[2] != allowed[5]) ||
      (all(allowed[1:2]) && allowed[7] != allowed[4])
  )
}

all_same <- function(x, y) all(x == y)

#' A second value for a block, given a fresh draw of it
#'
#' A built-in discrete block changes in one element. Its draw may repeat the
#' current value, and then a neighbour serves.
#' @noRd
other_value <- function(pilot, b, drawn, state = pilot$state) {
  current <- state[[b]]
  if (!pilot$countable[b]) {
    return(drawn)
  }
  changed <- which(drawn != current)
  if (length(changed) > 0) {
    i <- changed[sample.int(length(changed), 1)]
    return(replace(current, i, drawn[i]))
  }
  i <- sample.int(length(current), 1)
  near <- lapply(current[i] + sample(c(-1, 1)), replace, x = current, list = i)
  possible <- is.finite(pilot$target$log_conditional(b, state, unlist(near)))
  c(near[possible], list(current))[[1]]
}

unless_refused <- function(code) tryCatch(code, hgibbs_error = function(e) NA)

#' The verdict on log densities whose alternating sum should be zero
#' @param terms A numeric vector: `terms_at(from, to)`.
#' @param from,to States.
#' @param blocks An integer vector: the blocks in which they differ.
#' @noRd
judge <- function(pilot, terms, terms_at, from, to, blocks) {
  if (!all(is.finite(terms)) || identical(from, to)) {
    return(NA)
  }
  changes <- terms[c(TRUE, FALSE)] - terms[c(FALSE, TRUE)]
  gap <- abs(sum(changes))
  if (gap <= 1e-6 * (1 + max(abs(changes))) + 1e-13 * sum(abs(terms))) {
    return(TRUE)
  }
  # An inverse such as solve(crossprod(x)) is only as exact as its condition.
  pilot$condition <- pilot$condition %||% worst_condition(pilot, from)
  if (gap <= min(5e-12 * pilot$condition, 0.2)) {
    return(TRUE)
  }
  # How much rounding can move the terms shows when the states' last digits do.
  noise <- sum(abs(terms - unless_refused(terms_at(jog(from), jog(to)))))
  # A probability next to one has lost the digits of its complement.
  discrete <- any(vapply(to[blocks], is_whole, NA))
  lost <- if (discrete) min(2, 1e-14 * exp(max(abs(changes)))) else 0
  if (isTRUE(gap > 100 * noise + lost)) FALSE else NA
}

#' The largest condition number of the correlations within a block
#' @noRd
worst_condition <- function(pilot, state) {
  condition <- function(b) {
    block <- pilot$blocks[[b]]
    size <- length(block$shape)
    dependent <- block$label == "multi_normal" || is_own(block)
    if (!dependent || size < 2 || size > 500) {
      return(1)
    }
    x <- scale(t(repeated_draws(pilot$bound, b, state, 2 * size + 10)))
    spreads <- svd(cbind(replace(x, !is.finite(x), 0), 1), 0, 0)$d
    # Anything smaller is an exact constraint.
    (spreads[1] / min(spreads[spreads > 1e-8 * spreads[1]]))^2
  }
  max(1, unless_refused(vapply(seq_along(state), condition, 1)), na.rm = TRUE)
}

jog <- function(state) {
  lapply(state, function(x) if (is_whole(x)) x else x * (1 - 1.3e-14))
}

# Are some values so large or small that their squares leave the doubles?
is_extreme <- function(state) {
  size <- abs(unlist(state, use.names = FALSE))
  any(size > 1e150 | (size > 0 & size < 1e-150))
}
