updated <- function(...) without_convergence(update(...))

test_that("update() keeps the data and objects that were fitted", {
  data <- transform(chicks, w = 1 + Time)
  power <- 2
  keep <- data$Time > 0
  fit <- short_fit(
    weight ~ I(Time^power) + (Time || Chick),
    data,
    weights = w,
    subset = keep,
    thin = 2
  )
  expected <- short_fit(
    weight ~ I(Time^power) + (Time || Chick) + Diet,
    data,
    weights = w,
    subset = keep,
    thin = 2
  )
  data <- power <- keep <- "something else"
  expect_same_draws(updated(fit), fit)
  expect_same_draws(updated(fit, . ~ . + Diet), expected)
})

test_that("update() takes new arguments from where they were written", {
  fit <- short_fit(weight ~ Time, chicks, offset = Time)
  refit <- function() {
    own <- 1 + chicks$Time
    squared <- chicks$Time^2
    updated(fit, ~ . + squared, weights = own, offset = NULL, draws = 7)
  }
  expect_same_draws(
    refit(),
    short_fit(weight ~ Time + I(Time^2), chicks, weights = 1 + Time, draws = 7)
  )
  expect_equal(nobs(updated(fit, data = chicks[1:50, ], subset = Time > 0)), 45)
  expect_refusal(update(fit, iter = 10), "use `draws`")
  expect_refusal(update(fit, ". ~ 1"), "must be a formula")
  expect_refusal(update(fit, . ~ ., chicks), "a name for every")
})

test_that("update() drops the priors of terms that have gone, and only those", {
  prior <- list(b_Time = prior_normal(1, 2), sd = prior_exponential(1))
  fit <- short_fit(weight ~ Time + (1 | Chick), chicks, prior = prior)
  expect_same_draws(
    updated(fit, . ~ . - (1 | Chick)),
    short_fit(weight ~ Time, chicks, prior = prior[1])
  )
  expect_refusal(update(fit, . ~ . - Time, prior = prior), "`b_Time`")
})
