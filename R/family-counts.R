# Responses with a log link: counts, and positive numbers.

count_family <- function(own = character()) {
  response <- function(frame) {
    y <- check_counts(numeric_column(frame, 1), frame, 1)
    c(list(y = y), repeated_rows(frame))
  }
  centre <- function(response, offset, link) {
    # Half an event keeps a response of zeros finite.
    half <- 0.5 / sum(response$counts %||% length(response$y))
    log_mean_ratio(response$y + half, offset, response$counts)
  }
  link_family("log", response, centre, own)
}

gamma_family <- function() {
  response <- function(frame) {
    list(
      y = positive_column(frame, 1),
      weights = positive_column(frame, "(weights)")
    )
  }
  centre <- function(response, offset, link) {
    log_mean_ratio(response$y, offset, NULL)
  }
  link_family("log", response, centre, "shape")
}

log_mean_ratio <- function(y, offset, counts) {
  top <- max(offset)
  log(counted_mean(y, counts) / counted_mean(exp(offset - top), counts)) - top
}

#' Refuse what is not a count, and round away any error of arithmetic
#' @param x A numeric vector or matrix, from `column` of `frame`.
#' @noRd
check_counts <- function(x, frame, column) {
  whole <- round(x)
  refuse_rows(whole < 0, frame, column, "is a negative count")
  refuse_rows(whole > 1e12, frame, column, "is past the limit of 1e12")
  fractional <- abs(x - whole) > 1e-7 + 1e-14 * whole
  refuse_rows(fractional, frame, column, "is not a whole number")
  whole
}
