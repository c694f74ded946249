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

binary <- short_fit(case ~ spontaneous + age, infert, binomial, draws = 200)
check <- function(...) suppressMessages(bayesplot::pp_check(...))

test_that("binned errors and calibration use probabilities", {
  p <- drawn(binary)[c(3, 9), ]
  expect_equal(
    check(binary, "error_binned", draw_ids = c(3, 9))$data,
    bayesplot::ppc_error_binned(infert$case, p)$data
  )
  fit <- short_fit(cbind(ncases, ncontrols) ~ alcgp + agegp, esoph, binomial)
  expect_equal(
    check(fit, "error_binned", draw_ids = 1:2)$data,
    bayesplot::ppc_error_binned(
      with(esoph, ncases / (ncases + ncontrols)),
      drawn(fit)[1:2, ]
    )$data
  )
  skip_if_not_installed("bayesplot", "1.16.0")
  expect_equal(
    check(binary, "calibration_overlay", draw_ids = c(3, 9))$data,
    bayesplot::ppc_calibration_overlay(infert$case, p)$data
  )
  expect_equal(
    check(binary, "calibration")$data,
    bayesplot::ppc_calibration(infert$case, prep = drawn(binary))$data
  )
  expect_refusal(check(fit, "calibration"), "binary response")
})

test_that("counts get bars", {
  fit <- short_fit(breaks ~ wool, warpbreaks, poisson)
  shown <- check(fit, seed = 1)$data
  expect_equal(shown$y_obs[shown$x == 26], sum(warpbreaks$breaks == 26))
})

test_that("a check takes brms's and rstanarm's arguments", {
  new <- transform(chicks[c(1:5, 400:404), ], Time = replace(Time, 2, NA))
  shown <- check(
    growth,
    "intervals_grouped",
    newdata = new,
    re_formula = NA,
    group = "Diet",
    x = "Time",
    prob = 0.3,
    seed = 1
  )
  replicates <- drawn(growth, new[-2, ], "prediction", NA, seed = 1)
  expected <- with(new[-2, ], {
    bayesplot::ppc_intervals_grouped(weight, replicates, Time, Diet, prob = 0.3)
  })
  expect_equal(shown$data, expected$data)
  expect_equal(
    check(growth, plotfun = "ppc_hist", nreps = 2, seed = 1)$data,
    check(growth, "hist", 2, seed = 1)$data
  )
  shown <- check(growth, prefix = "ppd", newdata = new[-1], ndraws = 3)$data
  expect_equal(nrow(shown), 3 * 9)
  expect_refusal(check(growth, banana = 1), "no argument `banana`")
  expect_refusal(check(growth, group = "Diet"), "takes no `group`")
  expect_refusal(check(growth, "stat_grouped"), "needs `group`")
  expect_refusal(check(growth, "intervals", x = 1:3), "578 values")
})

test_that("leave-one-out checks weigh the draws that they show", {
  skip_if_not_installed("loo")
  fit <- short_fit(breaks ~ wool, warpbreaks, draws = 300)
  expected <- bayesplot::ppc_loo_intervals(
    warpbreaks$breaks,
    drawn(fit, type = "prediction", seed = 1),
    loo::loo(fit, save_psis = TRUE)$psis_object
  )
  expect_equal(check(fit, "loo_intervals", seed = 1)$data, expected$data)
  expect_refusal(check(fit, "loo_pit_qq", newdata = warpbreaks), "`newdata`")
})

test_that("bayesplot's diagnostics are of each variable", {
  table <- summary(growth)["sigma", ]
  expect_equal(bayesplot::rhat(growth)[["sigma"]], table$rhat)
  expect_equal(
    bayesplot::neff_ratio(growth, pars = "sigma"),
    c(sigma = min(table$ess_bulk, table$ess_tail) / 400)
  )
  expect_refusal(bayesplot::nuts_params(growth), "NUTS")
})
