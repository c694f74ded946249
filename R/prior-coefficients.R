# The coefficients' prior, and the basis in which they are sampled.
#
# The default is a spherical normal on whitened columns, which no change of
# units or coding alters. The basis is rotated until the named coefficients
# depend on its first columns only. The default on the remaining columns is then
# exactly the default given the named ones, and the prior is triangular.

#' Resolve the coefficients' prior
#' @param fixed A list from `build_matrix()`.
#' @param priors A list: the user's prior for each coefficient, or `NULL`.
#' @param columns A character vector: their reported names.
#' @param scales A list from the family's `scales()`.
#' @return A list of `recipe`, `labels`, `centre`, `basis` and `prior` (see
#'   src/glmm/coefficient_prior.h), and `used`, each prior in words.
#' @noRd
resolve_coefficients <- function(fixed, priors, columns, scales) {
  default_sd <- 5 * scales$spread
  named <- which(lengths(priors) > 0)
  lines <- Map(prior_form, priors[named], "line", columns[named])
  field <- function(name) vapply(lines, `[[`, 1, name)
  origin <- scales$origin

  rows <- fixed$basis[named, , drop = FALSE] / field("scale")
  tightest <- order(-row_norms(rows))
  rotation <- leading_rotation(rows[tightest, , drop = FALSE])
  first <- seq_along(named)
  all_rows <- diag(1 / default_sd, length(columns))
  all_rows[first, ] <- rows[tightest, , drop = FALSE] %*% rotation
  all_rows[upper.tri(all_rows)] <- 0
  location <- numeric(length(columns))
  location[first] <- ((field("location") - origin[named]) / field("scale"))[
    tightest
  ]
  basis <- fixed$basis %*% rotation
  basis[named[tightest], ] <- all_rows[first, ] * field("scale")[tightest]

  start <- rough_mode(
    all_rows,
    location,
    crossprod(rotation, scales$fit),
    scales
  )
  list(
    recipe = fixed$recipe,
    labels = colnames(fixed$x),
    centre = origin + drop(basis %*% start),
    basis = basis * scales$unit,
    prior = list(
      rows = all_rows * scales$unit,
      location = location - drop(all_rows %*% start),
      df = replace(rep(Inf, length(columns)), first, field("df")[tightest])
    ),
    used = Map(
      function(prior, mean, sd) prior %||% joint_normal(mean, sd),
      priors,
      origin,
      default_sd * row_norms(fixed$basis)
    )
  )
}

joint_normal <- function(mean, sd) new_prior("joint_normal", list(mean, sd))

#' A rotation that makes `rows %*% rotation` lower triangular
#' @noRd
leading_rotation <- function(rows) {
  if (nrow(rows) == 0) {
    return(diag(ncol(rows)))
  }
  qr.Q(qr(t(rows), tol = 0), complete = TRUE)
}

#' The posterior mode without group terms. The sampler works about this point,
#' so that neither the data's sums of squares nor a tight prior's are large.
#' @param rows,location The prior, as in `resolve_coefficients()`.
#' @param fit A numeric vector: the least-squares estimate.
#' @noRd
rough_mode <- function(rows, location, fit, scales) {
  if (length(fit) == 0) {
    return(numeric())
  }
  root <- 1 / scales$error
  stacked <- qr(rbind(rows, diag(root, length(fit))), tol = 0)
  qr.coef(stacked, c(location, root * fit))
}
