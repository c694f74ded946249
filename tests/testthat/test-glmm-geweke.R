# Factors are numbered in the order of the formula. With some 50 scores in each
# test, 4 standard errors would be passed by chance once in 300.

skip_on_cran() # these take long

design <- mixed_design()
literal <- list(
  b = prior_student_t(4, 1, 1),
  b_Intercept = prior_normal(-1, 2),
  sd = prior_exponential(1),
  sigma = prior_gamma(3, 3)
)

expect_exact <- function(fit, plan) {
  expect_within_error(geweke_scores(fit, plan))
  expect_within_error(geweke_scores(fit, lapply(plan, replace, "staged", TRUE)))
}

test_that("the sweep is exact without group terms", {
  fit <- short_fit(y ~ x + z, design, prior = list(b_x = prior_cauchy(1, 0.5)))
  expect_within_error(geweke_scores(fit))
})

test_that("the sweep is exact for one factor, under the default priors", {
  fit <- short_fit(y ~ x + (x + z | inner), design, weights = w, offset = z)
  expect_exact(fit, forced_plan(list(1, NULL)))
})

test_that("the sweep is exact under a matrix-F prior", {
  prior <- list(sd_inner = prior_matrix_f(4, matrix(c(2, -1, -1, 3), 2)))
  fit <- short_fit(y ~ x + (x | inner), design, prior = prior)
  expect_within_error(geweke_scores(fit))
})

test_that("the sweep is exact before any tuning", {
  fit <- short_fit(y ~ x + (x | inner), design)
  expect_within_error(geweke_scores(fit, warmup = 0))
})

test_that("the sweep is exact with known standard errors", {
  fit <- short_fit(y ~ x + (x || inner) + (1 | a), design, se = w)
  plan <- forced_plan(list(1, NULL), list(2, NULL))
  expect_exact(fit, plan)
})

test_that("the sweep is exact for nested tiers with slopes", {
  fit <- short_fit(
    y ~ x + (x | inner) + (1 | mid) + (z | outer),
    design,
    prior = c(
      literal,
      list(
        cor_inner = prior_lkj(2),
        sd_mid = prior_inv_gamma(2, 1),
        sd_outer = prior_inv_wishart(4, matrix(c(2, 0.5, 0.5, 1), 2))
      )
    )
  )
  expect_exact(fit, forced_plan(list(1:3, NULL)))
})

test_that("the sweep is exact with crossed factors in the border", {
  fit <- short_fit(y ~ x + (1 | inner) + (x | a) + (1 | outer), design)
  expect_exact(fit, forced_plan(list(1, 2:3)))
})

test_that("the sweep is exact for a split plan with slopes", {
  fit <- short_fit(
    y ~ x + (x | inner) + (x + z | a) + (1 | mid),
    design,
    weights = w
  )
  plan <- forced_plan(list(c(1, 3), NULL), list(2, NULL))
  expect_exact(fit, plan)
})

test_that("the sweep is exact for three groups", {
  fit <- short_fit(
    y ~ x + (1 | inner) + (1 | a) + (1 | b) + (1 | mid),
    design,
    prior = literal
  )
  plan <- forced_plan(list(1, NULL), list(2, 4), list(3, NULL))
  expect_exact(fit, plan)
})

test_that("the sweep is exact for groups that share a factor", {
  fit <- short_fit(
    y ~ x + (1 | a:b) + (1 | a) + (1 | b),
    design,
    prior = list(sd = prior_normal(0.5, 1), sigma = prior_cauchy(0, 1))
  )
  plan <- forced_plan(list(1:2, NULL), list(c(1, 3), NULL))
  expect_exact(fit, plan)
})

test_that("the test fails when the sampler's likelihood is 10% off", {
  too_noisy <- function(model) {
    model$frame[["(weights)"]] <- 1 / 1.1^2
    gaussian_likelihood(model)
  }
  fit <- short_fit(y ~ x + (1 | inner), design)
  scores <- geweke_scores(fit, likelihood = too_noisy, replicates = 500)
  expect_gt(max(abs(scores)), 6)
})
