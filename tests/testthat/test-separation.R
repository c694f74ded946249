# The coefficients that a fit's one warning names; none if it gives no warning.
unsettled <- function(...) {
  warnings <- testthat::capture_warnings(short_fit(...))
  stopifnot(length(warnings) <= 1)
  unlist(regmatches(warnings, gregexpr("b_[^`]+", warnings))) %||% character()
}

with_empty_level <- function(rows, others = 0) {
  withr::with_seed(1, {
    data <- data.frame(rare = rep(1:0, c(10, rows)))
    data$x <- matrix(rnorm(nrow(data) * (others + 1)), nrow(data))
    transform(data, y = rpois(nrow(data), 2) * (1 - rare))
  })
}

test_that("a level without events is moderate, whatever else there is", {
  estimate <- function(...) {
    expect_warning(
      fit <- gibbs_glmm(y ~ rare + x, with_empty_level(...), poisson, seed = 1),
      "settle `b_rare`:",
      class = "hgibbs_separation"
    )
    fixef(fit)[["rare"]]
  }
  found <- c(estimate(200), estimate(20000), estimate(400, others = 30))
  expect_gt(min(found), -10)
  expect_lt(abs(found[2] - found[1]), 0.5)
})

test_that("an open level whose rows are saturated drags nothing with it", {
  withr::local_seed(1)
  data <- data.frame(x = c(99, 178, exp(rnorm(250, 0, 2))))
  data$rare <- rep(1:0, c(2, 250))
  data$y <- rbinom(252, 1, plogis(1.5 * data$x - 1))
  expect_warning(
    fit <- gibbs_glmm(y ~ x + rare, data, binomial, seed = 1),
    "settle `b_rare`:"
  )
  expect_lt(prod(confint(fit, "b_rare")), 0)
  without <- gibbs_glmm(y ~ x, data[-(1:2), ], binomial, seed = 2)
  slopes <- cbind(as.matrix(fit)[, "b_x"], as.matrix(without)[, "b_x"])
  expect_lt(abs(diff(colMeans(slopes))) / sd(slopes[, 2]), 0.25)
})

test_that("the warning names what is unsettled, in every family that has it", {
  data <- with_empty_level(100)
  expect_equal(unsettled(y ~ rare + x, data, "negbinomial"), "b_rare")
  expect_equal(unsettled(y ~ rare, data, "zero_inflated_poisson"), "b_rare")
  expect_equal(unsettled(y ~ rare + x, data, "cumulative"), "b_rare")
  expect_equal(unsettled(y > 1 ~ rare + x, data, binomial("probit")), "b_rare")
  expect_equal(
    unsettled(y ~ I(1 - rare) + x, data, poisson),
    c("b_Intercept", "b_I(1 - rare)")
  )
  expect_equal(unsettled(x[, 1] > 0 ~ 0 + x, data, binomial), "b_x")
  no_trials <- cbind(y, 2 * (1 - rare)) ~ rare + x
  expect_equal(unsettled(no_trials, data, binomial), "b_rare")
  data$rank <- findInterval(data$x, c(-1, 0, 1))
  expect_true("b_x" %in% unsettled(rank ~ x, data, "cumulative"))
  expect_equal(
    unsettled(ordered(pmin(y, 2), 0:3) ~ x, data, "cumulative"),
    "b_Intercept[3]"
  )
})

test_that("there is no warning where the data or the user's prior settle it", {
  data <- with_empty_level(100)
  none <- character()
  slopes <- list(b = prior_normal(0, 2))
  expect_equal(unsettled(y ~ rare, data, poisson, slopes), none)
  expect_equal(unsettled(y ~ I(1 - rare), data, poisson, slopes), none)
  expect_equal(unsettled(y ~ rare, data, poisson, prior_only = TRUE), none)
  data$y[1] <- 1
  expect_equal(unsettled(y ~ rare + x, data, poisson), none)
  # The level is all below the median, but not all in the first category.
  expect_equal(unsettled(y ~ rare + x, data, "cumulative"), none)
  far <- data.frame(x = c(-3:3, 1e6), y = c(0, 0, 1, 0, 1, 0, 1, 1))
  expect_equal(unsettled(y ~ x, far, binomial), none)
})
