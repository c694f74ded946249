# Responses as users write them, and data that are hard for the sampler.

herds <- withr::with_seed(2, {
  d <- grouped(8, 4, 1)
  d$n <- rep(c(1, 3, 20, 6), 8)
  d$k <- stats::rbinom(32, d$n, stats::plogis(d$x + d$u))
  d$y <- as.double(d$k > d$n / 2)
  d
})
fit_herds <- function(response, family = binomial, data = herds, ...) {
  short_fit(update(response, . ~ x + (1 | g)), data, family, ...)
}

test_that("every spelling of a binary response gives the same draws", {
  numbers <- fit_herds(y ~ 1)
  expect_same_draws(numbers, fit_herds(y == 1 ~ 1))
  expect_same_draws(numbers, fit_herds(factor(y, 0:1, c("z", "a")) ~ 1))
  expect_same_draws(numbers, fit_herds(cbind(y, 1 - y) ~ 1))
  expect_same_draws(numbers, fit_herds(y ~ 1, "binomial"))
  expect_message(text <- fit_herds(c("no", "yes")[y + 1] ~ 1), "\"yes\"")
  expect_same_draws(numbers, text)
  expect_same_draws(
    fit_herds(cbind(k, n - k) ~ 1),
    fit_herds(k / n ~ 1, weights = n)
  )
})

test_that("merging rows changes neither the default priors nor the posterior", {
  single <- herds[rep(1:32, herds$n), ]
  single$y <- sequence(herds$n) <= single$k
  long <- function(...) gibbs_glmm(..., draws = 2500, seed = 1)
  expect_alike <- function(a, b) {
    expect_equal(priors_used(a), priors_used(b))
    expect_within_error(difference_scores(a, b))
  }
  expect_alike(
    long(y ~ x + (x | g), single, binomial),
    long(cbind(k, n - k) ~ x + (x | g), herds, binomial)
  )
  expect_alike(
    long(
      k ~ x + (x || g),
      single,
      "negbinomial",
      list(shape = prior_gamma(2, 0.2))
    ),
    long(
      k ~ x + (x || g),
      herds,
      "negbinomial",
      list(shape = prior_gamma(2, 0.2)),
      weights = n
    )
  )
})

test_that("cell means have the default prior that an intercept would give", {
  herds$f <- factor(herds$n > 3)
  priors <- function(...) priors_used(short_fit(..., family = binomial))$prior
  merged <- priors(cbind(k, n - k) ~ 0 + f, herds)
  single <- herds[rep(1:32, herds$n), ]
  single$y <- sequence(herds$n) <= single$k
  expect_equal(merged, priors(y ~ 0 + f, single))
  expect_equal(merged[1], priors(cbind(k, n - k) ~ f, herds)[1])
})

test_that("a label that is not used still says which is a success", {
  expect_warning(
    fit <- fit_herds(factor(rep("yes", 32), c("no", "yes")) ~ 1),
    class = "hgibbs_separation"
  )
  expect_gt(fixef(fit)[[1]], 2)
})

test_that("ordinal categories keep their labels and order, used or not", {
  labels <- c("low", "unused", "mid", "high")
  herds$y <- ordered(
    labels[c(1, 3, 4)][1 + (herds$k > 0) + (herds$k > 3)],
    labels
  )
  fit <- fit_herds(
    y ~ 1,
    "cumulative",
    herds,
    init = list(b_Intercept = c(-1, 0, 2))
  )
  expect_equal(
    coda::varnames(fit)[1:4],
    c(paste0("b_Intercept[", 1:3, "]"), "b_x")
  )
  expect_named(fixef(fit), c("low|unused", "unused|mid", "mid|high", "x"))
  expect_true(all(diff(t(as.matrix(fit)[, 1:3])) > 0))
  expect_same_draws(
    fit_herds(y ~ 1, "cumulative", herds),
    suppressMessages(fit_herds(
      factor(y, labels, ordered = FALSE) ~ 1,
      "cumulative",
      herds
    ))
  )
})

test_that("the chance that thresholds come in order is right", {
  normal <- function(location, scale) {
    list(location = location, scale = scale, df = Inf)
  }
  expect_equal(
    log_chance_in_order(list(normal(0, 3), normal(-2, 4))),
    stats::pnorm(-2 / 5, log.p = TRUE),
    tolerance = 1e-4
  )
})

