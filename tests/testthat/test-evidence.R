# marginal_likelihood(), compare_evidence() and posterior_density() on gibbs()
# fits.

density_at <- function(...) c(posterior_density(...))

for (name in c(
  "normal_inv_gamma",
  "independent",
  "bimodal",
  "one_way",
  "meta_analysis",
  "binomial"
)) {
  test_that(paste("log m(y) is right:", name), {
    case <- information_cases[[name]]()
    expect_evidence(marginal_likelihood(case$fit()), case$logml)
  })
}

test_that("labels are summed out, beside a simplex", {
  model <- mixture_model()
  y <- environment(model$log_joint)$y
  component <- function(x, mean) {
    n <- length(x)
    precision <- 1 + n / 0.64
    lfactorial(n) +
      sum(dnorm(x, mean, 0.8, log = TRUE)) -
      log(precision) / 2 +
      (sum(x - mean) / 0.64)^2 / precision / 2
  }
  each <- apply(expand.grid(rep(list(1:2), 8)), 1, function(z) {
    component(y[z == 1], -1) + component(y[z == 2], 1) - lfactorial(9)
  })
  fit <- fit_model(model, log_joint = model$log_joint)
  expect_evidence(marginal_likelihood(fit), log(sum(exp(each))))
})

test_that("bounds that only the conditionals state are kept", {
  fit <- quiet_gibbs(
    list(a ~ slice(-a^2 / 2, lower = -0.5), b ~ normal(0, 1, upper = 0)),
    list(a = 1, b = -1),
    log_joint = ~ dnorm(a, log = TRUE) + dnorm(b, log = TRUE)
  )
  expect_evidence(marginal_likelihood(fit), log(pnorm(0.5) / 2))
  expect_identical(density_at(fit, list(a = -1, b = -1)), -Inf)
  expect_identical(density_at(fit, list(a = 1, b = 1)), -Inf)
  expect_identical(density_at(fit, c(-1, Inf), "a"), c(-Inf, -Inf))
})

mean_model <- function(y, sd) {
  variance <- 1 / (length(y) + 1 / sd^2)
  quiet_gibbs(
    mu ~ normal(sum(y) * variance, sqrt(variance)),
    list(mu = 0),
    log_joint = ~ sum(dnorm(y, mu, log = TRUE)) + dnorm(mu, 0, sd, log = TRUE)
  )
}

test_that("models are compared, here and by bridgesampling", {
  y <- c(0.4, 1.9, 1.1)
  truth <- dnorm(mean(y), 0, sqrt(1 / 3 + c(1, 100)))
  narrow <- marginal_likelihood(mean_model(y, 1))
  found <- compare_evidence(wide = mean_model(rev(y), 10), narrow)
  expect_identical(found$model, c("narrow", "wide"))
  expect_equal(found$probability, proportions(truth))
  expect_equal(found$log_bf, log(truth / truth[1]))
  wide <- marginal_likelihood(mean_model(y, 10))
  found <- compare_evidence(narrow, wide, prior_prob = c(1, 99))
  expect_equal(found$probability, rev(proportions(truth * c(1, 99))))

  skip_if_not_installed("bridgesampling")
  expect_equal(bridgesampling::bf(narrow, wide)$bf, truth[1] / truth[2])
  expect_equal(
    unname(bridgesampling::post_prob(narrow, wide)),
    proportions(truth)
  )
  expect_equal(bridgesampling::error_measures(wide)$cv, wide$se)
})

test_that("fits to different data are not compared", {
  y <- c(0.4, 1.9, 1.1)
  fit <- mean_model(y, 1)
  expect_refusal(compare_evidence(fit, mean_model(y[-1], 1)), "rows, 3 and 2")
  expect_refusal(compare_evidence(fit, mean_model(log(y), 1)), "or responses")
  expect_refusal(compare_evidence(fit), "two or more")
  expect_message(compare_evidence(fit, skewed_case()$fit()), "`model 2`")
  without <- skewed_case()$fit(joint = FALSE)
  expect_refusal(marginal_likelihood(without), "needs `log_joint`")
})

test_that("joint and marginal densities match their closed forms", {
  case <- normal_inv_gamma_case()
  at <- data.frame(s2 = c(0.5, 2, 9), mu = c(-1, 0.6, 4))
  of_s2 <- dgamma(1 / at$s2, case$shape, case$scale, log = TRUE) -
    2 * log(at$s2)
  scale <- sqrt(case$scale / case$shape / 5)
  of_mu <- dt((at$mu - case$centre) / scale, 8, log = TRUE) - log(scale)
  joint <- of_s2 + dnorm(at$mu, case$centre, sqrt(at$s2 / 5), log = TRUE)
  for (with_joint in c(TRUE, FALSE)) {
    fit <- case$fit(joint = with_joint)
    expect_lt(max(abs(density_at(fit, at) - joint)), 0.005)
    expect_lt(max(abs(density_at(fit, at$mu, "mu") - of_mu)), 0.005)
    expect_lt(max(abs(density_at(fit, at, "s2") - of_s2)), 0.005)
  }
  expect_equal(
    density_at(fit, list(mu = 0.6, s2 = 2)),
    density_at(fit, at)[2]
  )
  expect_identical(density_at(fit, -1, "s2", log = FALSE), 0)
  expect_refusal(density_at(fit, list(mu = 1)), "no value for `s2`")
  expect_refusal(density_at(fit, NA, "mu"), "none of them missing")
})

test_that("densities that need sampling are right, and integrate to one", {
  cov <- 0.6^abs(outer(1:5, 1:5, "-"))
  fit <- normal_case(cov, c(1, 2, 1, 1))$fit()
  x <- c(-2, 0, 1)
  for (block in c("x1", "x2[2]")) {
    found <- density_at(fit, x, block)
    expect_lt(max(abs(found - dnorm(x, log = TRUE))), 0.06)
  }
  truth <- dnorm(1, log = TRUE) + dnorm(0.5, 0.6, 0.8, log = TRUE)
  expect_lt(abs(density_at(fit, c(1, 0.5), "x2") - truth), 0.05)

  tau <- seq(0.05, 8, by = 0.1)
  density <- posterior_density(one_way_case()$fit(), tau, "tau", log = FALSE)
  expect_equal(sum(density) * 0.1, 1, tolerance = 0.02)
  mass <- density_at(discrete_case()$fit(), 0:4, "b", log = FALSE)
  expect_equal(sum(mass), 1, tolerance = 0.02)
  expect_identical(mass[c(1, 5)], c(0, 0))
})

test_that("a matrix or a simplex may be given whole", {
  fit <- quiet_gibbs(
    list(w ~ dirichlet(c(1, 1, 2)), s ~ wishart(4, diag(2))),
    list(w = rep(1 / 3, 3), s = diag(2))
  )
  w <- c(0.2, 0.3, 0.5)
  s <- matrix(c(2, 1, 1, 3), 2)
  truth <- c(log(6 * 0.5), log(5) / 2 - 2.5 - log(8 * pi))
  expect_equal(density_at(fit, w, "w"), truth[1])
  expect_equal(density_at(fit, w[1:2], "w"), truth[1])
  expect_equal(density_at(fit, s, "s"), truth[2])
  expect_equal(density_at(fit, list(s = s, w = w)), sum(truth))
})
