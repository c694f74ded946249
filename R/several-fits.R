# Reads the arguments of other packages' generics that compare several fits.

#' Tell the fits among a method's arguments from its options
#' @param .code The call `list(x, ...)`, as the user wrote it.
#' @param .names A character vector of the fits' names, or `NULL`.
#' @return A list of `fits` and `options`.
#' @noRd
fits_and_options <- function(.code, .names, ...) {
  arguments <- list(...)
  unnamed <- !nzchar(names(arguments) %||% "")
  is_fit <- unnamed | vapply(arguments, inherits, NA, "hgibbs_fit")
  lapply(arguments[is_fit], fit_record)
  names <- name_fits(as.list(.code)[-1][is_fit], .names)
  list(
    fits = stats::setNames(arguments[is_fit], names),
    options = arguments[!is_fit]
  )
}

#' The names of fits: those that are `given`, or else as in the user's `code`
#' @noRd
name_fits <- function(code, given) {
  if (is.null(given)) {
    # loo_compare() numbers a model that has no name.
    if (length(code) > 1 || is.symbol(code[[1]])) model_labels(code)
  } else if (is.character(given) && length(unique(given)) == length(code)) {
    given
  } else {
    refuse("`model_names` must have a different string for each fit.")
  }
}

require_several <- function(fits) {
  if (length(fits) < 2) {
    refuse("Give two or more fits to compare.")
  }
}
