# Counts, with a log link.

#' @inheritParams link_family
#' @noRd
count_family <- function(...) {
  link_family(
    "log",
    count_response,
    count_centre,
    poisson_rough_fit,
    ...,
    traits = "discrete"
  )
}

zi_parameter <- function() family_parameter(prior_beta(1, 1), "probability")

count_response <- function(frame) {
  y <- check_counts(numeric_column(frame, 1), frame, 1)
  c(list(y = y), repeated_rows(frame))
}

count_centre <- function(response, offset, link) {
  counts <- response$counts
  # Half an event keeps a response of zeros finite.
  half <- 0.5 / sum(counts %||% length(response$y))
  log_mean_ratio(counted_mean(response$y, counts) + half, offset, counts)
}
