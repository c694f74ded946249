# Priors on a term's whole covariance matrix. The densities are in
# src/glmm/covariance_prior.cpp, and their constants are found here.

#' The prior on a whole term that the user named, or `NULL`
#' @inheritParams resolve_term
#' @noRd
prior_of_whole_term <- function(term, sds, cors) {
  on_matrix <- vapply(sds$priors, \(x) any(x$name == names(matrix_priors)), NA)
  if (!any(on_matrix)) {
    return(NULL)
  }
  prior <- sds$priors[[which(on_matrix)[1]]]
  rank <- min(sds$rank[on_matrix])
  whole <- all(on_matrix) && rank > 1 && (term$alone || rank == 3)
  if (!whole || any(cors$rank <= rank, na.rm = TRUE)) {
    refuse(
      "prior_",
      prior$name,
      "() is for a whole `sd_<group>` that has one correlated term, and no ",
      "other prior on its sds or correlations; `",
      term$group,
      "` is not such a group."
    )
  }
  prior
}

#' Resolve such a prior, as `resolve_term()` does
#' @param group A string.
#' @param units A numeric vector: each sd's value when the sampler's is one.
#' @noRd
matrix_term <- function(prior, group, units) {
  width <- length(units)
  df <- prior$arguments$df
  scale <- prior$arguments$scale
  if (!is.matrix(scale)) {
    scale <- diag(scale, width)
  }
  least_df <- if (prior$name == "inv_wishart") width - 1 else 0
  if (nrow(scale) != width || df <= least_df) {
    refuse(
      paste0("The term for `", group, "` has ", count_of(width, "column")),
      paste0(", so prior_", prior$name, "() needs a ", width, " x ", width),
      paste0(" `scale` and `df` above ", least_df, ".")
    )
  }
  resolved <- matrix_priors[[prior$name]](df, t(chol(scale)) / units, width)
  list(
    basis = resolved$basis * units,
    prior = c(list(kind = prior$name, df = df), resolved$prior),
    used = rep(list(prior), width * (width + 1) / 2)
  )
}

# `root` is the scale matrix's lower root, in the sampler's units.
matrix_priors <- list(
  inv_wishart = function(df, root, width) {
    log_constant <- df *
      (sum(log(diag(root))) - width / 2 * log(2)) -
      log_multi_gamma(df / 2, width)
    list(
      basis = diag(width),
      prior = list(scale_root = root, log_constant = log_constant)
    )
  },
  matrix_f = function(df, root, width) {
    scale <- sum(root^2) / width
    log_constant <- log_multi_gamma(width + (df - 1) / 2, width) -
      log_multi_gamma(width / 2, width) -
      log_multi_gamma((df + width - 1) / 2, width) -
      width^2 / 2 * log(scale)
    list(
      basis = root / sqrt(scale),
      prior = list(scale = scale, log_constant = log_constant)
    )
  }
)

log_multi_gamma <- function(x, width) {
  width * (width - 1) / 4 * log(pi) + sum(lgamma(x - (seq_len(width) - 1) / 2))
}