test_that("responses that do not suit their family are refused", {
  expect_refusal(fit_herds(k ~ 1), "`k` is not between 0 and 1")
  expect_refusal(fit_herds(k / n ~ 1), "whole number of successes")
  expect_refusal(fit_herds(cbind(k, 2 - k) ~ 1), "negative count in rows")
  expect_refusal(fit_herds(cbind(k, n, n) ~ 1), "cbind\\(successes")
  expect_refusal(fit_herds(factor(n) ~ 1), "two labels")
  expect_refusal(fit_herds(c("Y", "y")[y + 1] ~ 1), "case or spaces")
  expect_refusal(fit_herds(k - 1 ~ 1, poisson), "`k - 1` is a neg.* rows \\d")
  expect_refusal(
    fit_herds(k / 2 ~ 1, "negbinomial"),
    "`k/2` is not a whole number in rows \\d"
  )
  expect_refusal(fit_herds(k * 1e13 ~ 1, poisson), "limit of 1e12")
  expect_refusal(
    fit_herds(k ~ 1, poisson, offset = log(k)),
    "`offset` is infinite"
  )
  expect_refusal(fit_herds(k ~ 1, poisson, se = n), "`se` is for")
  expect_refusal(fit_herds(k ~ 1, Gamma("log")), "`k` is not positive")
  expect_refusal(fit_herds(n ~ 1, Gamma), "`link`")
  expect_refusal(fit_herds(letters[n] ~ 1, "cumulative"), "no order")
  expect_refusal(fit_herds(0 * n ~ 1, "cumulative"), "2 to 100 categories")
  expect_refusal(short_fit(n ~ 0 + x, herds, "cumulative"), "intercept")
})

test_that("priors and starts must suit a family's own parameters", {
  inflated <- function(...) fit_herds(k ~ 1, "zero_inflated_poisson", ...)
  expect_refusal(inflated(prior = list(zi = prior_normal(0, 1))), "`zi`")
  expect_refusal(inflated(init = list(zi = 1)), "below one")
  expect_refusal(fit_herds(k ~ 1, "student", init = list(nu = 1)), "above one")
  expect_refusal(
    fit_herds(n ~ 1, "cumulative", init = list(b_Intercept = 0)),
    "increasing"
  )
})

test_that("a fit to the prior alone follows the prior", {
  fit <- gibbs_glmm(
    k ~ x + (1 | g),
    herds,
    "zero_inflated_negbinomial",
    list(
      b = prior_normal(2, 3),
      sd = prior_gamma(4, 2),
      shape = prior_gamma(9, 3),
      zi = prior_beta(2, 2)
    ),
    prior_only = TRUE,
    seed = 1
  )
  expect_within_error(c(
    moment_scores(fit, "b_x", 2, 3),
    moment_scores(fit, "sd_g__Intercept", 2, 1),
    moment_scores(fit, "shape", 3, 1),
    moment_scores(fit, "zi", 0.5, sqrt(0.05))
  ))
})

test_that("draws depend on the seed, and not on cores or on a break", {
  d <- withr::with_seed(1, grouped(300, 30, 1)) # several chunks of rows
  d$h <- seq_len(9000) %% 7
  run <- function(...) {
    short_fit(u > x ~ x + (1 | g) + (1 | h), d, binomial, ...)
  }
  whole <- bare_draws(run(chains = 1, cores = 1))
  expect_identical(bare_draws(run(chains = 1, cores = 2)), whole)
  halves <- without_convergence(extend_chains(run(chains = 1, draws = 9), 11))
  expect_identical(bare_draws(halves), whole)
})

test_that("models without groups or without coefficients are fitted", {
  fit <- gibbs_glmm(
    k ~ 1,
    herds,
    poisson,
    list(b_Intercept = prior_normal(0, 1e3)),
    seed = 1
  )
  total <- sum(herds$k)
  expect_within_error(moment_scores(
    fit,
    1,
    digamma(total) - log(32),
    sqrt(trigamma(total))
  ))
  fit <- short_fit(y ~ 0 + (1 | g), herds, binomial)
  expect_true(all(is.finite(bare_draws(fit))))
})

slow <- c("rare_events", "many_coefficients", "many_groups") # see bench/hard.R
for (name in setdiff(names(hard_cases), slow)) {
  test_that(paste("hard data converge with the defaults:", name), {
    case <- withr::with_seed(1, hard_cases[[name]]())
    expect_no_warning(fit <- without_separation(fit_hard(case)))
    expect_lt(max(abs(errors_in_sds(fit, case$truth))), 4)
  })
}

test_that("no level is stranded in Student's tails, whatever the data's seed", {
  for (seed in 2:9) {
    for (simulate in hard_cases[c("gross_outliers", "groups_far_apart")]) {
      expect_no_warning(fit_hard(withr::with_seed(seed, simulate())))
    }
  }
})
