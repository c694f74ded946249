# Formulas that would be fitted as something else, or are very wide.

refused <- function(formula, pattern) {
  expect_refusal(short_fit(formula, chicks), pattern)
}

test_that("other packages' covariance structures are refused", {
  refused(weight ~ exp(Time + 0 | Chick), "covariance structure.*`cov`")
  refused(weight ~ Time + homdiag(Time | Chick), "covariance structure")
  refused(weight ~ glmmTMB::exp(Time + 0 | Chick), "covariance structure")
  refused(weight ~ sqrt(1 | Time), "covariance structure")
  refused(weight ~ Time - (1 | Chick), "parentheses")
  expect_same_draws(
    short_fit(weight ~ as.numeric(Time > 9 | Diet == 1), chicks),
    short_fit(weight ~ I(Time > 9 | Diet == 1), chicks)
  )
})

test_that("special calls are refused, whether or not they can be evaluated", {
  refused(weight ~ s(Time), "`s\\(Time\\)`.*ns\\(")
  refused(weight ~ Diet:mo(Time), "`mo\\(Time\\)`")
  refused(weight ~ (1 | gr(Chick)), "`gr\\(Chick\\)`")
  refused(weight ~ Time + Error(Chick), "\\(1 \\| g\\)")
  refused(weight ~ (lag(Time) | Chick), "shifts no values")
  skip_if_not_installed("survival")
  frailty <- survival::frailty
  cluster <- survival::cluster
  strata <- survival::strata
  refused(weight ~ Time + frailty(Chick), "frailty.*\\(1 \\| g\\)")
  refused(weight ~ Time + cluster(Chick), "cluster")
  refused(weight ~ Time * strata(Diet), "stratum")
  refused(weight ~ survival::pspline(Time), "penalty")
  expect_same_draws(
    short_fit(weight ~ (1 | strata(Diet)), chicks),
    short_fit(weight ~ (1 | Diet), chicks)
  )
})

test_that("a user's own function may have a special name", {
  s <- function(x) x / 2
  expect_same_draws(
    short_fit(weight ~ s(Time), chicks),
    short_fit(weight ~ I(Time / 2), chicks)
  )
})

test_that("an offset is added, or refused", {
  refused(weight ~ Diet - offset(Time), "must be added")
  refused(weight ~ Diet:offset(Time) + (1 | Chick), "must be added")
  refused(weight ~ stats::offset(Time), "without its package")
  expect_same_draws(
    short_fit(weight ~ -1 + (Diet + offset(Time)) + (1 | Chick), chicks),
    short_fit(weight ~ 0 + Diet + (1 | Chick), chicks, offset = Time)
  )
})

test_that("a formula that is too wide is refused before it is expanded", {
  wide <- as.data.frame(matrix(sin((1:30000)^2), 10))
  expect_refusal(short_fit(V1 ~ ., wide), "2,999 terms.*1,000 coef")
  expect_refusal(short_fit(V1 ~ .^3, wide[1:501]), "20,833,750 terms")
  expect_refusal(short_fit(V1 ~ ., wide[1:1001]), "1,001 columns in the co.*s,")
})

test_that("a formula may spell out as many terms as the limit allows", {
  names <- paste0("x", 1:999)
  formula <- stats::reformulate(c(names[1:9], "(1 | g)", names[-(1:9)]), "y")
  parts <- split_formula(formula, NULL)
  expect_equal(attr(parts$fixed, "term.labels"), names)
  expect_length(parts$bars, 1)
})

test_that("no part of a formula is ignored", {
  refused(weight ~ Time + Time^2, "Write I\\(Time\\^2\\)")
  refused(weight ~ (log1p(Time)^2 | Chick), "not a power")
  refused(weight ~ (1 | Chick + offset(Time)), "has an offset")
  expect_same_draws(
    short_fit(weight ~ (Time + Diet)^2, chicks),
    short_fit(weight ~ Time * Diet, chicks)
  )
})
