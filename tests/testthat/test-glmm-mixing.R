# With the defaults: no warning, and a quarter of the draws effective.

expect_well_mixed <- function(...) {
  expect_no_warning(fit <- gibbs_glmm(..., seed = 1))
  expect_gt(min(diagnose(fit)[, c("ess_bulk", "ess_tail")]), 1000)
  invisible(fit)
}

test_that("variances near zero mix well", {
  skip_if_not_installed("lme4")
  expect_well_mixed(Yield ~ (1 | Batch), lme4::Dyestuff2)
  expect_well_mixed(y ~ (1 | school), eight_schools, se = se)
})

test_that("the textbook vague prior mixes well", {
  vague <- prior_inv_gamma(0.001, 0.001)
  expect_well_mixed(
    y ~ (1 | school),
    eight_schools,
    se = se,
    prior = list(sd = vague)
  )
})

test_that("a large crossed and nested model mixes well", {
  skip_if_not_installed("lme4")
  fit <- expect_well_mixed(
    y ~ service + (1 | s) + (1 | d) + (1 | dept),
    lme4::InstEval
  )
  # lme4's estimates
  estimates <- c(3.283, -0.0926, 0.326, 0.515, 0.083, 1.177)
  found <- summary(fit)
  expect_lt(max(abs(found$estimate - estimates) / found$sd), 0.5)
})

test_that("chains recover from starts far from the posterior", {
  expect_well_mixed(
    weight ~ Time + (Time | Chick),
    chicks,
    init = list(
      list(sd = 1e-6, sigma = 1e6),
      list(sd = 1e6, sigma = 1e-3),
      list(cor = 0.9999),
      list(b = 1e8)
    )
  )
})

test_that("group sds far above the residual sd mix well", {
  withr::local_seed(1)
  data <- data.frame(g = rep(1:20, 5))
  data$y <- rnorm(20, 0, 1e4)[data$g] + rnorm(100)
  fit <- expect_well_mixed(y ~ (1 | g), data)
  expect_equal(sigma(fit), sigma(lm(y ~ factor(g), data)), tolerance = 0.03)
})

test_that("crossed factors that are nearly the same converge", {
  data <- withr::with_seed(1, grouped(60, 2, 1))
  data$h <- replace(data$g, 1:6 * 20, 1:6)
  data$y <- data$u + 0.3 * data$x
  expect_no_warning(gibbs_glmm(y ~ (1 | g) + (1 | h), data, seed = 1))
})
