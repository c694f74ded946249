# The columns on which a correlated term has its default prior.
#
# A prior on the reported columns would depend on each predictor's origin. One
# on fully orthogonal columns would make each reported sd a sum of several,
# which is never near zero. So a column loses only what a change of origin could
# add.

#' The basis of a term's centred columns, which have a mean square of one
#' @param built A list from `build_matrix()`, with two columns or more.
#' @param frame A model frame.
#' @return An upper triangular matrix.
#' @noRd
centring_basis <- function(built, frame) {
  # Its columns have the lengths and angles of the term's own.
  root <- backsolve(built$basis, diag(ncol(built$x)))
  parents <- centring_parents(built, frame)
  basis <- diag(ncol(root))
  for (j in seq_len(ncol(root))) {
    against <- qr(root[, parents[, j], drop = FALSE], tol = 0)
    size <- sqrt(sum(qr.resid(against, root[, j])^2))
    # Nearly equal columns would need vast sds and a correlation of -1.
    if (root[j, j]^2 < 0.02 * size^2) {
      basis[, j] <- built$basis[, j]
    } else {
      basis[parents[, j], j] <- -qr.coef(against, root[, j])
      basis[, j] <- basis[, j] / size
    }
  }
  basis
}

#' Is column `j` centred against column `k`? Element `[k, j]` says.
#' @inheritParams centring_basis
#' @noRd
centring_parents <- function(built, frame) {
  terms <- built$recipe$terms
  variables <- variables_of(terms)
  columns <- .subset(frame, frame_positions(frame, variables))
  has_origin <- !vapply(columns, is_indicator, NA)
  uses <- cbind(FALSE, attr(terms, "factors") > 0)[, built$assign + 1]
  dim(uses) <- c(length(variables), length(built$assign))
  shifted <- apply(uses & has_origin, 2, simplify = FALSE, function(used) {
    unlist(lapply(variables[used], all.vars))
  })
  cells <- apply(uses & !has_origin, 2, which, simplify = FALSE)
  is_parent <- function(k, j) {
    if (k >= j || length(shifted[[j]]) == 0) {
      return(k < j && built$assign[k] == 0)
    }
    # Without an intercept, the cells' own columns add up to one.
    alike <- identical(cells[[k]], cells[[j]]) || built$assign[1] != 0
    built$assign[k] == 0 || alike && all(shifted[[k]] %in% shifted[[j]])
  }
  all <- seq_along(built$assign)
  vapply(all, function(j) vapply(all, is_parent, NA, j), logical(length(all)))
}

is_indicator <- function(x) {
  is.factor(x) || is.logical(x) || all(unclass(x) == 0 | unclass(x) == 1)
}
