# Every form that `cov` takes becomes a sparse precision: a list of `labels`,
# `size`, and one triangle's entries `i`, `j` and `x`, where repeats add up.
# Levels past the labels, such as a tree's inner nodes, are not reported.

# Relative to a level's variance: what is left of it, given the others.
least_variance <- 1e-8
most_dense_levels <- 10000

#' Related groups
#'
#' The argument `cov` of [gibbs_glmm()] gives the levels of a grouping factor a
#' known covariance `K`, as in an animal model or a phylogenetic regression.
#' Each term of that factor then has covariance `sd^2 K` among its levels; with
#' slopes, it is the Kronecker product of `K` and the term's covariance. Any
#' family will do, beside any other group terms.
#'
#' @section Forms:
#' | element of `cov` | `K` |
#' | --- | --- |
#' | a symmetric matrix with dimnames | that matrix, as given |
#' | `known_precision(Q)` | the inverse of `Q` |
#' | `pedigree_precision(id, dam, sire)` | the additive relationships |
#' | a tree of class `phylo`, from ape | shared branch length, over height |
#'
#' A tree's height is the longest path from its root to a tip. A singular
#' matrix, such as a centred genomic one, has `1e-8` times its mean variance
#' added to its diagonal. An inner branch of at most `1e-8` of the height is
#' collapsed into a polytomy, and a tip's branch is lengthened to that.
#'
#' An inverse, such as the `Ainv` of `MCMCglmm::inverseA()`, goes inside
#' `known_precision()`. A bare matrix that looks like the inverse of a pedigree,
#' a tree or a neighbourhood is refused.
#'
#' @section Levels:
#' Levels are matched by name, and each one in the data must be in `K`. Those
#' without rows are kept, so [ranef()] and [predict()] cover them. No other
#' level can be predicted. To give the same individuals an unrelated effect too,
#' copy the column: `(1 | animal) + (1 | id)`.
#'
#' The default prior of an sd is divided by the sd that `K` itself gives the
#' levels in the data, so the units of `K` do not change the fit. Your own
#' priors are literal.
#'
#' @section Size:
#' Pedigrees, trees and sparse precisions stay sparse, and so does a matrix
#' whose inverse is sparse. The time for a sweep follows the size of the
#' Cholesky factor. That is linear in the tips of a tree, and nearly so in a
#' pedigree with few sires; where thousands of parents mate at random, it grows
#' with the cube of their number. The limits are 10,000 levels for a covariance
#' matrix, and 200 million entries in the factor.
#'
#' @param Q A symmetric, positive definite matrix with the levels as its row or
#'   column names. It may be of any class from the Matrix package.
#' @param id,dam,sire Vectors of labels, of one length and in any order. `NA`,
#'   `0` or `""` is an unknown parent, and so is a usual code that is not in
#'   `id`, such as `"*"`, `"."`, `"NA"`, `"unknown"`, `-9` or `-998`. Any other
#'   parent that is not in `id` is added as a founder, with a message; but one
#'   that is negative, or is both parents of an individual, needs its own row.
#'   Inbreeding is accounted for, selfing included.
#' @param x A value of `known_precision()` or `pedigree_precision()`.
#' @param ... Nothing: an unknown argument is an error.
#' @return An object for `cov`. `as.matrix()` gives its precision, as a dense
#'   matrix.
#' @examples
#' # Forty families of five full siblings
#' birds <- data.frame(id = 1:280, dam = NA, sire = NA)
#' birds$dam[81:280] <- rep(1:40, 5)
#' birds$sire[81:280] <- rep(41:80, 5)
#' related <- with(birds, pedigree_precision(id, dam, sire))
#' related
#'
#' set.seed(1)
#' genes <- backsolve(chol(as.matrix(related)), rnorm(280))
#' birds$size <- 10 + genes + rnorm(280)
#' fit <- gibbs_glmm(size ~ (1 | id), birds[81:280, ],
#'   cov = list(id = related), draws = 3000, seed = 1
#' )
#'
#' # The heritability, and two parents that were never measured
#' variances <- as.matrix(fit)[, c("sd_id__Intercept", "sigma")]^2
#' quantile(variances[, 1] / rowSums(variances), c(0.025, 0.5, 0.975))
#' predict(fit, data.frame(id = c(1, 41)))
#'
#' # Years whose effects are an AR(1) series, with correlation 0.8
#' lake <- data.frame(level = c(LakeHuron), year = 1875:1972)
#' q <- diag(c(1, rep(1 + 0.8^2, 96), 1))
#' q[abs(row(q) - col(q)) == 1] <- -0.8
#' rownames(q) <- lake$year
#' gibbs_glmm(level ~ (1 | year), lake,
#'   cov = list(year = known_precision(q / (1 - 0.8^2))), seed = 1
#' )
#' @export
known_precision <- function(
  Q # nolint: object_name_linter.
) {
  labels <- matrix_labels(Q, "`Q`")
  entries <- matrix_entries(Q)
  check_symmetric(entries, length(labels), "`Q`")
  new_precision(labels, entries$i, entries$j, entries$x)
}

