# The coefficients' prior, and the basis in which they are sampled.
#
# The default is a joint normal, from the family's `scales()`. The basis of
# whitened columns is rotated until the named coefficients depend on its first
# columns only. A triangular root of the default's precision then holds, in its
# remaining rows, exactly the default given the named ones.

#' Resolve the coefficients' prior
#' @param fixed A list from `build_matrix()`.
#' @param priors A list: the user's prior for each coefficient, or `NULL`.
#' @param columns A character vector: their reported names.
#' @param scales A list from the family's `scales()`.
#' @return A list of `recipe`, `labels`, `centre`, `basis` and `prior` (see
#'   src/glmm/coefficient_prior.h), and `used`, each prior in words.
#' @noRd
resolve_coefficients <- function(fixed, priors, columns, scales) {
  named <- which(lengths(priors) > 0)
  lines <- Map(prior_form, priors[named], "line", columns[named])
  field <- function(name) vapply(lines, `[[`, 1, name)
  origin <- scales$origin

  rows <- fixed$basis[named, , drop = FALSE] / field("scale")
  tightest <- order(-row_norms(rows))
  rotation <- leading_rotation(rows[tightest, , drop = FALSE])
  first <- seq_along(named)
  all_rows <- precision_root(crossprod(rotation, scales$root))
  location <- drop(all_rows %*% crossprod(rotation, scales$shift))
  all_rows[first, ] <- rows[tightest, , drop = FALSE] %*% rotation
  all_rows[upper.tri(all_rows)] <- 0
  location[first] <- ((field("location") - origin[named]) / field("scale"))[
    tightest
  ]
  basis <- fixed$basis %*% rotation
  basis[named[tightest], ] <- all_rows[first, ] * field("scale")[tightest]

  start <- rough_mode(all_rows, location, scales$error)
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
      origin + drop(fixed$basis %*% scales$shift),
      row_norms(fixed$basis %*% scales$root)
    )
  )
}

joint_normal <- function(mean, sd) new_prior("joint_normal", list(mean, sd))

#' The lower triangular `r` for which `crossprod(r)` inverts `tcrossprod(root)`
#' @noRd
precision_root <- function(root) {
  if (nrow(root) == 0) {
    return(diag(0))
  }
  t(backsolve(qr.R(qr(t(root), tol = 0)), diag(nrow(root))))
}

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
#' @param error A number: the standard error of a whitened coefficient, whose
#'   estimate is zero.
#' @noRd
rough_mode <- function(rows, location, error) {
  if (length(location) == 0) {
    return(numeric())
  }
  stacked <- qr(rbind(rows, diag(1 / error, length(location))), tol = 0)
  qr.coef(stacked, c(location, 0 * location))
}
