# emmeans and marginaleffects keep some of a user's arguments from the methods
# that they call, though the right answer depends on them, and mix others with
# their own.

#' The frame numbers of a package's function, where it is running
#' @param package,name Strings.
#' @return An integer vector, the innermost call first.
#' @noRd
running_calls <- function(package, name) {
  if (!isNamespaceLoaded(package)) {
    return(integer())
  }
  wanted <- getExportedValue(package, name)
  rev(Filter(\(i) identical(sys.function(i), wanted), seq_len(sys.nframe())))
}

#' An argument that was given to such a call; `NULL` if none was
#' @param argument A string.
#' @noRd
running_argument <- function(package, name, argument) {
  for (i in running_calls(package, name)) {
    caller <- sys.frame(sys.parents()[i])
    call <- match.call(sys.function(i), sys.call(i), envir = caller)
    if (argument %in% names(call) && !is_missing_in(sys.frame(i), argument)) {
      return(sys.frame(i)[[argument]])
    }
  }
  NULL
}

is_missing_in <- function(frame, name) {
  eval(call("missing", as.name(name)), frame)
}

#' Those of a package's arguments that `prediction_request()` honours or refuses
#' @param arguments A list, which holds the package's own arguments too.
#' @param theirs Strings: names to which the package gives its own meaning.
#' @noRd
prediction_arguments <- function(arguments, theirs) {
  known <- c(
    names(formals(prediction_request)),
    names(foreign_arguments),
    c("include_random", "random.only", "incl_autocor", "rescale", "zitype"),
    c("nsamples", "subset", "point_estimate", "ndraws_point_estimate")
  )
  arguments[names(arguments) %in% setdiff(known, theirs)]
}
