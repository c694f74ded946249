skip_if_not_installed("bridgesampling")

# A normal mean with known errors has its marginal likelihood in closed form.
with_prior <- function(sd, data = eight_schools) {
  prior <- list(b_Intercept = prior_normal(0, sd))
  suppressMessages(short_fit(y ~ 1, data, se = se, prior = prior, draws = 500))
}
exact <- function(sd) {
  root <- chol(diag(eight_schools$se^2) + sd^2)
  z <- backsolve(root, eight_schools$y, transpose = TRUE)
  sum(dnorm(z, log = TRUE) - log(diag(root)))
}
narrow <- with_prior(5)
wide <- with_prior(50)

test_that("a fit has its marginal likelihood, Bayes factor and probability", {
  # The coefficient is integrated out exactly, so there is no Monte Carlo error.
  expect_equal(
    bridgesampling::logml(bridgesampling::bridge_sampler(wide, silent = TRUE)),
    exact(50)
  )
  factor <- bridgesampling::bayes_factor(wide, narrow, log = TRUE)
  expect_equal(factor$bf, exact(50) - exact(5))
  expect_output(print(factor), "wide over narrow")
  expect_equal(bridgesampling::bf(wide, narrow)$bf, exp(factor$bf))
  expect_equal(
    bridgesampling::post_prob(wide, narrow, prior_prob = c(0.9, 0.1), seed = 2),
    proportions(c(wide = 0.9, narrow = 0.1) * exp(c(exact(50), exact(5))))
  )
})

test_that("other data and other methods are refused", {
  doubled <- with_prior(5, transform(eight_schools, y = 2 * y))
  expect_refusal(bridgesampling::bf(narrow, doubled), "cannot be compared")
  expect_refusal(bridgesampling::post_prob(narrow, doubled), "cannot be")
  expect_refusal(
    bridgesampling::bridge_sampler(wide, method = "warp3"),
    "no argument `method`"
  )
  expect_refusal(bridgesampling::post_prob(wide, narrow, cores = 2), "`cores`")
})

test_that("a user's own density goes to bridgesampling's method", {
  fit <- quiet_gibbs(
    list(a ~ normal(0, 1), b ~ normal(0, 1)),
    list(a = 0, b = 0)
  )
  found <- withr::with_seed(1, bridgesampling::bridge_sampler(
    fit,
    log_posterior = function(x, data) -sum(x^2) / 2,
    data = NULL,
    lb = c(a = -Inf, b = -Inf),
    ub = c(a = Inf, b = Inf),
    silent = TRUE
  ))
  error <- bridgesampling::error_measures(found)$cv
  expect_within_error((found$logml - log(2 * pi)) / error)
})
