# The quantiles of each column's prior, from the numbers that the sampler reads.
#
# Each piece of the prior is drawn as its own evenly spaced quantiles, in a
# random order. A column that is one piece then has no Monte Carlo error.

prior_draw_count <- 10001

#' A matrix with a row for each column of a model, and a column for each of `p`
#' @param p A numeric vector of probabilities.
#' @noRd
prior_quantiles <- function(model, p) {
  table <- model$table
  found <- matrix(NA_real_, length(table$name), length(p))
  summarise <- function(draws) {
    t(apply(draws, 1, stats::quantile, p, names = FALSE, type = 5))
  }
  b <- coefficient_margins(model$coefficients)
  if (is.null(model$anchor)) {
    found[is_coefficient(table), ] <- summarise(b)
    own <- lapply(model$family_parameters, scalar_draws)
    found[is_family_column(table), ] <- summarise(draw_rows(own))
  } else {
    found[is_coefficient(table), ] <- rbind(
      if (model$anchor$literal) {
        ordered_quantiles(threshold_lines(model), p)
      } else {
        summarise(threshold_draws(model, -b[1, ]))
      },
      if (nrow(b) > 1) summarise(b[-1, , drop = FALSE])
    )
  }
  for (i in seq_along(model$terms)) {
    columns <- c(term_columns(table, i, "sd"), term_columns(table, i, "cor"))
    found[columns, ] <- summarise(term_draws(model$terms[[i]]))
  }
  found
}

even_probabilities <- function() {
  sample((seq_len(prior_draw_count) - 0.5) / prior_draw_count)
}

draw_rows <- function(draws) {
  matrix(as.double(unlist(draws)), ncol = prior_draw_count, byrow = TRUE)
}

#' Draws of a list from `scalar_prior()` or `family_prior()`, in the user's
#' units
#' @noRd
scalar_draws <- function(prior) {
  above <- as.double(identical(prior$range, "above_one"))
  shape_quantiles[[prior$shape]](prior$parameters, above, even_probabilities())
}

# For each shape of `shape_constants`, the value that has a share `u` of what is
# above `x` above it.
shape_quantiles <- list(
  normal = function(p, x, u) {
    kept <- stats::pnorm((p[1] - x) / p[2], log.p = TRUE)
    p[1] - p[2] * stats::qnorm(kept + log(u), log.p = TRUE)
  },
  student_t = function(p, x, u) {
    kept <- stats::pt((p[2] - x) / p[3], p[1], log.p = TRUE)
    p[2] - p[3] * stats::qt(kept + log(u), p[1], log.p = TRUE)
  },
  gamma = function(p, x, u) {
    kept <- stats::pgamma(x, p[1], p[2], lower.tail = FALSE, log.p = TRUE)
    stats::qgamma(kept + log(u), p[1], p[2], lower.tail = FALSE, log.p = TRUE)
  },
  inv_gamma = function(p, x, u) {
    kept <- stats::pgamma(p[2] / x, p[1], log.p = TRUE)
    p[2] / stats::qgamma(kept + log(u), p[1], log.p = TRUE)
  },
  root_inv_gamma = function(p, x, u) sqrt(shape_quantiles$inv_gamma(p, x^2, u)),
  beta = function(p, x, u) stats::qbeta(u, p[1], p[2])
)

#' Draws of each coefficient's margin, a row for each
#' @param b A list from `resolve_coefficients()`.
#' @noRd
coefficient_margins <- function(b) {
  if (length(b$centre) == 0) {
    return(draw_rows(list()))
  }
  loadings <- t(backsolve(t(b$prior$rows), t(b$basis)))
  heavy <- is.finite(b$prior$df)
  students <- lapply(b$prior$df[heavy], \(x) stats::qt(even_probabilities(), x))
  normal_sd <- row_norms(loadings[, !heavy, drop = FALSE])
  drop(b$centre + loadings %*% b$prior$location) +
    outer(normal_sd, stats::qnorm(even_probabilities())) +
    loadings[, heavy, drop = FALSE] %*% draw_rows(students)
}

