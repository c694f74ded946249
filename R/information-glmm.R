# The target of a gibbs_glmm() fit. Its columns are the fit's, and then the
# group effects. Its points are a list of:
#   values     a row for each point: its coefficients, and the exponentials of
#              the sampler's coordinates, which proposals transform as they like
#   jacobians  for each piece, the log Jacobian of its columns by its values
#   effects    a column for each point; none if they are not needed
#   features   for each term, its effects' own `means` and `covariance`, the
#              latter in the form of `values`
# A piece is as few columns as can be told apart from the others: a coefficient,
# all thresholds, a term's sds and correlations, or a parameter of the family.

glmm_target <- function(fit, most, effects) {
  model <- glmm_model(fit)
  if (needed_precise_step(fit_record(fit))) {
    refuse(
      "This fit's residual sd, or a row's `se`, is so far below its other sds ",
      "that its densities are lost in rounding. If an `se` stands for zero, ",
      "fit again with a larger one."
    )
  }
  stored <- regression_draws(fit, most, effects || !is.null(model$pilot))
  pieces <- regression_pieces(model)
  own <- seq_along(model$columns)
  counts <- effect_counts(model)
  factor <- rep(seq_along(counts), counts)
  target <- list(
    names = c(model$columns, effect_names(model)),
    kinds = rep("continuous", length(own) + length(factor)),
    blocks = regression_blocks(model, factor),
    effect_columns = length(own) + seq_along(factor),
    draws = function(columns) {
      x <- stored$columns[, columns[columns %in% own], drop = FALSE]
      rows <- columns[!columns %in% own] - length(own)
      if (length(rows) == 0) {
        x
      } else {
        cbind(x, t(stored$effects[rows, , drop = FALSE]))
      }
    },
    cuts = cut_draws(nrow(stored$columns)),
    points = regression_points(model, stored$columns, stored$effects),
    locate = function(columns, values) {
      locate_in_regression(model, stored, columns, values)
    }
  )
  source <- integrand_source(model, target$points)
  source$tries <- count_tries(source, pieces, target)
  target$integral <- function(kept) {
    held <- tabulate(factor[kept[!kept %in% own] - length(own)], length(counts))
    given <- unique(pieces$of_column[intersect(kept, own)])
    whole <- all(held == 0 | held == counts) &&
      all(which(pieces$of_column %in% given) %in% kept)
    if (whole) regression_integral(source, pieces, given, which(held > 0))
  }
  target
}

#' A fit's `columns`, by row, and its `effects`, by column, for the same draws
#' @noRd
regression_draws <- function(fit, most, effects) {
  record <- fit_record(fit)
  if (!effects || record$model$effect_count == 0) {
    columns <- stack_chains(fit, most)
    return(list(columns = columns, effects = matrix(0, 0, nrow(columns))))
  }
  stored <- require_effects(record)
  chains <- lapply(fit, function(x) unclass(x)[stored$draws, , drop = FALSE])
  used <- draws_to_use(ncol(stored$values), most)
  all <- length(used) == ncol(stored$values)
  list(
    columns = stack_chains(chains, most),
    effects = if (all) stored$values else stored$values[, used, drop = FALSE]
  )
}

regression_blocks <- function(model, factor) {
  table <- model$table
  groups <- make.unique(plain_label(as.character(names(model$groups))))
  term_factors <- c(0, vapply(model$terms, `[[`, 1, "factor"))[table$term + 1]
  by_group <- lapply(seq_along(groups), function(f) {
    columns <- list(
      length(table$name) + which(factor == f),
      which(term_factors == f)
    )
    stats::setNames(columns, paste0(c("r_", "sd_"), groups[f]))
  })
  own <- which(is_family_column(table))
  blocks <- c(
    list(b = which(is_coefficient(table))),
    unlist(by_group, recursive = FALSE),
    stats::setNames(as.list(own), table$name[own])
  )
  blocks[lengths(blocks) > 0]
}

#' The piece `of_column` and `of_value`, and whether each value `is_coefficient`
#' @noRd
regression_pieces <- function(model) {
  table <- model$table
  piece <- ifelse(
    table$term > 0,
    match(table$term, table$term),
    seq_along(table$term)
  )
  b <- which(is_coefficient(table))
  own <- which(is_family_column(table))
  if (!is.null(model$anchor)) {
    thresholds <- which(table$class == "Intercept")
    piece[thresholds] <- 1L
    own <- thresholds[-1]
    b <- setdiff(b, own)
  }
  of_value <- piece[c(b, order(table$term)[sort(table$term) > 0], own)]
  list(
    of_column = piece,
    of_value = of_value,
    of_term = match(seq_along(model$terms), table$term),
    is_coefficient = seq_along(of_value) <= length(b)
  )
}

