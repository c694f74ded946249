# Model matrices, and the bases that make their columns orthonormal.

most_coefficients <- 1000
most_group_columns <- 50

#' Build a model matrix for the first time, and drop its aliased columns
#' @param terms A terms object without a response.
#' @param frame A model frame.
#' @param most A whole number: the limit on its columns.
#' @param what A string that names the matrix in messages.
#' @param jointly `FALSE` if each column has a variance of its own, so that only
#'   a column of zeros is redundant.
#' @return A list of `x`, `basis` (see `whiten()`), `recipe`, which
#'   `rebuild_matrix()` takes, and `assign`, the number of each column's term.
#' @noRd
build_matrix <- function(terms, frame, most, what, jointly = TRUE) {
  refuse_too_wide(terms, frame, most, what)
  x <- model_matrix(terms, frame)
  whitened <- if (jointly) whiten(x) else list(kept = which(rms(x) > 0))
  dropped <- colnames(x)[setdiff(seq_len(ncol(x)), whitened$kept)]
  if (length(dropped) > 0) {
    inform(
      "Dropped ",
      enumerate(dropped),
      " from ",
      what,
      ": aliased with other ",
      "columns, or all zero."
    )
  }
  recipe <- list(
    terms = terms,
    contrasts = attr(x, "contrasts"),
    kept = whitened$kept
  )
  list(
    x = keep_columns(x, recipe$kept),
    basis = whitened$basis,
    recipe = recipe,
    assign = attr(x, "assign")[recipe$kept]
  )
}

rebuild_matrix <- function(recipe, frame) {
  keep_columns(model_matrix(recipe$terms, frame, recipe$contrasts), recipe$kept)
}

keep_columns <- function(x, kept) {
  if (length(kept) == ncol(x)) x else x[, kept, drop = FALSE]
}

is_constant <- function(terms) length(attr(terms, "factors")) == 0

model_matrix <- function(terms, frame, contrasts = NULL) {
  if (is_constant(terms)) {
    names <- rep("(Intercept)", attr(terms, "intercept"))
    return(matrix(1, nrow(frame), length(names), dimnames = list(NULL, names)))
  }
  x <- refuse_on_error(
    stats::model.matrix(terms, frame, contrasts),
    "Cannot build the model's columns: "
  )
  set_dimnames(x, list(NULL, colnames(x))) # R would copy the matrix
  x
}

# Counted before the matrix is built, which could use up the memory.
refuse_too_wide <- function(terms, frame, most, what) {
  uses <- attr(terms, "factors")
  if (length(uses) == 0) {
    return()
  }
  columns <- .subset(frame, frame_positions(frame, variables_of(terms)))
  is_factor <- vapply(columns, function(x) is.factor(x) || is.logical(x), NA)
  sizes <- ifelse(
    is_factor,
    pmax(vapply(columns, nlevels, 1), 2),
    vapply(columns, NCOL, 1)
  )
  widths <- apply((sizes - (is_factor & uses == 1))^(uses > 0), 2, prod)
  # Without an intercept, the first factor has a column for every level.
  total <- sum(widths) + (attr(terms, "intercept") || any(is_factor))
  if (total > most) {
    widest <- which.max(widths)
    refuse(
      "There would be ",
      count_of(total),
      " columns in ",
      what,
      if (widths[widest] > total / 2) {
        paste0(", most from `", names(widest), "`")
      },
      ", and the limit is ",
      count_of(most),
      if (any(sizes[is_factor] > most / 10)) {
        ". Fit a factor with many levels as a group, (1 | g)."
      } else {
        ". Use fewer predictors."
      }
    )
  }
  require_memory(
    16 * nrow(frame) * total,
    paste("The", count_of(total, "column"), "in", what),
    smaller_model
  )
}

#' Make a matrix's columns orthogonal, with a mean square of one
#' @param x A model matrix.
#' @return A list of `kept`, the columns that are not aliased, and `basis`, such
#'   that `x[, kept] %*% basis` is white.
#' @noRd
whiten <- function(x) {
  # Centring first keeps a time stamp from passing for a copy of the intercept.
  has_intercept <- identical(colnames(x)[1], "(Intercept)")
  if (has_intercept && ncol(x) == 1) {
    return(list(kept = 1, basis = diag(1)))
  }
  means <- colMeans(x) * has_intercept * (seq_len(ncol(x)) > 1)
  # The triangle has the lengths and angles of the centred columns.
  triangle <- centred_root(x, means, NULL)
  rounding <- row_norms(t(triangle)) / sqrt(nrow(x)) < 1e-14 * abs(means)
  triangle[, rounding] <- 0
  decomposition <- qr(triangle, tol = 1e-10)
  rank <- seq_len(decomposition$rank)
  kept <- decomposition$pivot[rank]
  if (length(kept) == 0) {
    return(list(kept = kept, basis = diag(0)))
  }
  root <- qr.R(decomposition)[rank, rank, drop = FALSE]
  root <- root * sign(diag(root)) / sqrt(nrow(x))
  root[1, ] <- root[1, ] + root[1, 1] * means[kept]
  list(kept = kept, basis = backsolve(root, diag(length(kept))))
}

#' `x %*% basis`, for a model matrix
#' @noRd
in_basis <- function(x, basis) {
  collect_garbage(x)
  tall_product(x, basis)
}

#' Whiten over observations and not rows
#' @param built A list from `build_matrix()`.
#' @param counts A numeric vector, or `NULL` if each row is one observation.
#' @noRd
count_rows <- function(built, counts) {
  if (is.null(counts) || length(built$basis) == 0) {
    return(built)
  }
  white <- in_basis(built$x, built$basis)
  built$basis <- built$basis %*% rewhiten(white, counts / sum(counts))
  built
}

#' The triangular `b` that makes `white %*% b` orthonormal under some weights
#' @param white A matrix whose columns are white without them.
#' @param weights A numeric vector, whose sum is about one.
#' @noRd
rewhiten <- function(white, weights) {
  identity <- diag(ncol(white))
  if (length(identity) == 0) {
    return(identity)
  }
  root <- centred_root(white, numeric(ncol(white)), weights)
  # The ridge lets weights of any range through.
  root <- qr.R(qr(rbind(root, 1e-7 * identity), tol = 0))
  backsolve(root * sign(diag(root)), identity)
}

#' The coefficients that fit a column of ones; zeros if none do
#' @inheritParams count_rows
#' @noRd
constant_coefficients <- function(built, counts = NULL) {
  x <- built$x
  intercept <- seq_len(ncol(x)) %in% match("(Intercept)", colnames(x))
  if (any(intercept)) {
    return(as.double(intercept))
  }
  means <- if (is.null(counts)) colMeans(x) else counted_mean(x, counts)
  projection <- crossprod(built$basis, means)
  drop(built$basis %*% projection) * (sum(projection^2) > 1 - 1e-8)
}

#' The root mean square of a vector, or of each column of a matrix
#' @param weights A numeric vector, or `NULL`.
#' @noRd
rms <- function(x, weights = NULL) {
  squares <- if (is.null(weights)) {
    diag(crossprod(x)) / NROW(x)
  } else {
    counted_mean(x^2, weights)
  }
  unname(sqrt(squares))
}

row_norms <- function(x) sqrt(rowSums(x^2))
