# A group term's prior, and the basis in which it is sampled. The densities are
# in src/glmm/covariance_prior.cpp, and their constants are found here.

#' Resolve a group term's prior
#' @param term A term from `group_terms()`.
#' @param sds,cors Lists of `priors`, `rank` and `name`, for the term's columns.
#' @param scales A list from the family's `scales()`.
#' @return A list of `basis` (reported effects are it times the sampler's),
#'   `prior`, and `used`, the prior of each sd and then of each correlation.
#' @noRd
resolve_term <- function(term, sds, cors, scales) {
  width <- length(term$labels)
  if (width > 1 && all(is.na(c(sds$rank, cors$rank)))) {
    return(matrix_f_term(term$whitening, scales))
  }
  # A literal prior has its own geometry, which a rotation would hide.
  units <- scales$unit / term$column_rms
  is_wishart <- vapply(
    sds$priors,
    function(x) identical(x$name, "inv_wishart"),
    NA
  )
  resolved <- if (any(is_wishart)) {
    inv_wishart_term(term, sds, cors, is_wishart, units)
  } else {
    separate_term(
      sds,
      cors,
      units,
      scales$group_spread * row_norms(term$whitening)
    )
  }
  c(list(basis = diag(units, width)), resolved)
}

log_multi_gamma <- function(x, width) {
  width * (width - 1) / 4 * log(pi) + sum(lgamma(x - (seq_len(width) - 1) / 2))
}

# The scale is such that the whole term's variance is about group_spread^2,
# however many columns it has.
matrix_f_term <- function(whitening, scales, df = 3) {
  width <- nrow(whitening)
  scale <- df * (scales$group_spread / scales$unit / width)^2
  log_constant <- log_multi_gamma(width + (df - 1) / 2, width) -
    log_multi_gamma(width / 2, width) -
    log_multi_gamma((df + width - 1) / 2, width) -
    width^2 / 2 * log(scale)
  used <- new_prior("matrix_f", list(width, df, scale * scales$unit^2))
  list(
    basis = whitening * scales$unit,
    prior = list(
      kind = "matrix_f",
      df = df,
      scale = scale,
      log_constant = log_constant
    ),
    used = rep(list(used), width * (width + 1) / 2)
  )
}

separate_term <- function(sds, cors, units, default_scales) {
  used <- Map(
    function(prior, scale) {
      prior %||% default_sd_prior(scale)
    },
    sds$priors,
    default_scales
  )
  lkj <- lkj_of_term(cors)
  eta <- lkj$arguments$eta
  # Partial correlations of each order are independent symmetric betas.
  count <- seq_len(length(units) - 1)
  shapes <- eta + (count - 1) / 2
  list(
    prior = list(
      kind = "separate",
      sds = Map(scalar_prior, used, sds$name, units),
      lkj = eta,
      log_constant = -sum(
        count * ((2 * shapes - 1) * log(2) + lbeta(shapes, shapes))
      )
    ),
    used = c(used, rep(list(lkj), length(cors$name)))
  )
}

lkj_of_term <- function(cors) {
  if (length(cors$name) > 1 && 1 %in% cors$rank) {
    refuse(
      "`",
      cors$name[match(1, cors$rank)],
      "` is one of several correlations ",
      "in its term, which share one prior; name `cor_<group>` instead."
    )
  }
  prior <- c(cors$priors, list(NULL))[[1]] %||% prior_lkj(1)
  if (prior$name != "lkj") {
    refuse_prior(prior, cors$name[1])
  }
  prior
}

inv_wishart_term <- function(term, sds, cors, is_wishart, units) {
  prior <- sds$priors[[which(is_wishart)[1]]]
  rank <- min(sds$rank[is_wishart])
  whole <- all(is_wishart) && rank > 1 && (term$alone || rank == 3)
  if (!whole || any(cors$rank <= rank, na.rm = TRUE)) {
    refuse(
      "prior_inv_wishart() is for a whole `sd_<group>` that has one ",
      "correlated term, and no other prior on its sds or correlations; `",
      term$group,
      "` is not such a group."
    )
  }
  width <- length(units)
  df <- prior$arguments$df
  scale <- prior$arguments$scale
  if (!is.matrix(scale)) {
    scale <- diag(scale, width)
  }
  if (nrow(scale) != width || df <= width - 1) {
    refuse(
      "The term for `",
      term$group,
      "` has ",
      count_of(width, "column"),
      ", so ",
      "prior_inv_wishart() needs a ",
      width,
      " x ",
      width,
      " `scale` and `df` ",
      "above ",
      width - 1,
      "."
    )
  }
  root <- t(chol(scale)) / units
  list(
    prior = list(
      kind = "inv_wishart",
      df = df,
      scale_root = root,
      log_constant = df *
        sum(log(diag(root))) -
        df * width / 2 * log(2) -
        log_multi_gamma(df / 2, width)
    ),
    used = rep(list(prior), width * (width + 1) / 2)
  )
}
