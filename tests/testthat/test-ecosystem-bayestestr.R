skip_if_not_installed("bayestestR")

fit <- survey_fit(y ~ a + x + (1 | g))
draws <- as.matrix(fit)
columns <- colnames(draws)
edge <- 0.1 * sd(100 * survey_rows$y)

test_that("effects, component and parameters choose the draws", {
  names_in <- function(...) bayestestR::hdi(fit, ...)$Parameter
  expect_equal(names_in(), columns[1:3])
  expect_equal(names_in(effects = "random"), "sd_g__Intercept")
  expect_equal(names_in(component = "distributional"), "sigma")
  expect_setequal(names_in(effects = "all", component = "all"), columns)
  expect_equal(names_in(parameters = "_x$"), "b_x")
  expect_equal(
    bayestestR::point_estimate(fit, "mean", effects = "grouplevel")$Mean,
    ranef(fit)$g[[1]]
  )
  expect_equal(
    bayestestR::eti(fit, ci = 0.8)$CI_low,
    unname(confint(fit, level = 0.8)[1:3, 1])
  )
  expect_refusal(names_in(effects = "some"), "`effects` must")
  expect_refusal(names_in(component = "zi"), "`component` must")
})

test_that("what is negligible follows the response's units", {
  fit <- survey_fit(scaled ~ x, data = transform(survey_rows, scaled = 100 * y))
  slope <- as.matrix(fit)[, "b_x"]
  expect_equal(bayestestR::rope(fit)$ROPE_high, c(edge, edge))
  expect_equal(bayestestR::equivalence_test(fit)$ROPE_high, c(edge, edge))
  expect_equal(bayestestR::describe_posterior(fit)$ROPE_high, c(edge, edge))
  expect_equal(bayestestR::rope(fit, range = c(-1, 2))$ROPE_high, c(2, 2))
  expect_equal(bayestestR::p_significance(fit)$ps[2], mean(slope > edge))
  expect_equal(unname(bayestestR::sexit_thresholds(fit)), c(0.5, 3) * edge)
})

test_that("describe_posterior() diagnoses the chains", {
  found <- bayestestR::describe_posterior(fit, test = "pd")
  rows <- match(found$Parameter, columns)
  expect_equal(found$Median, unname(apply(draws, 2, median))[rows])
  expect_equal(found$Rhat, summary(fit)$rhat[rows])
  expect_output(print(found), "Rhat")
  expect_refusal(bayestestR::describe_posterior(fit, test = "bf"), "Bayes")
  expect_refusal(bayestestR::describe_posterior(fit, priors = TRUE), "priors")

  own <- gibbs(x ~ normal(3, 1), init = list(x = 0), seed = 1)
  found <- bayestestR::describe_posterior(own)
  expect_equal(found$Median, median(as.matrix(own)))
})
