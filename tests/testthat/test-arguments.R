# Arguments that are given by row, and those of other packages.

test_that("one number stands for every row, in new data too", {
  new <- eight_schools[2:3, 1, drop = FALSE]
  data <- transform(eight_schools, s = 9, k = 30, p = 1:8 / 30, o = 0.5)
  expect_alike <- function(one, each) {
    expect_same_draws(one, each)
    expect_equal(
      predict(one, new, "prediction", seed = 1),
      predict(each, data[2:3, ], "prediction", seed = 1)
    )
  }
  expect_alike(
    short_fit(y ~ (1 | school), data, se = 9, subset = -1),
    short_fit(y ~ (1 | school), data, se = s, subset = -1)
  )
  expect_alike(
    short_fit(p ~ (1 | school), data, binomial, weights = 30, offset = 0.5),
    short_fit(p ~ (1 | school), data, binomial, weights = k, offset = o)
  )
  expect_refusal(short_fit(y ~ 1, data, se = TRUE), "known standard errors")
  expect_refusal(short_fit(y ~ 1, data, se = "s"), "without quotes")
  expect_refusal(short_fit(y ~ 1, data, se = NA_real_), "finite number")
  expect_refusal(short_fit(y ~ 1, data, se = 0), "not positive")
  expect_refusal(short_fit(y ~ 1, data, se = 1:2), "lengths differ")
})

test_that("na.exclude keeps the places of rows with zero weight", {
  data <- transform(airquality, w = as.double(Day %% 3 != 0))
  for (formula in c(Ozone ~ Wind, Temp ~ Wind)) {
    fit <- suppressMessages(
      short_fit(formula, data, weights = w, na.action = "na.exclude")
    )
    y <- data[[all.vars(formula)[1]]]
    expected <- replace(predict(fit, data)$estimate, is.na(y) | data$w == 0, NA)
    expect_equal(fitted(fit), setNames(expected, 1:153))
    expect_equal(colMeans(fitted(fit, summary = FALSE)), fitted(fit))
    expect_equal(residuals(fit), y - fitted(fit))
  }
  expect_length(fitted(short_fit(Temp ~ Wind, data, weights = w)), sum(data$w))
})

test_that("a hint gives the conversion that another package's argument needs", {
  advice <- function(...) {
    tryCatch(gibbs_glmm(y ~ 1, eight_schools, ...), error = conditionMessage)
  }
  expect_match(advice(vi = v), "`se = sqrt(vi)`", fixed = TRUE)
  expect_match(advice(V = v), "`se = sqrt(V)`", fixed = TRUE)
  expect_match(advice(mev = v), "`se = sqrt(mev)`", fixed = TRUE)
  expect_match(advice(ginverse = q), "known_precision")
  expect_match(advice(sample_prior = "yes"), "second fit")
  expect_match(advice(ziformula = ~1), "zero_inflated_poisson")
  expect_match(advice(silent = TRUE), "progress = FALSE")
  expect_match(advice(wieghts = 1), "use `weights`")
  expect_match(advice(chain = 1), "use `chains`")
  expect_match(advice(prior = list(), pr = TRUE), "use `keep_effects`")
  for (name in c("sd", "W", "ni", "n", "pl", "rho", "newdata", "cor")) {
    unlike <- c(stats::setNames(list(1), name), na.action = na.omit)
    expect_match(do.call(advice, unlike), "the arguments are")
  }
  ours <- vapply(argument_hints, `[[`, "", "ours")
  expect_equal(setdiff(ours, names(formals(gibbs_glmm))), character())
})

test_that("numbers in `subset` are row numbers", {
  fit <- function(rows) short_fit(weight ~ Time, chicks, subset = rows)
  for (rows in list(chicks$Time, c(1:9, 600), 1:9 + 0.5, rep(0:1, 289))) {
    expect_refusal(fit(rows), "row numbers from 1 to 578")
  }
  expect_equal(nobs(fit(rep(1:289, 2))), 578)
})
