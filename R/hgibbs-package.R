#' @keywords internal
#' @useDynLib hgibbs, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
