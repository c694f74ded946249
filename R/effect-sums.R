# The sums of coefficients and group effects that coef() gives.

#' Which coefficient multiplies the same column as each group effect
#'
#' Labels cannot tell: `a:b` is `b:a`, and `f1` may be a contrast in one term
#' and an indicator in another.
#' @return A list with an integer vector for each grouping factor: a position in
#'   `fixef()` for each of its columns, or `NA`.
#' @noRd
shared_columns <- function(model) {
  frame <- model$frame
  linear <- linear_coefficients(model)
  owner <- unlist(lapply(model$terms, \(x) rep(x$factor, length(x$labels))))
  same <- matrix(TRUE, length(linear), length(owner))
  for (rows in row_chunks(nrow(frame), length(linear) + length(owner))) {
    chunk <- fill_frame(frame, lapply(frame, rows_of, rows), seq_along(rows))
    x <- predictor_matrix(model, chunk)
    z <- lapply(model$terms, function(term) rebuild_matrix(term$recipe, chunk))
    z <- do.call(cbind, z)
    for (j in seq_along(owner)) {
      gaps <- abs(x[, same[, j], drop = FALSE] - z[, j])
      same[same[, j], j] <- colSums(gaps > 1e-14 * abs(z[, j])) == 0
    }
  }
  split(linear[apply(same, 2, match, x = TRUE)], owner)
}

#' @param effects A draws x levels x columns array.
#' @param fixed A draws x coefficients matrix.
#' @param partners An element of `shared_columns()`.
#' @return Such an array, with the coefficients' columns and then the rest.
#' @noRd
add_coefficients <- function(effects, fixed, partners) {
  alone <- is.na(partners)
  labels <- make.unique(c(colnames(fixed), dimnames(effects)[[3]][alone]))
  width <- length(labels) + 3 * length(partners)
  bytes <- 8 * nrow(fixed) * ncol(effects) * width
  require_memory(bytes, "Those draws", "Use `fixef()` and `ranef()`")
  padded <- cbind(unname(fixed), matrix(0, nrow(fixed), sum(alone)))
  sums <- padded[, rep(seq_along(labels), each = ncol(effects)), drop = FALSE]
  dim(sums) <- c(dim(effects)[1:2], length(labels))
  dimnames(sums) <- c(dimnames(effects)[1:2], list(labels))
  places <- replace(partners, alone, ncol(fixed) + seq_len(sum(alone)))
  for (j in seq_along(places)) {
    sums[, , places[j]] <- sums[, , places[j]] + effects[, , j]
  }
  sums
}

#' The same for a data frame of mean effects, and a vector of coefficients
#' @noRd
add_mean_coefficients <- function(effects, fixed, partners) {
  labels <- c(list(NULL), dimnames(effects))
  one_draw <- array(as.matrix(effects), c(1, dim(effects)), labels)
  sums <- add_coefficients(one_draw, t(fixed), partners)
  as.data.frame(array(sums, dim(sums)[-1], dimnames(sums)[-1]))
}
