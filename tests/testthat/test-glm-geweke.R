# The Geweke test of helper-geweke.R, for responses that are not Gaussian.

skip_on_cran() # these take long

design <- mixed_design(rows = 30)
design$n <- rep(1:3, 10)
design$count <- rep(0:2, 10)
design$rank <- rep_len(1:4, 30)
moderate <- list(
  b_Intercept = prior_normal(0.3, 0.7),
  b = prior_student_t(8, 0, 0.4),
  sd = prior_normal(0, 0.8)
)

# `draw` is a function of eta, the named columns and the weights.
likelihood_of <- function(draw) {
  function(model) {
    weights <- family_of(model)$response(model$frame)$weights
    list(
      draw = function(eta, values) {
        draw(eta, stats::setNames(values, model$columns), weights %||% 1)
      },
      log_density = function(y, eta, values) mean(atan(y - mean(y)) * atan(eta))
    )
  }
}

scores <- function(fit, draw, ..., replicates = 600) {
  geweke_scores(
    fit,
    likelihood = likelihood_of(draw),
    replicates = replicates,
    sweeps = 4,
    ...
  )
}

# This file has some 500 scores, so chance would pass 4.5 once in 300.
expect_exact <- function(...) expect_within_error(scores(...), 4.5)

# One kind of move leaves some features where they were.
expect_exact_alone <- function(...) {
  found <- scores(...)
  expect_within_error(found[!is.nan(found)], 4.5)
  expect_gt(sum(!is.nan(found)), 3)
}

for (link in c("logit", "probit", "cloglog")) {
  test_that(paste("the binomial sweep is exact:", link), {
    fit <- short_fit(
      cbind(n - 1, 1) ~ x + (1 | inner),
      design,
      binomial(link),
      moderate
    )
    expect_exact(fit, random_responses$binomial(link))
  })
}

test_that("the binary sweep is exact under the default priors", {
  fit <- short_fit(y > 0 ~ x + (x | a), design, binomial, offset = z)
  expect_exact(fit, random_responses$binomial("logit"))
})

test_that("the count sweeps are exact", {
  fit_counts <- function(family, ...) {
    short_fit(
      count ~ x + (1 | inner),
      design,
      family,
      c(moderate, list(...)),
      offset = z
    )
  }
  expect_exact(fit_counts("poisson"), random_responses$poisson)
  expect_exact(fit_counts("negbinomial"), random_responses$negbinomial)
  expect_exact(
    fit_counts("zero_inflated_poisson"),
    random_responses$inflated(random_responses$poisson)
  )
  expect_exact(
    fit_counts(
      "zero_inflated_negbinomial",
      zi = prior_beta(2, 5),
      shape = prior_gamma(3, 1)
    ),
    random_responses$inflated(random_responses$negbinomial)
  )
})

test_that("the Gamma sweep is exact", {
  prior <- c(moderate, list(shape = prior_inv_gamma(3, 6)))
  fit <- short_fit(z ~ x + (1 | a), design, Gamma("log"), prior, weights = w)
  expect_exact(fit, random_responses$gamma)
})

test_that("the Student sweep is exact", {
  fit <- short_fit(y ~ x + (1 | a), design, "student", weights = w)
  expect_exact(fit, random_responses$student)
  prior <- c(moderate, list(nu = prior_exponential(0.5)))
  fit <- short_fit(y ~ x + (1 | a), design, "student", prior, se = w)
  expect_exact(fit, random_responses$student)
})

test_that("the ordinal sweeps are exact", {
  fit <- short_fit(rank ~ x + (1 | a), design, "cumulative")
  expect_exact(fit, random_responses$cumulative(stats::rlogis))
  prior <- c(moderate, list(`b_Intercept[3]` = prior_student_t(4, 1, 1)))
  fit <- short_fit(
    rank ~ x + (1 | a),
    design,
    gibbs_family("cumulative", "probit"),
    prior
  )
  expect_exact(fit, random_responses$cumulative(stats::rnorm))
})

layered <- short_fit(
  count ~ x + (1 | inner) + (x | mid) + (x || a) + (1 | b),
  design,
  "negbinomial",
  c(moderate, list(shape = prior_gamma(4, 1)))
)
joint <- forced_plan(list(1:2, 3:4))

test_that("the sweep is exact for nested, crossed and split plans", {
  expect_exact(layered, random_responses$negbinomial, plan = joint)
  split <- forced_plan(list(1:2, NULL), list(3, 4))
  expect_exact(layered, random_responses$negbinomial, plan = split)
})

test_that("each kind of move is exact alone", {
  for (move in 1:3) {
    expect_exact_alone(
      layered,
      random_responses$negbinomial,
      plan = joint,
      rounds = 2 * (1:4 == move)
    )
  }
  fit <- short_fit(rank ~ x + (x | a), design, "cumulative", moderate)
  expect_exact_alone(
    fit,
    random_responses$cumulative(stats::rlogis),
    rounds = c(0, 0, 0, 3)
  )
})

test_that("the step along the ridge of extra zeros is exact", {
  fit <- short_fit(
    count ~ x + (1 | a),
    design,
    "zero_inflated_poisson",
    moderate
  )
  draw <- random_responses$inflated(random_responses$poisson)
  expect_exact_alone(fit, draw, rounds = c(0, 0, 0, 3))
})

test_that("the test fails when the sampler's likelihood is off", {
  fit <- short_fit(count ~ x + (1 | a), design, "poisson", moderate)
  too_many <- function(eta, own, weights) {
    random_responses$poisson(eta + 0.15, own, weights)
  }
  expect_gt(max(abs(scores(fit, too_many))), 5)
})

test_that("the test fails when the prior on the thresholds' span is off", {
  fit <- short_fit(rank ~ x, design[1:4, ], "cumulative")
  span <- glmm_model(fit)$anchor$span
  attr(fit, "hgibbs")$model$anchor$span$concentration <- span$concentration + 1
  found <- scores(fit, random_responses$cumulative(stats::rlogis))
  expect_gt(max(abs(found), na.rm = TRUE), 5)
})
