# A slice of bench/calibration.R.

test_that("ranks are uniform for each family and each structure", {
  chosen <- calibration_families()[c(
    "student",
    "cloglog",
    "inflated_poisson",
    "ordinal_logit"
  )]
  ranks <- Map(calibration_ranks, chosen, calibration_structures, 100)
  expect_gt(adjusted_p(unlist(lapply(ranks, uniformity))), 0.01)
})

test_that("a variance that is 5% off is caught", {
  expect_gt(adjusted_p(uniformity(many_group_ranks(120))), 0.01)
  expect_lt(adjusted_p(uniformity(many_group_ranks(120, 0.05))), 0.001)
})
