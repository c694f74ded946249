# Short ways into gibbs() and its target.

quiet_gibbs <- function(..., seed = 1) {
  suppressWarnings(gibbs(..., seed = seed), classes = "hgibbs_convergence")
}

one_cycle <- function(..., chains = 1) {
  quiet_gibbs(..., chains = chains, draws = 1, warmup = 0)
}

model_of <- function(blocks, init, log_joint = NULL) {
  blocks <- parse_blocks(blocks)
  values <- starting_values(init, blocks)
  blocks_model(blocks, values, list(), log_joint, "systematic", NULL)
}

# Independent draws of the block `x`, as from block_draws().
draws_of <- function(formula, init = 0, draws = 50000) {
  fit <- quiet_gibbs(
    formula,
    list(x = init),
    chains = 1,
    draws = draws,
    warmup = 0
  )
  block_draws(fit, "x")
}

# The log density of the block `x` at each of `values`.
density_of <- function(formula, values, init = 0) {
  target <- blocks_target(model_of(formula, list(x = init)))
  target$log_conditional(1, list(init), values)
}

# Kolmogorov's statistic, for values that should be uniform. Chance takes it
# above 2.2 once in 8,000 times.
expect_uniform <- function(u) {
  n <- length(u)
  distance <- max(abs(sort(u) - (seq_len(n) - 0.5) / n))
  testthat::expect_lt(sqrt(n) * distance, 2.2)
}

# For counts, by spreading each over its step of the distribution function.
expect_counts_follow <- function(x, cdf) {
  expect_uniform(with_seed(1, stats::runif(length(x), cdf(x - 1), cdf(x))))
}

# The z scores of the column means of independent rows.
mean_scores <- function(x, truth = 0) {
  x <- as.matrix(x)
  (colMeans(x) - truth) / (apply(x, 2, stats::sd) / sqrt(nrow(x)))
}

# Element by element, since expect_equal() lets large values hide small ones.
expect_close <- function(x, y, tolerance = 1e-10, label = NULL) {
  x <- as.double(x)
  y <- as.double(y)
  testthat::expect_identical(is.na(x), is.na(y), label = label)
  error <- ifelse(x == y, 0, abs(x - y) / pmax(1, pmin(abs(x), abs(y))))
  testthat::expect_lt(max(0, error, na.rm = TRUE), tolerance, label = label)
}
