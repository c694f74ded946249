# Integrals over a regression's coefficients and group effects, which
# src/information/glmm_integrand.h computes.

# Past this, one evaluation is too slow for the 128 that an estimate needs.
most_seconds <- 0.5

#' What C++ needs of a model, for any integral
#' @param points The draws, as R/information-glmm.R describes.
#' @noRd
integrand_source <- function(model, points) {
  design <- glmm_design(model)
  source <- list(
    model = model,
    design = design,
    inverses = lapply(model$terms, inverse_basis),
    coefficient_inverse = inverse_basis(model$coefficients),
    nested = nesting(model$groups),
    # Each thread has a system of its own, which may be as large as the data.
    cores = min(default_cores(), 8),
    memory = new.env()
  )
  prior <- model$coefficients$prior
  b <- sampler_values(source, points$values)[
    seq_along(prior$df),
    ,
    drop = FALSE
  ]
  student <- is.finite(prior$df)
  deviations <- prior$rows[student, , drop = FALSE] %*%
    b -
    prior$location[student]
  df <- prior$df[student]
  c(source, list(latents = (df + 1) / (df + rowMeans(deviations^2))))
}

#' Rows of points' `values` as columns in the sampler's basis
#' @noRd
sampler_values <- function(source, values) {
  b <- seq_len(ncol(values)) <= nrow(source$coefficient_inverse)
  centred <- t(values[, b, drop = FALSE]) - source$model$coefficients$centre
  coordinates <- log(pmax(t(values[, !b, drop = FALSE]), 0))
  rbind(source$coefficient_inverse %*% centred, coordinates)
}

#' An integral, as R/information-importance.R describes; `NULL` if too slow
#' @param given An integer vector: the pieces that are kept.
#' @param held An integer vector: the factors whose effects are kept.
#' @noRd
regression_integral <- function(source, pieces, given, held) {
  parts <- split_values(source$model, pieces, given, held)
  plan <- plan_elimination(source, parts$loose, !parts$holds_b)
  if (plan$seconds > most_seconds) {
    return(NULL)
  }
  sampled <- if (is.null(source$model$pilot)) {
    !parts$holds_b && length(source$latents) > 0
  } else {
    length(parts$loose) > 0 || !parts$holds_b
  }
  list(
    free = function(points) {
      own <- rebase(parts, points, TRUE, points$values, to_relative = TRUE)
      own$values[, parts$free, drop = FALSE]
    },
    whole = logical(sum(parts$free)),
    given = function(points) {
      features <- unlist(points$features[parts$terms], recursive = FALSE)
      kept <- points$values[, parts$kept, drop = FALSE]
      x <- do.call(cbind, c(list(kept), features))
      replace(x, !is.finite(x), 1)
    },
    evaluate = function(points, rows, values) {
      regression_density(source, plan, parts, points, rows, values)
    },
    exact = !any(parts$free) && !sampled,
    cost = regression_cost(source, plan, parts)
  )
}

#' The part that each value, term and factor plays in an integral
#' @inheritParams regression_integral
#' @noRd
split_values <- function(model, pieces, given, held) {
  kept <- pieces$of_value %in% given
  holds_b <- any(kept & pieces$is_coefficient)
  free <- !kept & (holds_b | !pieces$is_coefficient)
  terms <- which(vapply(model$terms, function(x) x$factor %in% held, NA))
  relative <- lapply(terms[!pieces$of_term[terms] %in% given], function(i) {
    width <- nrow(model$terms[[i]]$basis)
    if (length(model$groups[[model$terms[[i]]$factor]]$labels) > width) {
      list(
        term = i,
        width = width,
        places = which(pieces$of_value == pieces$of_term[i])
      )
    }
  })
  list(
    given = given,
    kept = kept,
    free = free,
    coordinates = free & !pieces$is_coefficient,
    holds_b = holds_b,
    terms = terms,
    loose = setdiff(seq_along(model$groups), held),
    relative = Filter(Negate(is.null), relative),
    log_constant = -nrow(model$frame) *
      log(model$unit) -
      effect_jacobian(model, held) -
      holds_b * log_det(model$coefficients$basis)
  )
}

