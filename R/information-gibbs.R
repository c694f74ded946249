# The target of a gibbs() fit. Its points are a matrix with a row for every
# element of every block, and a column for each point.

gibbs_target <- function(fit, most, ordered) {
  parts <- posterior_blocks(fit)
  model <- parts$model
  derived <- parts$derived
  layout <- element_layout(model)
  points <- stored_points(fit, model, layout, most)
  densities <- trusted_densities(model, derived, points, layout)
  if (ordered && densities$joint) {
    sorted <- order_components(densities, points)
    points <- sorted$points %||% points
    densities$key <- match(sorted$key, layout$place)
  }
  draws <- function(columns) t(points[layout$place[columns], , drop = FALSE])
  target <- list(
    names = model$columns,
    components = length(densities$key),
    predictions = parts$predictions,
    blocks = split(seq_along(layout$block), layout$block),
    modelled = which(!layout$block %in% derived),
    draws = draws,
    cuts = cut_draws(ncol(points)),
    thin = coda::thin(fit) * coda::niter(fit) * length(fit) / ncol(points),
    shapes = lapply(model$blocks, `[[`, "shape"),
    points = points,
    locate = function(columns, values) {
      place_values(model, layout, points[, 1], columns, values)
    },
    parents = lapply(derived[names(derived) %in% model$keep], parents_of, model)
  )
  names(target$blocks) <- model$keep
  target$kinds <- unlist(
    Map(block_kinds, model$blocks[model$keep], target$blocks, list(draws)),
    use.names = FALSE
  )
  if (any(densities$kinds != "none")) {
    target$conditional <- function(columns) {
      gibbs_conditional(densities, points, columns)
    }
  }
  if (densities$joint) {
    target$integral <- function(kept) gibbs_integral(densities, target, kept)
  }
  c(target, list(doubt = densities$doubt, unmentioned = densities$unmentioned))
}

#' A fit's `model` without its `predictions`, and the `derived` blocks in that
#' @noRd
posterior_blocks <- function(fit) {
  whole <- blocks_model_of(fit)
  derived <- derived_blocks(whole, fit_record(fit)$init[[1]])
  predictions <- random_predictions(whole, derived)
  model <- without_blocks(whole, predictions)
  absent <- setdiff(names(model$blocks), c(model$keep, names(derived)))
  if (length(absent) > 0) {
    refuse("The fit did not store ", enumerate(absent), "; add it to `keep`.")
  }
  list(
    model = model,
    predictions = names(whole$blocks)[predictions],
    derived = which(vapply(model$blocks, \(x) x$name %in% names(derived), NA))
  )
}

#' The positions of the predictions, less mere functions of the other blocks
#' @noRd
random_predictions <- function(model, derived) {
  reads <- read_matrix(model)
  found <- integer()
  for (b in prediction_blocks(model)) {
    found <- c(found, if (!b %in% derived || any(reads[b, found])) b)
  }
  found
}

#' The positions of the blocks that are functions of the others, named
#' @noRd
derived_blocks <- function(model, state) {
  if (length(derivable_blocks(model)) == 0) {
    return(integer())
  }
  pilot <- new_pilot(model, state)
  with_seed(1, suppressWarnings(settled(pilot, state)))
  stats::setNames(pilot$derivable, names(model$blocks)[pilot$derivable])
}

parents_of <- function(b, model) {
  intersect(model$keep, variables_read(model$blocks[[b]]))
}

#' Each column's `block` and its `place` in a point, and each element's `owner`
#' @noRd
element_layout <- function(model) {
  sizes <- vapply(model$blocks, function(block) length(block$shape), 1L)
  columns <- stored_elements(model)$columns
  list(
    block = rep(seq_along(sizes), lengths(columns)),
    place = unlist(Map(`+`, columns, cumsum(sizes) - sizes), use.names = FALSE),
    owner = rep(seq_along(sizes), sizes)
  )
}

stored_points <- function(fit, model, layout, most) {
  x <- stack_chains(whole_blocks(fit, model$keep), most)
  points <- matrix(0, length(layout$owner), nrow(x))
  points[names(model$blocks)[layout$owner] %in% model$keep, ] <- t(x)
  points
}

#' Copies of a point, with each row of `values` in place of some columns
#' @noRd
place_values <- function(model, layout, point, columns, values) {
  points <- matrix(point, length(point), nrow(values))
  points[layout$place[columns], ] <- t(values)
  for (b in unique(layout$block[columns])) {
    block <- model$blocks[[b]]
    own <- which(layout$owner == b)
    points[own, ] <- points[
      own[match(source_names(block), element_names(block))],
    ]
    if (block$support == "simplex") {
      free <- own[-length(own)]
      points[max(own), ] <- 1 - colSums(points[free, , drop = FALSE])
    }
  }
  points
}

