skip_without_marginaleffects()

growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)
few <- chicks[c(1, 300, 578), ]
b <- fixef(growth, summary = FALSE)

# marginaleffects warns of any option that it does not know for a class.
predicted <- function(...) {
  suppressWarnings(marginaleffects::predictions(growth, newdata = few, ...))
}

test_that("marginaleffects contrasts the draws", {
  expect_equal(predicted()$estimate, apply(drawn(growth, few), 2, median))
  found <- marginaleffects::avg_comparisons(growth, variables = "Diet")
  expect_equal(found$estimate, unname(apply(b[, 3:5], 2, median)))
  expect_equal(found$conf.low, unname(confint(growth)[3:5, 1]))
  suppressWarnings({
    slope <- marginaleffects::avg_slopes(
      growth,
      variables = "Time",
      re.form = NA
    )
    new <- marginaleffects::comparisons(
      growth,
      newdata = transform(few[1, ], Chick = "new"),
      variables = "Diet",
      allow.new.levels = TRUE
    )
  })
  expect_equal(slope$estimate, median(b[, "Time"]))
  expect_equal(new$conf.low, found$conf.low)
  expect_setequal(marginaleffects::avg_slopes(growth)$term, c("Time", "Diet"))
})

test_that("hypotheses() summarises the posterior", {
  withr::local_options(marginaleffects_safe = FALSE)
  tested <- function(...) {
    found <- marginaleffects::hypotheses(growth, ...)
    c(found$estimate, found$std.error)
  }
  moments <- function(x) unname(c(colMeans(x), apply(x, 2, sd)))
  expect_equal(tested("b2 = 0"), moments(cbind(b[, 2])), tolerance = 1e-5)
  expect_equal(
    tested("Diet3 = Diet2"),
    moments(cbind(b[, 4] - b[, 3])),
    tolerance = 1e-5
  )
  expect_equal(
    tested("log(Time) = 0")[2],
    sd(b[, 2]) / mean(b[, 2]),
    tolerance = 1e-4
  )
  expect_equal(tested(), moments(b), tolerance = 1e-5)
})

test_that("brms's options are honoured or refused", {
  expect_equal(
    predicted(re_formula = NA, draw_ids = 7)$estimate,
    drawn(growth, few, re.form = NA)[7, ]
  )
  expect_error(predicted(dpar = "sigma"), "`dpar`")
  expect_error(predicted(resp = "weight"), "`resp`")
  expect_error(predicted(include_random = FALSE), "`include_random`")
  expect_error(predicted(sample_new_levels = "old_levels"), "gaussian")
  expect_error(predicted(vcov = "HC3"), "`vcov`")
  expect_error(marginaleffects::set_coef(growth, b[1, ]), "cannot be set")
})
