columns_of <- function(...) coda::varnames(short_fit(...))

test_that("columns are named and ordered as documented", {
  fit <- short_fit(y ~ x + (x + z | a) + (1 | outer / mid), mixed_design())
  expect_equal(
    coda::varnames(fit),
    c(
      "b_Intercept",
      "b_x",
      "sd_a__Intercept",
      "sd_a__x",
      "sd_a__z",
      "sd_outer__Intercept",
      "sd_outer:mid__Intercept",
      "cor_a__Intercept__x",
      "cor_a__Intercept__z",
      "cor_a__x__z",
      "sigma"
    )
  )
  effects <- coda::varnames(coda::as.mcmc.list(fit, effects = TRUE))[-(1:11)]
  expect_equal(
    effects[c(1, 2, 6, 16, 24)],
    c(
      "r_a[1,Intercept]",
      "r_a[2,Intercept]",
      "r_a[1,x]",
      "r_outer[1,Intercept]",
      "r_outer:mid[3:6,Intercept]"
    )
  )
})

test_that("a double bar removes the correlations among a factor's columns", {
  expect_equal(
    columns_of(y ~ (b || a), mixed_design()),
    c("b_Intercept", "sd_a__Intercept", "sd_a__b2", "sd_a__b3", "sigma")
  )
})

test_that("equivalent spellings give the same draws", {
  expect_same_draws(
    short_fit(weight ~ Time + (Time || Chick), chicks),
    short_fit(weight ~ (1 | Chick) + Time + (0 + Time | Chick), chicks)
  )
  expect_same_draws(
    short_fit(weight ~ (1 | Diet / Chick), chicks),
    short_fit(weight ~ 1 + ((1 | Diet) + (1 | Diet:Chick)), chicks)
  )
  offset <- short_fit(weight ~ offset(3 * Time) + (1 | Chick), chicks)
  expect_same_draws(
    offset,
    short_fit(I(weight - 3 * Time) ~ (1 | Chick), chicks)
  )
  expect_same_draws(
    offset,
    short_fit(weight ~ offset(Time) + (1 | Chick), chicks, offset = 2 * Time)
  )
})

test_that("the order of terms leaves the posterior unchanged", {
  data <- mixed_design()
  a <- gibbs_glmm(
    y ~ x + z + (x + z | inner) + (1 | a),
    data,
    draws = 3000,
    seed = 1
  )
  b <- gibbs_glmm(
    y ~ (1 | a) + z + x + (z + x | inner),
    data,
    draws = 3000,
    seed = 2
  )
  expect_within_error(
    difference_scores(a, b, intersect(coda::varnames(a), coda::varnames(b)))
  )
})

test_that("awkward names give the same draws as plain ones", {
  odd <- setNames(chicks, c("RT (ms)", "day no.", ".who", "100%s"))
  fit <- short_fit(`RT (ms)` ~ `day no.` + `100%s` + (`day no.` | .who), odd)
  expect_same_draws(
    fit,
    short_fit(weight ~ Time + Diet + (Time | Chick), chicks)
  )
  expect_named(ranef(fit), ".who")
  expect_output(print(fit), "100%s", fixed = TRUE)
})

test_that("a dot stands for neither groups nor weights", {
  data <- mixed_design()[c("y", "x", "z", "w", "a")]
  expect_equal(
    columns_of(y ~ . + (1 | a), data, weights = w),
    c("b_Intercept", "b_x", "b_z", "sd_a__Intercept", "sigma")
  )
  expect_equal(
    columns_of(y ~ . + (1 | a) - z - w - 1, data),
    c("b_x", "sd_a__Intercept", "sigma")
  )
})

test_that("long formulas, calls as groups and bare models work", {
  names <- paste0(strrep("predictor", 12), 1:10)
  data <- cbind(mtcars, setNames(data.frame(sin(outer(1:32, 1:10)^2)), names))
  formula <- reformulate(c(names, "(1 | factor(carb))"), "mpg")
  expect_equal(
    columns_of(formula, data)[11:12],
    c(
      paste0("b_", names[10]),
      "sd_factor(carb)__Intercept"
    )
  )
  expect_equal(columns_of(mpg ~ 0, mtcars), "sigma")
  expect_equal(
    columns_of(mpg ~ 0 + (1 | cyl), mtcars),
    c("sd_cyl__Intercept", "sigma")
  )
  expect_length(columns_of(mpg ~ I(am | vs), mtcars), 3)
})

test_that("an aliased column is named and dropped, and priors stay aligned", {
  data <- subset(warpbreaks, !(wool == "B" & tension == "M"))
  expect_message(
    fit <- short_fit(
      breaks ~ wool * tension,
      data,
      prior = list(`b_woolB:tensionH` = prior_normal(77, 1e-6))
    ),
    "woolB:tensionM"
  )
  expect_equal(fixef(fit)[["woolB:tensionH"]], 77, tolerance = 1e-6)
})

test_that("coefficients that share a name get distinct columns and priors", {
  data <- transform(chicks, Diet2 = Time)
  expect_message(
    fit <- short_fit(
      weight ~ Diet + Diet2,
      data,
      prior = list(b_Diet2.1 = prior_normal(5, 1e-6))
    ),
    "b_Diet2.1"
  )
  expect_equal(unname(abs(fixef(fit) - 5) < 1e-4), 1:5 == 5)
})

test_that("malformed formulas are refused", {
  refused <- function(formula, pattern) {
    expect_refusal(short_fit(formula, chicks), pattern)
  }
  refused(~Time, "with a response")
  refused("weight ~ Time", "as.formula")
  refused(list(weight ~ 1, Time ~ 1), "list")
  refused(cbind(weight, Time) ~ 1, "matrix")
  refused(weight | se(Time) ~ 1, "`se` argument")
  refused(weight ~ Time + 1 | Chick, "parentheses")
  refused(weight ~ Time:(1 | Chick), "parentheses")
  refused(weight ~ ar1(Time | Chick), "covariance structure")
  refused(weight ~ (1 | p | Chick), "more than one bar")
  refused(weight ~ (0 | Chick), "no columns")
  refused(weight ~ (1 | 1), "no grouping variable")
  refused(weight ~ (offset(Time) | Chick), "offset")
  refused(weight ~ (1 | Chick) + (Time | Chick), "more than one term")
  refused(weight ~ weight, "also a predictor")
  refused(weight ~ absent, "absent")
})

test_that("models past the size limits are refused before they are built", {
  data <- data.frame(y = sin(1:1e5), id = factor(1:1e5), g = 1:2)
  expect_refusal(short_fit(y ~ id, data), "100,000 columns.*`id`")
  expect_refusal(short_fit(y ~ (id | g), data), "limit is 50")
  expect_refusal(short_fit(y ~ 1, data, draws = 2e9), "GB of memory")
})
