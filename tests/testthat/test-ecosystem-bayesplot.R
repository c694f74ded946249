skip_if_not_installed("bayesplot")
growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)

test_that("bayesplot draws a fit's columns and its checks", {
  found <- bayesplot::mcmc_intervals_data(growth, point_est = "mean")
  expect_equal(found$m, summary(growth)$estimate)
  expect_s3_class(bayesplot::mcmc_trace(growth, pars = "sigma"), "ggplot")
  shown <- bayesplot::pp_check(growth, ndraws = 3)$data
  expect_equal(shown$value[shown$is_y], chicks$weight)
  expect_equal(sum(!shown$is_y), 3 * 578)
  shown <- bayesplot::pp_check(growth, "intervals", x = "Time")$data
  expect_equal(shown$x, chicks$Time)
  expect_refusal(bayesplot::pp_check(growth, "none"), "`type` must be one of")
})