#' Points, from a matrix of reported columns and one of effects
#' @noRd
regression_points <- function(model, x, effects) {
  table <- model$table
  b <- x[, is_coefficient(table), drop = FALSE]
  own <- x[, is_family_column(table), drop = FALSE]
  places <- which(is_family_column(table))
  if (!is.null(model$anchor)) {
    first <- which(table$class == "Intercept")
    own <- b[, first[-1], drop = FALSE] - b[, first[-length(first)]]
    b <- cbind(-b[, model$anchor$threshold], b[, -first, drop = FALSE])
    places <- rep(1, ncol(own))
  }
  parts <- c(
    lapply(seq_along(model$terms), function(i) {
      term_values(model$terms[[i]], x[, table$term == i, drop = FALSE])
    }),
    Map(family_value, model$family_parameters, asplit(own, 2))
  )
  places <- c(match(seq_along(model$terms), table$term), places)
  jacobians <- 0 * x
  for (k in seq_along(parts)) {
    jacobians[, places[k]] <- jacobians[, places[k]] + parts[[k]]$jacobian
  }
  coordinates <- as.double(unlist(
    lapply(parts, `[[`, "coordinates"),
    use.names = FALSE
  ))
  list(
    values = unname(cbind(b, matrix(exp(coordinates), nrow(x)))),
    jacobians = jacobians,
    effects = effects,
    features = if (nrow(effects) > 0) effect_features(model, effects)
  )
}

log_det <- function(x) c(determinant(x)$modulus)

inverse_basis <- function(x) {
  if (length(x$basis) == 0) matrix(0, 0, 0) else solve(x$basis, tol = 0)
}

term_values <- function(term, x) {
  found <- t(term_coordinates_of(t(x), inverse_basis(term)))
  list(
    coordinates = found[, -ncol(found), drop = FALSE],
    jacobian = found[, ncol(found)] +
      (nrow(term$basis) + 1) * log_det(term$basis)
  )
}

family_value <- function(parameter, x) {
  range <- ranges[[parameter$range]]
  x <- c(x) / parameter$unit
  suppressWarnings(list(
    coordinates = range$coordinate(x),
    jacobian = log(range$slope(x) * parameter$unit)
  ))
}

# The effects' own means and covariance say most of what they know of the
# coefficients and of their term's covariance.
effect_features <- function(model, effects) {
  factors <- vapply(model$terms, `[[`, 1, "factor")
  widths <- vapply(model$terms, function(term) nrow(term$basis), 1)
  levels <- vapply(model$groups, function(x) length(x$labels), 1)[factors]
  starts <- cumsum(widths * levels) - widths * levels
  of_term <- function(i) {
    columns <- lapply(seq_len(widths[i]) - 1, function(j) {
      effects[starts[i] + j * levels[i] + seq_len(levels[i]), , drop = FALSE]
    })
    each <- function(x, f) matrix(vapply(x, f, effects[1, ]), ncol(effects))
    sds <- each(columns, function(x) sqrt(colMeans(x^2)))
    pairs <- asplit(which(upper.tri(diag(widths[i])), arr.ind = TRUE), 1)
    cors <- each(pairs, function(k) {
      colMeans(columns[[k[1]]] * columns[[k[2]]]) / sds[, k[1]] / sds[, k[2]]
    })
    found <- term_values(model$terms[[i]], cbind(sds, cors))$coordinates
    list(means = each(columns, colMeans), covariance = exp(found))
  }
  lapply(seq_along(factors), of_term)
}

locate_in_regression <- function(model, stored, columns, values) {
  own <- columns <= length(model$columns)
  copies <- rep(1, nrow(values))
  x <- stored$columns[copies, , drop = FALSE]
  x[, columns[own]] <- values[, own]
  effects <- stored$effects[, copies, drop = FALSE]
  effects[columns[!own] - ncol(x), ] <- t(values[, !own, drop = FALSE])
  regression_points(model, x, effects)
}
