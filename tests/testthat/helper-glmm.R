# Small data and shortcuts for the tests of gibbs_glmm().

chicks <- data.frame(
  weight = ChickWeight$weight,
  Time = ChickWeight$Time,
  Chick = factor(as.character(ChickWeight$Chick)),
  Diet = ChickWeight$Diet
)

# Rubin (1981), Estimation in parallel randomized experiments.
eight_schools <- data.frame(
  school = LETTERS[1:8],
  y = c(28, 8, -3, 7, -1, 1, 18, 12),
  se = c(15, 10, 16, 11, 9, 11, 10, 18)
)

# An unbalanced design: `inner` within `mid` within `outer`, all crossed by
# `a` and `b`.
mixed_design <- function(rows = 40, seed = 1) {
  withr::with_seed(seed, {
    inner <- c(1:13, sample(13, rows - 13, replace = TRUE, prob = 1:13))
    data.frame(
      y = stats::rnorm(rows),
      x = stats::rnorm(rows, 1),
      z = stats::runif(rows),
      w = stats::runif(rows, 0.5, 2),
      inner = factor(inner),
      mid = factor(c(1, 1, 1, 2, 2, 3, 4, 4, 4, 4, 5, 6, 6)[inner]),
      outer = factor(c(1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3)[inner]),
      a = factor(sample(rep_len(1:5, rows))),
      b = factor(sample(rep_len(1:3, rows)))
    )
  })
}

# A run too short to converge, for tests that do not look at the posterior.
short_fit <- function(..., draws = 20, chains = 2, warmup = 40, seed = 1) {
  without_convergence(
    gibbs_glmm(
      ...,
      draws = draws,
      chains = chains,
      warmup = warmup,
      seed = seed
    )
  )
}

bare_draws <- function(fit) {
  unname(as.matrix(coda::as.mcmc.list(fit, effects = TRUE)))
}

expect_same_draws <- function(a, b, tolerance = 1e-6) {
  testthat::expect_equal(bare_draws(a), bare_draws(b), tolerance = tolerance)
}

# z scores for the equality of two fits' means and variances, column by column.
difference_scores <- function(a, b, columns = seq_len(coda::nvar(a))) {
  vapply(
    columns,
    function(j) {
      x <- column_draws(a, j)
      y <- column_draws(b, j)
      gap <- function(f) z_score(f(x), mean(f(y)), posterior::mcse_mean(f(y)))
      c(gap(identity), gap(function(v) abs(v - mean(x))))
    },
    numeric(2)
  )
}

# Each argument is a group: a list of its tiers and of its border.
forced_plan <- function(...) {
  lapply(list(...), function(x) {
    list(tiers = x[[1]], border = c(x[[2]], 0), staged = FALSE)
  })
}