#' Values to or from those that proposals are fitted to
#'
#' Given its effects, a covariance lies close to theirs, however nearly singular
#' that is. Relative to theirs, it has much the same distribution in every draw.
#' @param x A matrix with the values of the points in `rows`.
#' @return A list of `values`, and the log `jacobian` of the sampler's
#'   coordinates by the relative values.
#' @noRd
rebase <- function(parts, points, rows, x, to_relative) {
  logs <- function(places) log(pmax(x[, places, drop = FALSE], 0))
  jacobian <- if (to_relative) 0 else -rowSums(logs(parts$coordinates))
  for (one in parts$relative) {
    base <- log(points$features[[one$term]]$covariance[rows, , drop = FALSE])
    found <- rebase_coordinates(
      t(logs(one$places)),
      t(base),
      one$width,
      to_relative
    )
    x[, one$places] <- exp(t(found[-nrow(found), , drop = FALSE]))
    jacobian <- jacobian + found[nrow(found), ]
  }
  list(
    values = x,
    jacobian = jacobian - to_relative * rowSums(logs(parts$coordinates))
  )
}

regression_density <- function(source, plan, parts, points, rows, values) {
  own <- is.null(values)
  size <- if (own) 1 else nrow(values) / length(rows)
  each <- rep(rows, each = size)
  x <- points$values[each, , drop = FALSE]
  if (!own) {
    x[, parts$free] <- values
  }
  moved <- rebase(parts, points, each, x, to_relative = own)
  at <- sampler_values(source, if (own) x else moved$values)
  loads <- length(parts$terms) > 0 || (own && !is.null(source$model$pilot))
  chosen <- if (loads && nrow(points$effects) > 0) rows else integer()
  jacobian <- rowSums(points$jacobians[rows, parts$given, drop = FALSE])
  found <- weigh_effects(source, plan, points$effects, chosen, at, own) +
    parts$log_constant +
    moved$jacobian -
    rep(jacobian, each = size)
  replace(found, !is.finite(found), -Inf)
}

weigh_effects <- function(source, plan, effects, chosen, values, own) {
  memory <- source$memory
  # Only the latest system is kept, since each may be as large as the data.
  if (!identical(memory$plan, plan)) {
    memory$handle <- refuse_on_error(new_glmm_integrand(
      source,
      plan,
      most_lanes()
    ))
    memory$plan <- plan
  }
  rng <- new_chain(NULL)$rng
  glmm_log_density(
    memory$handle,
    effects,
    chosen,
    values,
    own,
    source$tries,
    rng
  )
}

effect_jacobian <- function(model, factors) {
  terms <- Filter(function(term) term$factor %in% factors, model$terms)
  sum(vapply(
    terms,
    function(term) {
      length(model$groups[[term$factor]]$labels) * log_det(term$basis)
    },
    1
  ))
}

#' The rough seconds for each point, and for each of its values
#' @noRd
regression_cost <- function(source, plan, parts) {
  holds <- parts$holds_b || length(parts$terms) > 0
  moves <- any(parts$free & !parts$coordinates)
  design <- source$design
  columns <- sum(vapply(design$factors, `[[`, 1, "width"))
  pass <- 1e-9 * (design$rows * (2 + columns) + 4 * source$model$effect_count)
  each <- plan$seconds + 1e-7 * length(source$model$columns) + moves * pass
  if (!is.null(source$model$pilot)) {
    levels <- sum(effect_counts(source$model)[utils::head(plan$tiers, 1)])
    tries <- if (levels > 0) source$tries else 1
    each <- 2 *
      each +
      pass +
      tries * 1e-9 * (200 + 4 * design$rows + 12 * levels)
  }
  c(holds * pass, each)
}

#' How many draws each level of the finest factor needs, for the weights of a
#' stand-in to vary little
#' @noRd
count_tries <- function(source, pieces, target) {
  if (is.null(source$model$pilot) || all(is_related(source$model))) {
    return(1)
  }
  source$tries <- 4
  finest <- which.max(effect_counts(source$model) * !is_related(source$model))
  others <- setdiff(seq_along(source$model$groups), finest)
  integral <- regression_integral(
    source,
    pieces,
    unique(pieces$of_value),
    others
  )
  rows <- rows_of_turn(target$cuts, 1)
  gap <- mean(own_weights(integral, target, rows)) -
    mean(proposal_weights(integral, target, rows, 1))
  # Large models settle for wider bounds.
  most <- max(4, 2e6 / source$design$rows)
  ceiling(min(max(2, source$tries * gap / 0.3, na.rm = TRUE), most, 256))
}
