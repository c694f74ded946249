# How the package refuses, warns and informs. The pieces of a message are
# pasted, never used as a format, so that users' text stays text.

refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "hgibbs_error"))
}

warn <- function(..., class = NULL) {
  warning(warningCondition(paste0(...), class = c(class, "hgibbs_warning")))
}

inform <- function(...) {
  message(paste0(...), domain = NA)
}

#' Turn any error in `code` into a refusal
#' @param code An expression, evaluated lazily.
#' @param context A string to put before the error's own message.
#' @noRd
refuse_on_error <- function(code, context = "") {
  withCallingHandlers(code, error = function(e) {
    if (!inherits(e, "hgibbs_error")) refuse(context, conditionMessage(e))
  })
}

#' List some values in a message
#' @param x A vector.
#' @param quote A string to put around each value.
#' @param most The number of values to show.
#' @noRd
enumerate <- function(x, quote = "`", most = 5) {
  shown <- paste0(quote, utils::head(x, most), quote, collapse = ", ")
  left <- length(x) - most
  if (left > 0) paste0(shown, " and ", count_of(left), " more") else shown
}

#' A count as text, with a regular noun after it
#' @param n A whole number.
#' @param noun A string in the singular, or `NULL`.
#' @noRd
count_of <- function(n, noun = NULL) {
  number <- format(n, big.mark = ",", decimal.mark = ".", scientific = FALSE)
  if (is.null(noun)) number else paste0(number, " ", noun, if (n != 1) "s")
}
