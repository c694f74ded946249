# The ways to estimate a block's entropy and its entropy given the rest, and the
# choice among them. A method is a list of:
#   name     a string
#   run      function(rows, size): bounds for those draws, which close as `size`
#            grows from `first` to `last`
#   seconds  function(rows, size): a rough cost, given the number of rows. It is
#            never measured, so that results do not depend on the machine's load

new_method <- function(name, run, seconds, first = 1, last = first) {
  list(name = name, run = run, seconds = seconds, size = first, last = last)
}

#' The methods for H(block)
#' @param columns An integer vector: the block's columns.
#' @noRd
entropy_methods <- function(target, columns) {
  by_density <- list(
    importance_entropy(target, columns),
    mixture_entropy(target, columns)
  )
  trusted <- length(columns) <= most_local_columns || is.null(by_density[[1]])
  last_resort <- if (trusted) draws_method(target, columns)
  Filter(Negate(is.null), c(by_density, list(last_resort)))
}

importance_entropy <- function(target, columns) {
  integral <- if (!is.null(target$evidence)) prepare_integral(target, columns)
  if (is.null(integral)) {
    return(NULL)
  }
  evidence <- by_draw(target$evidence[c("low", "high")], target$cuts)
  new_method(
    if (integral$exact) "joint density" else "importance sampling",
    function(rows, size) {
      found <- integral_bounds(integral, target, rows, size)
      plus(found, lapply(evidence, `[`, rows))
    },
    function(rows, size) integral_seconds(integral, rows, size),
    last = if (integral$exact) 1 else 1024
  )
}

# The marginal density is the mean of the conditional over other folds' draws.
mixture_entropy <- function(target, columns) {
  conditional <- target$conditional(columns)
  if (is.null(conditional)) {
    return(NULL)
  }
  cuts <- target$cuts
  mix <- function(rows, size) {
    others <- which(cuts$fold != cuts$fold[rows[1]])
    donors <- others[sample.int(length(others), size)]
    row_log_mean_exp(conditional$across(target$points, rows, donors))
  }
  new_method(
    "mixture of conditionals",
    function(rows, size) {
      others <- unlist(lapply(split(rows, cuts$batch[rows]), mix, size))
      sandwich(conditional$own(rows), unname(others), size)
    },
    function(rows, size) {
      sum(conditional$cost * (rows + size * c(batch_count, rows)))
    },
    first = 16,
    last = min(4096, length(cuts$fold) %/% 2)
  )
}

# Its bias is allowed for but not bounded, so it is priced to come last.
draws_method <- function(target, columns) {
  found <- NULL
  new_method(
    "draws only",
    function(rows, size) {
      found <<- found %||% by_draw(draws_entropy(target, columns), target$cuts)
      lapply(found, `[`, rows)
    },
    function(rows, size) 3 * target$effort
  )
}

#' The method for H(block | rest); `NULL` if there is no density
#' @noRd
conditional_method <- function(target, columns) {
  conditional <- target$conditional(columns)
  if (!is.null(conditional)) {
    return(new_method(
      "conditional",
      function(rows, size) bounds(-conditional$own(rows)),
      function(rows, size) rows * sum(conditional$cost)
    ))
  }
  integral <- prepare_integral(target, setdiff(target$modelled, columns))
  if (is.null(integral)) {
    return(NULL)
  }
  new_method(
    if (integral$exact) {
      "conditional"
    } else {
      "conditional, normalised by sampling"
    },
    function(rows, size) {
      rest <- integral_bounds(integral, target, rows, size)
      minus(bounds(-target$log_joint(rows)), rest)
    },
    function(rows, size) integral_seconds(integral, rows, size),
    last = if (integral$exact) 1 else 1024
  )
}

#' Estimate both entropies of a block, on the same draws
#'
#' Short trials show each method's gap and noise. The method, the sizes and the
#' number of draws are then those with the best balance of width and time.
#' @param entropies,given A list from `entropy_methods()`, and a method.
#' @return A list of bounds for each draw, `entropy` and `given`, and `method`.
#' @noRd
estimate_entropies <- function(target, entropies, given) {
  given <- try_method(given, target)
  first_costs <- vapply(
    entropies,
    function(x) x$seconds(batch_count, x$size),
    1
  )
  best <- list(loss = Inf)
  for (entropy in entropies[order(first_costs)]) {
    if (
      entropy$seconds(batch_count, entropy$size) / target$effort < best$loss
    ) {
      sides <- list(entropy = try_method(entropy, target), given = given)
      plan <- sharpen(sides, target, best$loss)
      given <- plan$sides$given
      best <- if (plan$loss < best$loss) plan else best
    }
  }
  rows <- rows_of_turn(target$cuts, best$turn)
  found <- lapply(best$sides, function(x) {
    if (best$turn <= x$turn) {
      return(x$trial)
    }
    at_rows(x$run(rows, x$size), rows, target$cuts)
  })
  names <- vapply(best$sides, `[[`, "", "name")
  c(found, method = paste(setdiff(names, "conditional"), collapse = "; "))
}

try_method <- function(method, target) {
  turn <- 0.02 / method$seconds(batch_count, method$size)
  method$turn <- min(max(floor(turn), 1), 3)
  rows <- rows_of_turn(target$cuts, method$turn)
  method$trial <- at_rows(method$run(rows, method$size), rows, target$cuts)
  method
}

#' Raise the sizes of two methods for as long as that promises a smaller loss
#' @param rival A number: the loss to beat.
#' @noRd
sharpen <- function(sides, target, rival) {
  best <- best_turn(sides, target)
  repeat {
    hopes <- vapply(1:2, hoped_loss, 1, sides, target)
    if (min(hopes) >= min(best$loss, rival)) {
      return(best)
    }
    k <- which.min(hopes)
    sides[[k]]$size <- 4 * sides[[k]]$size
    sides[[k]] <- try_method(sides[[k]], target)
    plan <- best_turn(sides, target)
    best <- if (plan$loss < best$loss) plan else best
  }
}

hoped_loss <- function(k, sides, target) {
  sides[[k]]$size <- 4 * sides[[k]]$size
  if (sides[[k]]$size > sides[[k]]$last) {
    return(Inf)
  }
  best_turn(sides, target, shrink = replace(c(1, 1), k, 3))$loss
}

#' The number of draws with the least loss, given the trials of two methods
#' @param shrink A numeric vector: by how much to divide each trial's gap.
#' @noRd
best_turn <- function(sides, target, shrink = 1) {
  gaps <- vapply(sides, function(x) min(gap_of(x$trial), 1e3), 1)
  information <- sides$entropy$trial$low - sides$given$trial$low
  information <- c(information[is.finite(information)], 0, 0)
  most <- max(target$cuts$turn)
  turns <- unique(pmin(ceiling(1.5^(0:30)), most))
  rows <- turns * batch_count
  seconds <- vapply(rows, cost_of_sides, 1, sides) / target$effort
  width <- sum(gaps / shrink) + 5 * stats::sd(information) / sqrt(rows)
  tolerance <- max(0.2, mean(information) / 12)
  # The logarithm limits what is spent on an interval that stays wide.
  loss <- 4 * log1p((width / tolerance)^2 / 4) + seconds
  k <- which.min(loss - 0.03 * (turns == most))
  list(sides = sides, turn = turns[k], loss = loss[k])
}

cost_of_sides <- function(rows, sides) {
  sum(vapply(sides, function(x) x$seconds(rows, x$size), 1))
}
