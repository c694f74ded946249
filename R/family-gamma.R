# Positive numbers, with a log link.

gamma_family <- function() {
  response <- function(frame) {
    list(
      y = positive_column(frame, 1),
      weights = positive_column(frame, "(weights)")
    )
  }
  centre <- function(response, offset, link) {
    log_mean_ratio(mean(response$y), offset)
  }
  link_family("log", response, centre, shape = shape_parameter())
}