block_kinds <- function(block, columns, draws) {
  if (block$support == "discrete") {
    rep("discrete", length(columns))
  } else if (is_own(block)) {
    support_kinds(draws(columns))
  } else {
    # Draws that a double cannot hold pile up at the end of its range.
    x <- draws(columns)
    piled <- x == .Machine$double.xmin | x > 4e307 | x == 1 - 2^-53
    ifelse(colMeans(piled) > 0.001, "mixed", "continuous")
  }
}

#' The conditional of some columns, if it is normalised: they are a block, or
#' some of a block's independent elements
#' @return A list of `own(rows)`, its log density at some draws; `across(at,
#'   rows, donors)`, the same at some points given each of some draws, as a
#'   matrix; and the `cost` of being given a draw, and of a density.
#' @noRd
gibbs_conditional <- function(densities, points, columns) {
  layout <- densities$layout
  b <- layout$block[columns[1]]
  own <- which(layout$block == b)
  elements <- if (!identical(own, columns)) match(columns, own)
  able <- is.null(elements) ||
    (!anyNA(elements) && has_margins(densities$model$blocks[[b]]))
  if (!able || densities$kinds[b] != "normalised") {
    return(NULL)
  }
  elements <- as.integer(elements)
  roles <- densities$roles
  handle <- densities$bound$handle
  list(
    own = function(rows) {
      quietly_in(
        densities,
        blocks_own_conditional(handle, roles, b, elements, points, rows)
      )
    },
    across = function(at, rows, donors) {
      values <- at[layout$owner == b, rows, drop = FALSE]
      conditionals_at(densities, b, points, donors, values, elements)
    },
    cost = c(densities$costs$arguments[b], densities$costs$density[b] + 2e-8)
  )
}

has_margins <- function(block) {
  same <- function(form) form$kind == block$kind
  isTRUE(Find(same, list_distributions())$independent)
}

gibbs_integral <- function(densities, target, kept) {
  layout <- densities$layout
  roles <- densities$roles
  roles$collapsed <- collapsed_blocks(densities, target, c(kept, densities$key))
  free <- setdiff(
    target$modelled,
    c(kept, which(layout$block %in% roles$collapsed))
  )
  whole <- vapply(free, function(j) is_count(target$draws(j)), NA)
  if (!all(whole | target$kinds[free] == "continuous")) {
    return(NULL)
  }
  guarded <- guarded_blocks(densities, unique(layout$block[free]))
  key <- match(densities$key, free)
  used <- c(roles$collapsed, guarded)
  costs <- densities$costs
  cost <- costs$joint + sum(costs$arguments[used], costs$density[used])
  columns_of <- function(points, j) t(points[layout$place[j], , drop = FALSE])
  list(
    free = function(points) columns_of(points, free),
    whole = whole,
    given = function(points) {
      x <- columns_of(points, kept)
      summaries <- group_summaries(x, layout$block[kept])
      if (length(kept) > ncol(target$points) / 20) {
        summaries
      } else {
        cbind(summaries, x)
      }
    },
    evaluate = function(points, rows, values) {
      # A draw needs no guard, but a point that the user chose does.
      chosen <- if (!identical(points, target$points)) layout$block[kept]
      roles$guarded <- guarded_blocks(densities, unique(as.integer(chosen)))
      if (is.null(values)) {
        found <- log_density_at(densities, roles, points, rows)
        return(found + lfactorial(length(key)))
      }
      roles$guarded <- union(roles$guarded, guarded)
      places <- layout$place[free]
      log_density_at(densities, roles, points, rows, places, values) +
        if (length(key) > 0) log_ordering(values[, key, drop = FALSE]) else 0
    },
    exact = length(free) == 0,
    cost = c(length(free) == 0, length(free) > 0) * cost / c(2, 1)
  )
}

#' Blocks that their own conditionals can integrate out: the hardest to propose
#' first, and then any that depend on none so far
#' @noRd
collapsed_blocks <- function(densities, target, kept) {
  block <- densities$layout$block
  able <- setdiff(which(densities$kinds == "normalised"), block[kept])
  hardness <- c(continuous = 1, discrete = 3, constant = 1, mixed = 1e6)
  burden <- vapply(able, function(b) sum(hardness[target$kinds[block == b]]), 1)
  links <- matrix(unlist(linked_pairs(densities$model, able)) %||% 0[0], 2)
  chosen <- integer()
  for (b in able[order(-burden)]) {
    linked <- c(links[1, links[2, ] == b], links[2, links[1, ] == b])
    chosen <- c(chosen, if (!any(linked %in% chosen)) b)
  }
  chosen
}

# Ratios of conditionals vanish outside the support with no help.
guarded_blocks <- function(densities, positions) {
  unbounded <- function(block) {
    limits <- unname(block$arguments[c("lower", "upper")])
    block$label == "multi_normal" ||
      (block$kind %in%
        c("normal", "slice") &&
        identical(limits, list(-Inf, Inf)))
  }
  if (length(densities$roles$reference) > 0) {
    return(integer())
  }
  positions <- positions[densities$kinds[positions] != "none"]
  positions[!vapply(densities$model$blocks[positions], unbounded, NA)]
}
