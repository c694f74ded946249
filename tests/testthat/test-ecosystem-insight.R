skip_if_not_installed("insight")

fit <- survey_fit(count ~ a + (1 | g), "zero_inflated_negbinomial")

test_that("insight knows the model and its parameters", {
  found <- insight::model_info(fit)
  flags <- c("bayesian", "count", "negbin", "zero_inflated", "mixed")
  expect_true(all(unlist(found[paste0("is_", flags)])))
  expect_false(found$is_linear || found$is_binomial)
  expect_equal(insight::find_parameters(fit)$random, "sd_g__Intercept")
  expect_equal(as.matrix(insight::get_parameters(fit)), as.matrix(fit)[, 1:2])
  expect_equal(
    insight::get_parameters(fit, summary = TRUE)$Estimate,
    unname(fixef(fit))
  )
  expect_equal(insight::get_intercept(fit), fixef(fit)[[1]])
  expect_refusal(insight::get_priors(fit), "get_priors")
})

test_that("get_predicted() summarises the draws", {
  rows <- survey_rows[c(1, 50, 100), ]
  found <- insight::get_predicted(fit, data = rows, ci = 0.8)
  expected <- drawn(fit, rows)
  expect_equal(as.vector(found), colMeans(expected))
  expect_equal(
    as.data.frame(found)$CI_low,
    apply(expected, 2, quantile, 0.1, names = FALSE)
  )
  found <- insight::get_predicted(fit, rows, "link", include_random = FALSE)
  expect_equal(as.vector(found), fixef(fit)[[1]] + c(0, 1, 1) * fixef(fit)[[2]])
  expect_refusal(insight::get_predicted(fit, predict = "class"), "`predict`")
})
