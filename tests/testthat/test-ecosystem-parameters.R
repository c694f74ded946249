skip_if_not_installed("parameters")

fit <- survey_fit(count ~ a + x + (1 | g), "negbinomial")
draws <- as.matrix(fit)
medians <- apply(draws, 2, median)
table_of <- function(...) parameters::model_parameters(fit, ...)

test_that("model_parameters() gives the table", {
  found <- table_of(ci = 0.8)
  expect_setequal(found$Parameter, c("b_Intercept", "b_a2", "b_x", "shape"))
  expect_equal(found$Median, unname(medians[found$Parameter]))
  expect_equal(
    found$CI_high,
    unname(confint(fit, level = 0.8)[found$Parameter, 2])
  )
  expect_output(suppressMessages(print(found)), "80% CI")
  found <- table_of(effects = "all")
  expect_setequal(found$Parameter, colnames(draws))
  expect_equal(found$Parameter[found$Effects == "random"], "sd_g__Intercept")
  expect_equal(table_of(keep = "^b_", drop = "Int|a2")$Parameter, "b_x")
  expect_refusal(table_of(standardize = "refit"), "`standardize`")
})

test_that("only coefficients are exponentiated", {
  found <- table_of(effects = "all", exponentiate = TRUE)
  expected <- c(exp(medians[1:3]), medians[4:5])
  expect_equal(found$Median, unname(expected[found$Parameter]))
})

test_that("errors and p-values come from the draws", {
  expect_equal(
    parameters::standard_error(fit)$SE,
    unname(apply(draws[, 1:3], 2, sd))
  )
  above <- unname(colMeans(draws[, 1:3] > 0))
  expect_equal(parameters::p_value(fit)$p, 2 * pmin(above, 1 - above))
})
