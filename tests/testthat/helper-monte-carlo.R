# Comparisons in Monte Carlo standard errors.

# How many standard errors the mean of `draws` (a vector, or a draws x chains
# matrix) lies from `truth`, which may have a standard error of its own.
z_score <- function(draws, truth, truth_se = 0) {
  (mean(draws) - truth) / sqrt(posterior::mcse_mean(draws)^2 + truth_se^2)
}

# One column of a fit, as a draws x chains matrix.
column_draws <- function(fit, name) {
  vapply(fit, function(chain) chain[, name], numeric(coda::niter(fit)))
}

# The z scores of a column's mean and variance.
moment_scores <- function(fit, name, mean, sd) {
  draws <- column_draws(fit, name)
  c(z_score(draws, mean), z_score((draws - mean)^2, sd^2))
}

expect_within_error <- function(z, limit = 4) {
  testthat::expect_lt(max(abs(z)), limit)
}

expect_refusal <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "hgibbs_error")
}

# For runs that are short on purpose.
without_convergence <- function(code) {
  suppressWarnings(code, classes = "hgibbs_convergence")
}

without_separation <- function(code) {
  suppressWarnings(code, classes = "hgibbs_separation")
}