#' @param i,j,x Vectors of entries in both triangles.
#' @noRd
new_precision <- function(labels, i, j, x, size = length(labels)) {
  kept <- i >= j & x != 0
  structure(
    list(labels = labels, size = size, i = i[kept], j = j[kept], x = x[kept]),
    class = "hgibbs_precision"
  )
}

#' @rdname known_precision
#' @export
as.matrix.hgibbs_precision <- function(x, ...) {
  refuse_dots(...)
  require_memory(32 * x$size^2, "The dense matrix", "Keep it sparse")
  dense <- matrix(0, x$size, x$size, dimnames = list(x$labels, x$labels))
  cell <- x$i + (x$j - 1) * x$size
  dense[unique(cell)] <- rowsum(x$x, cell, reorder = FALSE)
  dense + t(dense) - diag(diag(dense), x$size)
}

#' @export
print.hgibbs_precision <- function(x, ...) {
  cat("A known precision among ", count_of(x$size, "level"), ": ", sep = "")
  cat(enumerate(x$labels, "\""), "\n", sep = "")
  invisible(x)
}

#' The names of a matrix's levels, once it is known to be a proper one
#' @param what A string: the matrix, in messages.
#' @noRd
matrix_labels <- function(x, what) {
  numeric <- inherits(x, "Matrix") || (is.matrix(x) && is.numeric(x))
  if (!numeric || nrow(x) != ncol(x)) {
    refuse(what, " must be a square numeric matrix.")
  }
  labels <- rownames(x) %||% colnames(x)
  if (is.null(labels) || anyNA(labels)) {
    refuse(what, " needs the levels as its row or column names.")
  }
  if (!identical(unname(colnames(x) %||% labels), unname(labels))) {
    refuse(what, " must have the same row and column names, in one order.")
  }
  check_distinct(unname(labels), what)
}

check_distinct <- function(labels, what) {
  repeated <- unique(labels[duplicated(labels)])
  if (length(repeated) > 0) {
    refuse(what, " has ", enumerate(repeated, "\""), " more than once.")
  }
  labels
}

#' A list of the `i`, `j` and `x` of a matrix's entries, in both triangles
#' @noRd
matrix_entries <- function(x) {
  if (inherits(x, "sparseMatrix")) {
    general <- methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix")
    return(Matrix::mat2triplet(methods::as(general, "dMatrix")))
  }
  x <- as.matrix(x)
  at <- which(x != 0 | is.na(x), arr.ind = TRUE, useNames = FALSE)
  list(i = at[, 1], j = at[, 2], x = as.double(x[at]))
}

check_symmetric <- function(entries, size, what) {
  if (!all(is.finite(entries$x))) {
    refuse(what, " has missing or infinite entries.")
  }
  cell <- entries$i + entries$j * as.double(size)
  mirrored <- entries$x[match(entries$j + entries$i * as.double(size), cell)]
  gaps <- abs(entries$x - replace(mirrored, is.na(mirrored), 0))
  if (any(gaps > 1e-6 * max(abs(entries$x), 0))) {
    refuse(what, " is not symmetric.")
  }
}

