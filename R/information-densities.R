# Which densities of a gibbs() model can be relied on, and what they cost.

#' The densities of a model, as far as they can be relied on
#' @return A list that has the `kinds` of the blocks' densities, whether there
#'   is a `joint` density, any `doubt` about them, in words, and the blocks that
#'   are `unmentioned` in `log_joint` without being flat in it.
#' @noRd
trusted_densities <- function(model, derived, points, layout) {
  state <- split(points[, ncol(points)], layout$owner)
  checked <- model$checked %||% unless_refused(check_conditionals(model, state))
  failed <- !is.list(checked)
  doubt <- if (failed) {
    "The conditionals fail the check, as a collapsed sampler's do"
  }
  bound <- bind_model(model)
  kinds <- vapply(model$blocks, density_kind, "", USE.NAMES = FALSE)
  if (failed) {
    kinds[] <- "none"
  }
  given <- length(model$log_joint$code) > 0
  roles <- list(
    derived = unname(derived),
    collapsed = integer(),
    guarded = integer(),
    reference = if (given) numeric() else points[, ncol(points)]
  )
  densities <- list(
    model = model,
    bound = bound,
    layout = layout,
    kinds = kinds,
    roles = roles,
    costs = density_costs(bound$description, model),
    doubt = doubt,
    unmentioned = setdiff(
      unmentioned_blocks(model, derived),
      if (!failed) checked$blocks
    )
  )
  densities$kinds[misses_constant(densities, state)] <- "unnormalised"
  known <- given || all(kinds != "none" | seq_along(kinds) %in% derived)
  # Ratios of conditionals fail where the blocks bound each other.
  probes <- evenly_spaced(ncol(points), 100)
  densities$joint <- known &&
    length(densities$unmentioned) == 0 &&
    all(is.finite(log_density_at(densities, roles, points, probes)))
  densities
}

#' The blocks whose own `log_density` does not integrate to one
#'
#' The check compares ratios, so it cannot see a constant that was left out.
#' @noRd
misses_constant <- function(densities, state) {
  blocks <- densities$model$blocks
  own <- vapply(blocks, is_own, NA)
  suspects <- which(own & densities$kinds == "normalised")
  missing <- Filter(function(b) is_unnormalised(densities, b, state), suspects)
  if (length(missing) > 0) {
    warn(
      "The `log_density` of ",
      enumerate(names(missing)),
      " does not integrate to one. It is used only up to a constant."
    )
  }
  missing
}

is_unnormalised <- function(densities, b, state) {
  bound <- densities$bound
  free <- free_elements(densities$model$blocks[[b]])
  cuts <- cut_draws(min(max(256, 16 * length(free)), 2048))
  values <- repeated_draws(bound, b, state, length(cuts$fold))
  x <- t(values[free, , drop = FALSE])
  whole <- apply(x, 2, is_count)
  proposal <- fit_proposal(x, x[, 0], cuts$fold, whole)
  if (is.null(proposal) || !all(whole | support_kinds(x) == "continuous")) {
    return(FALSE)
  }
  drawn <- lapply(seq_len(fold_count), function(f) {
    propose(proposal, x[cuts$fold == f, 0], f, 1)
  })
  columns <- which(densities$layout$block == b)
  point <- unlist(state)
  log_density <- function(x) {
    points <- place_values(densities$model, densities$layout, point, columns, x)
    values <- points[densities$layout$owner == b, , drop = FALSE]
    conditionals_at(densities, b, as.matrix(point), 1, values)
  }
  others <- unless_refused(unlist(lapply(drawn, function(x) {
    log_density(x$values) - x$log_density
  })))
  if (length(others) == 1) {
    return(FALSE)
  }
  own <- c(log_density(x)) - proposal$log_density
  found <- point_estimate(bridge(own, matrix(others), cuts$batch))
  isTRUE(abs(found[1]) > 0.05 + 6 * found[2])
}

#' The rough seconds that each block's `arguments` and `density` take, and the
#' `joint` density
#' @noRd
density_costs <- function(description, model) {
  captured <- lapply(c(model$blocks, list(model$log_joint)), `[[`, "env")
  reached <- c(model$data, lapply(unique(captured), as.list))
  data <- sum(rapply(reached, length, c("numeric", "integer", "matrix")))
  of_program <- function(program) {
    sizes <- vapply(program$instructions, function(x) length(x$value), 1)
    in_r <- vapply(program$instructions, function(x) x$operation == "r", NA)
    1e-9 *
      (length(sizes) * (20 + 3 * max(sizes, 0)) + sum(in_r) * (2000 + 2 * data))
  }
  of_density <- function(block) {
    size <- length(block$shape)
    dense <- startsWith(block$kind, "multi_normal") * size^2
    of_program(block$density) + 1e-9 * (30 + 35 * size + dense)
  }
  blocks <- description$blocks
  arguments <- vapply(blocks, function(x) of_program(x$arguments), 1)
  density <- vapply(blocks, of_density, 1)
  joint <- if (length(model$log_joint$code) > 0) {
    2 * of_program(description$log_joint)
  } else {
    sum(arguments, 2 * density)
  }
  list(arguments = 1e-7 + arguments, density = density, joint = 1e-7 + joint)
}

#' Call C++ on points that may lie outside the support, where R may warn
#' @noRd
quietly_in <- function(densities, code) {
  suppressWarnings(report_failures(densities$bound, code))
}

log_density_at <- function(
  densities,
  roles,
  points,
  rows,
  places = integer(),
  values = matrix(0, length(rows), 0)
) {
  handle <- densities$bound$handle
  quietly_in(
    densities,
    blocks_log_density(handle, roles, points, rows, places, t(values))
  )
}

conditionals_at <- function(
  densities,
  b,
  points,
  rows,
  values,
  elements = integer()
) {
  handle <- densities$bound$handle
  roles <- densities$roles
  found <- quietly_in(
    densities,
    blocks_conditionals(handle, roles, b, elements, points, rows, values)
  )
  replace(found, is.na(found), -Inf)
}
