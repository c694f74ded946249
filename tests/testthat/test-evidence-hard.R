# Indicators whose probabilities round, several modes, and far tails.

expect_density <- function(found, truth, widest) {
  se <- attr(found, "se")
  testthat::expect_lt(max(se), widest)
  expect_within_error((c(found) - truth) / sqrt(se^2 + 1e-6), 4.5)
}

test_that("indicators whose probabilities round to one are summed over", {
  slab <- function(b) dnorm(b) / (dnorm(b) + dnorm(b, 0, 0.1))
  fit <- quiet_gibbs(
    list(b ~ normal(0, ifelse(g == 1, 1, 0.1)), g ~ bernoulli(slab(b))),
    list(b = rep(0, 10), g = rep(1, 10)),
    log_joint = ~ sum(dnorm(b, 0, ifelse(g == 1, 1, 0.1), log = TRUE)),
    thin = 20,
    seed = 2
  )
  margin <- function(b) (dnorm(b) + dnorm(b, 0, 0.1)) / 2
  expect_density(posterior_density(fit, 0:1, "g[1]"), -log(2), 0.05)
  expect_density(posterior_density(fit, rep(0:1, 5), "g"), -log(1024), 0.05)
  b <- c(0, 1, 3)
  expect_density(posterior_density(fit, b, "b[1]"), log(margin(b)), 0.05)
  found <- posterior_density(fit, rep(1, 10), "b")
  expect_density(found, 10 * log(margin(1)), 0.05)

  h <- 2 * integrate(function(b) -margin(b) * log(margin(b)), 0, 12)$value
  truth <- c(h - normal_entropy(0.1), log(2))
  found <- block_information(fit, list(g1 = "g[1]"))
  errors <- c(found$mi_se, found$h_se)
  expect_within_error((c(found$mi, found$h) - truth) / errors)
  expect_lt(found$mi_se, 0.02)
})

# One component's log evidence, with its share of a flat Dirichlet integral.
component <- function(x) {
  precision <- length(x) + 1 / 64
  lfactorial(length(x)) +
    sum(dnorm(x, log = TRUE)) +
    (sum(x)^2 / precision - log(64 * precision)) / 2
}

test_that("a mixture's evidence covers every order of its components", {
  y <- c(-9.3, -8.8, -9.9, 0.4, -0.3, 8.6, 9.5)
  each <- apply(expand.grid(rep(list(1:3), 7)), 1, function(z) {
    log(2 / factorial(9)) + sum(sapply(1:3, function(k) component(y[z == k])))
  })
  totals <- function(z) sapply(1:3, function(k) sum(y[z == k]))
  precisions <- function(z) tabulate(z, 3) + 1 / 64
  blocks <- list(
    z ~ categorical(
      log_prob = sapply(1:3, function(k) log(w[k]) - (y - mu[k])^2 / 2)
    ),
    w ~ dirichlet(1 + tabulate(z, 3)),
    mu ~ normal(totals(z) / precisions(z), 1 / sqrt(precisions(z)))
  )
  log_joint <- ~ sum(log(w[z]), dnorm(y, mu[z], log = TRUE)) +
    sum(dnorm(mu, 0, 8, log = TRUE), log(2))
  start <- function(mu) list(z = rep(1, 7), w = rep(1 / 3, 3), mu = mu)
  together <- start(c(-9, 0, 9))
  apart <- function(chain) start(c(-9, 0, 9) * (-1)^chain)
  for (init in list(together, apart)) {
    fit <- quiet_gibbs(blocks, init, log_joint = log_joint)
    expect_evidence(marginal_likelihood(fit), log(sum(exp(each))))
  }
  expect_refusal(posterior_density(fit, 0, "mu[1]"), "chains disagree")
})

test_that("two components may have one weight, and labels of 0 and 1", {
  y <- c(-9.3, -8.8, -9.9, 8.6, 9.5)
  counts <- function(z) c(sum(1 - z), sum(z))
  precisions <- function(z) counts(z) + 1 / 64
  fit <- quiet_gibbs(
    list(
      z ~ bernoulli(plogis(log(p / (1 - p)) + y * diff(mu) - diff(mu^2) / 2)),
      p ~ beta(1 + sum(z), 1 + sum(1 - z)),
      mu ~ normal(
        c(sum(y * (1 - z)), sum(y * z)) / precisions(z),
        1 / sqrt(precisions(z))
      )
    ),
    list(z = y > 0, p = 0.5, mu = c(-9, 9)),
    log_joint = ~ sum(dbinom(z, 1, p, TRUE), dnorm(y, mu[z + 1], log = TRUE)) +
      sum(dnorm(mu, 0, 8, log = TRUE))
  )
  each <- apply(expand.grid(rep(list(0:1), 5)), 1, function(z) {
    component(y[z == 0]) + component(y[z == 1]) - lfactorial(6)
  })
  expect_evidence(marginal_likelihood(fit), log(sum(exp(each))))
})

test_that("an order that a conditional imposes is not counted again", {
  fit <- quiet_gibbs(
    x ~ custom(
      sort(rnorm(2)),
      log(2 * (x[1] < x[2])) + sum(dnorm(x, log = TRUE))
    ),
    list(x = 0:1),
    log_joint = ~ sum(dnorm(x, log = TRUE))
  )
  expect_equal(marginal_likelihood(fit)$logml, -log(2))
})

test_that("chains in different modes give no evidence", {
  modes <- function(x) log(0.9 * dnorm(x, -20) + 0.1 * dnorm(x, 20))
  fit <- quiet_gibbs(
    x ~ custom(rnorm(1, 20 * sign(x))),
    function(chain) list(x = (-1)^chain),
    log_joint = ~ modes(x)
  )
  expect_refusal(marginal_likelihood(fit), "chains disagree.*`x`")
  expect_refusal(posterior_density(fit, 20, "x"), "chains disagree.*`x`")
})

test_that("a coefficient's density is right far in its tails", {
  # Given the sd of five studies, the intercept is normal.
  y <- c(-2.6, -0.4, 0.7, 1.9, 3.8)
  joint <- function(b) {
    given <- function(sd) prod(dnorm(y, b, sqrt(1 + sd^2))) * dgamma(sd, 4, 2)
    log(integrate(Vectorize(given), 0, 60, abs.tol = 0)$value) +
      dnorm(b, 0, 3, log = TRUE)
  }
  case <- meta_analysis_case()
  at <- c(0, 6, -12, 25)
  truth <- vapply(at, joint, 1) - case$logml
  for (seed in 1:2) {
    found <- posterior_density(case$fit(seed), at, "b_Intercept", seed = seed)
    expect_density(found, truth, 0.04)
    own <- one_way_case()$fit(seed)
    expect_density(posterior_density(own, at, "mu", seed = seed), truth, 0.1)
  }
  plain <- posterior_density(case$fit(2), at, "b_Intercept", FALSE, seed = 2)
  expect_equal(attr(plain, "se"), c(exp(found)) * attr(found, "se"))
})
