# The K components of a mixture can be numbered in K! ways, each a mode of the
# same mass, and chains seldom visit them all. So the evidence is K! times the
# integral over the points whose components are in order.

most_components <- 30

#' Put the components of each draw in order, if their labels are arbitrary
#' @param densities A list from `trusted_densities()`.
#' @param points A matrix with a draw in each column.
#' @return `NULL`, or a list of the new `points` and the `key`: the K places in
#'   a point whose values now increase.
#' @noRd
order_components <- function(densities, points) {
  sizes <- lapply(densities$model$blocks, function(x) extent(x$shape))
  for (count in intersect(2:most_components, unlist(sizes))) {
    key <- component_key(densities, points, count)
    if (is.null(key)) {
      next
    }
    orders <- apply(points[key, ], 2, order)
    relabel <- relabeller(densities, points, count)
    stuck <- labels_stick(orders)
    if (stuck && ignores_labels(densities, points, relabel, count)) {
      patterns <- apply(orders, 2, paste, collapse = " ")
      for (j in split(seq_along(patterns), patterns)) {
        points[, j] <- relabel(points[, j, drop = FALSE], orders[, j[1]])
      }
      return(list(points = points, key = key))
    }
  }
  NULL
}

#' The places of the `count` continuous elements that best tell the components
#' apart; `NULL` if there are none
#' @noRd
component_key <- function(densities, points, count) {
  blocks <- densities$model$blocks
  keys <- lapply(setdiff(seq_along(blocks), densities$roles$derived), \(b) {
    shape <- extent(blocks[[b]]$shape)
    free <- blocks[[b]]$support %in% c("continuous", "unknown")
    if (free && sum(shape == count) == 1) {
      places <- matrix(which(densities$layout$owner == b), shape[1])
      utils::head(asplit(places, if (shape[1] == count) 2 else 1), 10)
    }
  })
  keys <- unlist(keys, recursive = FALSE)
  some <- evenly_spaced(ncol(points), 200)
  separation <- function(key) {
    gaps <- diff(apply(points[key, some], 2, sort))
    if (any(gaps == 0)) NA else min(rowMeans(gaps) / apply(gaps, 1, stats::sd))
  }
  unlist(keys[which.max(vapply(keys, separation, 1))], use.names = FALSE)
}

# Does some component come first far more often than its share, in some fold?
labels_stick <- function(orders) {
  shares <- proportions(table(cut_draws(ncol(orders))$fold, orders[1, ]), 1)
  max(shares) > 1 / nrow(orders) + 0.1
}

#' A function of some points and an order, which renumbers their components
#'
#' Whole numbers up to `count` are taken for labels, and any dimension of that
#' length for the components. Without a simplex, one `beta()` element is taken
#' for the weight of the first of two.
#' @noRd
relabeller <- function(densities, points, count) {
  blocks <- densities$model$blocks
  places <- split(seq_len(nrow(points)), densities$layout$owner)
  some <- evenly_spaced(ncol(points), 200)
  first_label <- function(own) {
    x <- points[own, some]
    Find(function(first) all(x %in% (first + seq_len(count) - 1)), c(1, 0))
  }
  firsts <- lapply(places, first_label)
  weights <- unlist(places[lone_weights(blocks, count)])
  function(x, order) {
    for (b in seq_along(blocks)) {
      own <- places[[b]]
      if (is.null(firsts[[b]])) {
        grid <- matrix(own, NROW(blocks[[b]]$shape))
        along <- lapply(dim(grid), \(n) if (n == count) order else seq_len(n))
        x[own, ] <- x[c(grid[along[[1]], along[[2]]]), ]
      } else {
        shift <- 1 - firsts[[b]]
        x[own, ] <- match(x[own, ] + shift, order) - shift
      }
    }
    if (order[1] == 2) {
      x[weights, ] <- 1 - x[weights, ]
    }
    x
  }
}

lone_weights <- function(blocks, count) {
  is_lone <- function(block) block$kind == "beta" && length(block$shape) == 1
  simplexes <- vapply(blocks, function(block) block$support == "simplex", NA)
  which(vapply(blocks, is_lone, NA) & count == 2 & !any(simplexes))
}

# A swap and a rotation generate every order.
ignores_labels <- function(densities, points, relabel, count) {
  roles <- densities$roles
  roles$guarded <- guarded_blocks(densities, seq_along(densities$kinds))
  x <- points[, evenly_spaced(ncol(points), 8), drop = FALSE]
  orders <- list(seq_len(count), c(2, 1, seq_len(count)[-(1:2)]), c(2:count, 1))
  found <- lapply(orders, function(order) {
    log_density_at(densities, roles, relabel(x, order), seq_len(ncol(x)))
  })
  gaps <- abs(c(found[[2]], found[[3]]) - found[[1]])
  isTRUE(all(gaps < 1e-6 + 1e-12 * abs(found[[1]])))
}

#' What ordering adds to the log density: log K! in order, and -Inf out of it
#' @param x A matrix with the key's values in each row.
#' @noRd
log_ordering <- function(x) {
  lfactorial(ncol(x)) + log(colSums(diff(t(x)) <= 0) == 0)
}
