# coef() adds each group effect to the coefficient of the same column.

growth <- transform(chicks, late = as.double(Time > 10), f = factor(Time %% 3))

test_that("the order of an interaction's variables does not matter", {
  fit <- short_fit(weight ~ Time * late + (late * Time || Chick), growth)
  sums <- coef(fit)$Chick
  expect_named(sums, c("(Intercept)", "Time", "late", "Time:late"))
  x <- model.matrix(~ Time * late, growth)
  expect_equal(rowSums(x * as.matrix(sums)[growth$Chick, ]), fitted(fit))
  expect_equal(colMeans(coef(fit, summary = FALSE)$Chick), as.matrix(sums))
})

test_that("one label on different columns is not summed", {
  contrasts(growth$f) <- contr.sum(3)
  fit <- short_fit(weight ~ f + (0 + f | Chick) + (1 | Diet), growth)
  sums <- coef(fit)
  expect_named(sums$Chick, c("(Intercept)", "f1", "f2", "f0", "f1.1", "f2.1"))
  expect_equal(sums$Chick$f1, rep(fixef(fit)[["f1"]], 50))
  expect_equal(sums$Chick$f1.1, ranef(fit)$Chick$f1)
  expect_equal(sums$Diet[[1]], fixef(fit)[[1]] + ranef(fit)$Diet[[1]])
})

test_that("thresholds, and a model without coefficients, leave effects alone", {
  fit <- short_fit(ordered(f) ~ late + (late | Chick), growth, "cumulative")
  sums <- coef(fit)$Chick
  expect_named(sums, c("0|1", "1|2", "late", "(Intercept)"))
  expect_equal(sums$late, fixef(fit)[["late"]] + ranef(fit)$Chick$late)
  bare <- short_fit(weight ~ 0 + (1 | Chick), growth)
  expect_equal(coef(bare)$Chick[[1]], ranef(bare)$Chick[[1]])
})
