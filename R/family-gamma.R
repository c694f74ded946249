# Positive numbers, with a log link.

gamma_family <- function() {
  response <- function(frame) {
    list(
      y = positive_column(frame, 1),
      weights = positive_column(frame, "(weights)")
    )
  }
  centre <- function(response, offset, link) {
    weights <- response$weights
    log_mean_ratio(counted_mean(response$y, weights), offset, weights)
  }
  link_family("log", response, centre, log_rough_fit, shape = shape_parameter())
}