#' Draws of the thresholds, given draws of the anchor
#' @noRd
threshold_draws <- function(model, anchors) {
  span <- model$anchor$span
  gaps <- draw_rows(lapply(model$family_parameters, function(gap) {
    if (is.null(span)) {
      scalar_draws(gap)
    } else {
      stats::rgamma(prior_draw_count, gap$parameters[1])
    }
  }))
  if (!is.null(span)) {
    gaps <- t(t(gaps) / colSums(gaps) * scalar_draws(span))
  }
  ends <- outer(0:nrow(gaps), seq_len(nrow(gaps)), ">=") %*% gaps
  t(t(ends) - ends[model$anchor$threshold, ] + anchors)
}

threshold_lines <- function(model) {
  lapply(model$priors$used[model$table$class == "Intercept"], `[[`, "line")
}

#' Draws of a term's sds and then its correlations, a row for each
#' @noRd
term_draws <- function(term) {
  if (term$prior$kind == "rebased") {
    term <- list(basis = term$prior$basis, prior = term$prior$stated)
  }
  width <- nrow(term$basis)
  # Both products act on all draws at once.
  left <- function(x) array(term$basis %*% matrix(x, width), dim(x))
  sampled <- covariance_draws[[term$prior$kind]](term$prior, width)
  reported <- matrix(left(aperm(left(sampled), c(2, 1, 3))), width^2)
  sds <- sqrt(reported[diag(width) == 1, , drop = FALSE])
  cors <- reported / pairwise_products(sds)
  rbind(sds, cors[upper.tri(diag(width)), , drop = FALSE])
}

pairwise_products <- function(x) {
  all <- seq_len(nrow(x))
  x[rep(all, nrow(x)), , drop = FALSE] * x[rep(all, each = nrow(x)), ]
}

# Each gives an array of covariance matrices, in the sampler's basis.
covariance_draws <- list(
  separate = function(prior, width) {
    # The correlations of a Wishart matrix are LKJ.
    wishart <- wishart_draws(2 * prior$lkj + width - 1, width)
    own <- sqrt(matrix(wishart, width^2)[diag(width) == 1, , drop = FALSE])
    sds <- draw_rows(lapply(prior$sds, function(x) scalar_draws(x) / x$unit))
    wishart * c(pairwise_products(sds / own))
  },
  inv_wishart = function(prior, width) {
    from_inverse_roots(prior$df, width, function(r) prior$scale_root %*% r)
  },
  matrix_f = function(prior, width) {
    from_inverse_roots(prior$df + width - 1, width, function(r) {
      sqrt(prior$scale) * r %*% matrix(stats::rnorm(width^2), width)
    })
  }
)

#' Upper roots of standard Wishart matrices, by Bartlett's decomposition
#'
#' `rWishart()` refuses a `df` between `width - 1` and `width`.
#' @noRd
wishart_roots <- function(df, width) {
  roots <- array(0, c(width, width, prior_draw_count))
  above <- upper.tri(diag(width))
  roots[above] <- stats::rnorm(sum(above) * prior_draw_count)
  squares <- stats::rchisq(width * prior_draw_count, df - seq_len(width) + 1)
  roots[diag(width) == 1] <- sqrt(pmax(squares, 1e-100))
  roots
}

wishart_draws <- function(df, width) {
  roots <- wishart_roots(df, width)
  array(if (width == 1) roots^2 else apply(roots, 3, crossprod), dim(roots))
}

#' Draws of `tcrossprod(transform(r))`, where `tcrossprod(r)` is inverse Wishart
#' @noRd
from_inverse_roots <- function(df, width, transform) {
  roots <- wishart_roots(df, width)
  draw <- function(root) tcrossprod(transform(backsolve(root, diag(width))))
  array(apply(roots, 3, draw), dim(roots))
}
