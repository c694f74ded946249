#' The normalised posterior density
#'
#' The joint density is the likelihood times the prior, over its integral as in
#' [marginal_likelihood()]. A block's marginal density integrates the other
#' blocks out: exactly where their conditionals allow, and otherwise by
#' importance sampling or by averaging the block's conditional over the draws.
#' Far from the draws, the proposal adapts to each point (Cornuet et al., 2012).
#' The same random numbers serve every point, so the result is a continuous
#' function that [integrate()] and [curve()] can use. A warning says if it is
#' rough.
#'
#' A fit with an R-hat above 1.1 is refused. In a mixture whose labels never
#' switch, the density is that of the labelling that the chains took.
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
#' @return A numeric vector with a value for each point. Its attribute `se` has
#'   their Monte Carlo standard errors, on the same scale.
#' @references Cornuet, Marin, Mira and Robert (2012). Adaptive multiple
#'   importance sampling. *Scandinavian Journal of Statistics* 39, 798-812.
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
    require_agreement(target)
    finite <- rowSums(!is.finite(values)) == 0
    found <- cbind(rep(-Inf, nrow(values)), numeric(nrow(values)))
    if (any(finite)) {
      values <- values[finite, , drop = FALSE]
      found[finite, ] <- log_marginal(target, columns, values)
    }
    found
  })
  warn_if_rough(found, log)
  if (log) {
    return(structure(found[, 1], se = found[, 2]))
  }
  structure(exp(found[, 1]), se = exp(found[, 1]) * found[, 2])
}

# With so few weights that count, the error itself is too small. A density that
# is drawn or integrated may be rough where it is negligible.
warn_if_rough <- function(found, log) {
  rough <- found[, 2] > 0.3
  if (!log) {
    rough <- rough & (nrow(found) == 1 | found[, 1] > max(found[, 1], -Inf) - 3)
  }
  if (any(rough)) {
    warn(
      "The density is rough at ",
      count_of(sum(rough), "point"),
      ", and may be further off than its standard error says. Use more draws, ",
      "or a larger `effort`."
    )
  }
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

#' The log marginal density of some columns at each row of `values`, and its
#' standard error, as two columns
#' @noRd
log_marginal <- function(target, columns, values) {
  integral <- prepare_integral(target, columns)
  conditional <- target$conditional(columns)
  if (is.null(integral) && is.null(conditional)) {
    require_mentioned(target)
    refuse(
      "The fit has no density for ",
      enumerate(unique(target$variables[columns])),
      ". Name whole blocks; with `gibbs()`, give `log_joint` too."
    )
  }
  points <- target$locate(columns, values)
  rows <- seq_len(nrow(values))
  integrated <- function(rows) {
    evidence <- require_evidence(target, 0.001)
    found <- if (integral$exact) {
      cbind(integral$evaluate(points, rows, NULL), 0)
    } else {
      importance_density(target, integral, points, rows)
    }
    error <- sqrt(found[, 2]^2 + evidence$se^2)
    cbind(found[, 1] - evidence$logml, ifelse(found[, 1] > -Inf, error, 0))
  }
  if (isTRUE(integral$exact) || !prefers_mixture(target, columns, integral)) {
    return(integrated(rows))
  }
  found <- mixture_density(target, conditional, points, length(rows))
  if (is.null(integral)) found else mend_tails(found, integrated)
}

#' Fade from a mixture to an integral, at points where few draws carry it
#' @param found A matrix from `mixture_density()`.
#' @param integrated A function that gives the like for some of its rows.
#' @noRd
mend_tails <- function(found, integrated) {
  missed <- found[, 1] == -Inf
  share <- replace(pmin(found[, 2] / 0.05 - 1, 1), missed, 1)
  far <- which(share > 0)
  other <- if (length(far) > 0) unless_refused(integrated(far))
  if (!is.matrix(other)) {
    return(found)
  }
  better <- other[, 1] > -Inf & (missed[far] | other[, 2] < 2 * found[far, 2])
  far <- far[better]
  found[far[missed[far]], ] <- 0
  found[far, ] <- (1 - share[far]) * found[far, ] + share[far] * other[better, ]
  found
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
