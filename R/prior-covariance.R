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
    return(centred_term(term$centring, sds, cors, scales))
  }
  # A literal prior has its own geometry, which a rotation would hide.
  units <- scales$unit / term$column_rms
  whole <- prior_of_whole_term(term, sds, cors)
  if (!is.null(whole)) {
    return(matrix_term(whole, term$group, units))
  }
  default_scales <- scales$group_spread * row_norms(term$whitening)
  c(
    list(basis = diag(units, width)),
    separate_term(sds, cors, units, default_scales)
  )
}

#' The default for a correlated term: half-t sds and LKJ on its centred columns
#' @param centring A matrix from `centring_basis()`.
#' @inheritParams resolve_term
#' @noRd
centred_term <- function(centring, sds, cors, scales) {
  sizes <- diag(centring)
  resolved <- separate_term(
    sds,
    cors,
    scales$unit * sizes,
    scales$group_spread * sizes
  )
  # An sd is that of its centred column unless others were centred against it.
  moved <- rowSums(centring != 0) > 1
  for (i in which(c(moved, rep(any(moved), length(cors$name))))) {
    resolved$used[[i]]$name <- paste0("centred_", resolved$used[[i]]$name)
  }
  c(list(basis = centring * scales$unit), resolved)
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