#' The precision of a covariance matrix
#' @param what A string: the matrix, in messages.
#' @noRd
covariance_precision <- function(x, what) {
  labels <- matrix_labels(x, what)
  if (length(labels) > most_dense_levels) {
    refuse(
      what,
      " has ",
      count_of(length(labels), "level"),
      ", and the limit for ",
      "a covariance matrix is ",
      count_of(most_dense_levels),
      ". Give a ",
      "pedigree or a tree instead, or an inverse as known_precision(Q)."
    )
  }
  require_memory(100 * length(labels)^2, what, "Give a sparse precision")
  # Sorted, so that not even rounding depends on the order of the rows.
  sorted <- order(labels, method = "radix")
  x <- unname(as.matrix(x))[sorted, sorted, drop = FALSE]
  if (!all(is.finite(x))) {
    refuse(what, " has missing or infinite entries.")
  }
  if (max(abs(x - t(x))) > 1e-6 * max(abs(x))) {
    refuse(what, " is not symmetric.")
  }
  variance <- mean(diag(x))
  inverse <- invert_covariance(x, least_variance * variance, what)
  if (looks_inverted(x, inverse)) {
    refuse(
      what,
      " looks like the inverse of a covariance, such as MCMCglmm's `Ainv`. ",
      "Give an inverse as known_precision(Q). If it is a covariance after ",
      "all, give known_precision(solve(K))."
    )
  }
  # What a pedigree's matrix leaves in place of zeros is rounding error.
  at <- which(abs(inverse) > 1e-11 / variance, arr.ind = TRUE, useNames = FALSE)
  new_precision(labels[sorted], at[, 1], at[, 2], inverse[at])
}

#' Whether a matrix is more likely a precision than a covariance
#'
#' Relatives and neighbours have no negative covariances, though their precision
#' has negative entries. Their variances start or end at one, or else their
#' precision is mostly zeros where their covariance is not.
#' @noRd
looks_inverted <- function(x, inverse) {
  lowest <- function(m) min(m) / mean(diag(m))
  if (lowest(x) > -1e-6 || lowest(inverse) < 1e-3 * lowest(x)) {
    return(FALSE)
  }
  is_one <- function(v) abs(v - 1) < 1e-4
  # With one variance, it is as likely to be that of a moving average.
  if (all(is_one(diag(x) / x[1]))) {
    return(all(is_one(diag(inverse))) && !is_one(x[1]))
  }
  any(is_one(range(diag(inverse)))) ||
    (mean(x == 0) > 0.5 && any(x == 0 & inverse > 1e-6 * min(diag(inverse))))
}

invert_covariance <- function(x, least, what) {
  inverse <- symmetric_inverse(x)
  if (!is.null(inverse) && max(diag(inverse)) < 1 / least) {
    return(inverse)
  }
  # Rounding a singular matrix's entries leaves eigenvalues just below zero.
  spectrum <- range(symmetric_eigenvalues(x))
  if (least <= 0 || spectrum[1] < -1e-6 * spectrum[2]) {
    refuse(
      what,
      " is not a covariance matrix: its least eigenvalue is ",
      signif(spectrum[1], 3),
      ". If it holds distances, turn them into ",
      "covariances; if it was rounded, use more digits."
    )
  }
  symmetric_inverse(x + diag(least - min(spectrum[1], 0), nrow(x)))
}

#' The precision of levels that are each a multiple of the sum of their parents,
#' plus independent noise
#' @param parents An integer matrix with a row for each level; zero is none.
#' @param share A number: that multiple.
#' @param variances A numeric vector: each level's noise.
#' @noRd
inherited_precision <- function(labels, parents, share, variances) {
  members <- cbind(seq_along(variances), parents)
  weights <- c(1, rep(-share, ncol(parents)))
  a <- rep(seq_along(weights), length(weights))
  b <- rep(seq_along(weights), each = length(weights))
  x <- outer(1 / pmax(variances, least_variance), weights[a] * weights[b])
  i <- members[, a]
  j <- members[, b]
  new_precision(labels, i, j, x * (i > 0 & j > 0), length(variances))
}
