#' The normalised posterior density
#'
#' The joint density is the likelihood times the prior, over the estimate of
#' [marginal_likelihood()]. A block's marginal density integrates the other
#' blocks out: exactly where their conditionals allow, and otherwise by
#' importance sampling or by averaging the block's conditional over the draws.
#' The same random numbers serve every point, so the result is a smooth function
#' that [integrate()] and [curve()] can use. It is less accurate far from the
#' draws, and a warning says if it is rough among them.
#'
#' Densities are of the fit's columns, and are probabilities where those are
#' discrete. A [gibbs()] fit needs no `log_joint` if its conditionals are known
#' and its blocks do not bound each other.
#'
#' @param fit A fit from [gibbs()] or [gibbs_glmm()], with 200 draws or more.
#' @param at The points. One of:
#'   * A matrix or data frame with a row for each point, whose columns are named
#'     as the fit's. With `block`, an unnamed matrix is taken in order.
#'   * A numeric vector: many values of a block with one element, or else one
#'     point.
#'   * A named list with a value of each block, shaped as `init`: one point.
#'
#'   If it has no group effects, those of a [gibbs_glmm()] fit are integrated
#'   out.
#' @param block `NULL` for the joint density; or a character vector of the
#'   blocks or columns, as in [block_information()], whose marginal density is
#'   wanted. It cannot split a regression's thresholds, a factor's effects, or a
#'   correlated term's sds and correlations.
#' @param log `TRUE` or `FALSE`: give the logarithm?
#' @inheritParams marginal_likelihood
#' @return A numeric vector with a value for each point.
#' @examples
#' fit <- gibbs(
#'   list(a ~ normal(0.8 * b, 0.6), b ~ normal(0.8 * a, 0.6)),
#'   init = list(a = 0, b = 0), seed = 1
#' )
#' posterior_density(fit, list(a = 0, b = 1))
#' curve(posterior_density(fit, x, "a", log = FALSE), -4, 4)
#' @export
posterior_density <- function(
  fit,
  at,
  block = NULL,
  log = TRUE,
  ...,
  effort = 1,
  seed = 1
) {
  refuse_dots(...)
  if (missing(at)) {
    refuse("Give `at`, the points at which the density is wanted.")
  }
  fit_record(fit)
  log <- check_flag(log, "log")
  effort <- check_positive(effort, "effort")
  found <- with_seed(seed, {
    labels <- c(block, if (is.null(block)) point_labels(at))
    target <- posterior_target(fit, effort, any(grepl("^r_", labels)))
    columns <- density_columns(target, at, block)
    values <- read_points(at, target, columns, in_order = !is.null(block))
    if (nrow(values) == 0) numeric() else log_marginal(target, columns, values)
  })
  if (log) found else exp(found)
}

density_columns <- function(target, at, block) {
  if (!is.null(block)) {
    columns <- columns_named(block, target, "block")
    if (!all(columns %in% target$modelled)) {
      refuse("`block` is a function of other blocks, and has no known density.")
    }
    return(columns)
  }
  effects <- target$effect_columns
  given <- any(variable_names(point_labels(at)) %in% target$variables[effects])
  if (given) target$modelled else setdiff(target$modelled, effects)
}

#' The log marginal density of some columns, at each row of `values`
#' @noRd
log_marginal <- function(target, columns, values) {
  inside <- rowSums(!is.finite(values)) == 0
  if (!all(inside)) {
    finite <- if (any(inside)) {
      log_marginal(target, columns, values[inside, , drop = FALSE])
    }
    return(replace(rep(-Inf, nrow(values)), inside, c(finite, numeric())))
  }
  integral <- prepare_integral(target, columns)
  conditional <- target$conditional(columns)
  if (is.null(integral) && is.null(conditional)) {
    refuse(
      "The fit has no density for ",
      enumerate(unique(target$variables[columns])),
      ". Name whole blocks; with `gibbs()`, give `log_joint` too."
    )
  }
  points <- target$locate(columns, values)
  if (isTRUE(integral$exact)) {
    found <- integral$evaluate(points, seq_len(nrow(values)), NULL)
    return(found - require_evidence(target, 0.001)$logml)
  }
  if (prefers_mixture(target, columns, integral)) {
    return(mixture_density(target, conditional, points, nrow(values)))
  }
  evidence <- require_evidence(target, 0.001)$logml
  importance_density(target, integral, points, nrow(values)) - evidence
}

#' Does the mixture have the smaller gap at some draws? It warns if even the
#' smaller promises a rough density.
#' @noRd
prefers_mixture <- function(target, columns, integral) {
  rows <- rows_of_turn(target$cuts, 2)
  mixture <- mixture_entropy(target, columns)
  size <- if (!is.null(integral)) min(density_size(target, integral) %/% 32, 64)
  gaps <- c(
    if (is.null(mixture)) Inf else gap_of(mixture$run(rows, 64)),
    if (is.null(integral)) {
      Inf
    } else {
      gap_of(integral_bounds(integral, target, rows, size))
    }
  )
  if (min(gaps) > 1.5) {
    warn("This block depends so much on the rest that its density is rough.")
  }
  is.null(integral) || gaps[1] < gaps[2]
}

mixture_density <- function(target, conditional, points, count) {
  donors <- rows_of_turn(target$cuts, ceiling(128 * target$effort))
  pieces <- in_pieces(seq_len(count), 1e6 / length(donors))
  unlist(lapply(pieces, function(rows) {
    row_log_mean_exp(conditional$across(points, rows, donors))
  }))
}

density_size <- function(target, integral) {
  ceiling(max(min(4000, 0.01 / integral$cost[2]), 32) * max(target$effort, 1))
}

importance_density <- function(target, integral, points, count) {
  seed <- sample.int(.Machine$integer.max, 1)
  given <- integral$given(points)
  size <- density_size(target, integral)
  at_point <- function(row) {
    known <- given[row, , drop = FALSE]
    weights <- with_seed(
      seed,
      weigh_proposals(integral, points, row, known, 1, size)
    )
    row_log_mean_exp(weights)
  }
  vapply(seq_len(count), at_point, 1)
}
