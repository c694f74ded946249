# Predictions worked out in plain R, from a fit's public draws.

# The draws x rows linear predictor of the model matrix `x`, plus group terms.
# Each of `...` is named for a grouping factor, and is a list of the rows' labels
# and their columns.
plain_predictor <- function(fit, x, ...) {
  eta <- fixef(fit, summary = FALSE) %*% t(x)
  effects <- ranef(fit, summary = FALSE)
  terms <- list(...)
  for (group in names(terms)) {
    level <- as.character(terms[[group]][[1]])
    z <- matrix(terms[[group]][[2]], length(level))
    for (j in seq_len(ncol(z))) {
      eta <- eta + effects[[group]][, level, j] * rep(z[, j], each = nrow(eta))
    }
  }
  unname(eta)
}

drawn <- function(fit, ...) unname(predict(fit, ..., summary = FALSE))

plain_summary <- function(draws, level = 0.95) {
  limits <- apply(draws, 2, stats::quantile, 0.5 + c(-0.5, 0.5) * level)
  data.frame(
    estimate = colMeans(draws),
    sd = apply(draws, 2, stats::sd),
    lower = limits[1, ],
    upper = limits[2, ],
    row.names = NULL
  )
}

# Independent draws of mean zero and variance one.
expect_standard <- function(z) {
  error <- function(x) mean(x) / stats::sd(x) * sqrt(length(x))
  testthat::expect_lt(max(abs(c(error(z), error(z^2 - 1)))), 4)
}

skip_without_marginaleffects <- function() {
  testthat::skip_if_not_installed("marginaleffects")
  testthat::skip_if_not_installed("collapse")
  # It calls the `%||%` that base R has from version 4.4.
  withr::local_environment(list(`%||%` = `%||%`), .local_envir = parent.frame())
}
