visits <- withr::with_seed(1, {
  data <- expand.grid(visit = factor(1:3), id = 1:40)
  transform(
    data,
    row = seq_along(id),
    time = as.numeric(visit),
    x = rnorm(120),
    y = rnorm(40)[id] + rnorm(120),
    level = rnorm(40)[id],
    count = rbinom(120, 5, 0.4),
    size = runif(120, 0.5, 2)
  )
})
fit_visits <- function(formula, ..., data = visits) {
  suppressMessages(short_fit(formula, data, ..., draws = 2, warmup = 2))
}
expect_fit <- function(code) expect_s3_class(code, "hgibbs_glmm")

test_that("effects that mimic the residual are refused", {
  for (family in c("gaussian", "student")) {
    expect_refusal(fit_visits(y ~ (0 + visit | id), family), "`id`.*`sigma`")
  }
  expect_refusal(fit_visits(y ~ (visit | id)), "`id`.*3 effects")
  expect_refusal(fit_visits(y ~ (0 + visit || id)), "`id`")
  expect_refusal(fit_visits(y ~ (visit | id), data = visits[-(1:4), ]), "`id`")
  two <- visits[visits$time < 3, ]
  expect_refusal(fit_visits(y ~ (time | id), data = two), "`id`")
  expect_refusal(fit_visits(y ~ (x | row)), "`row`")
  expect_refusal(fit_visits(size ~ (1 | row), Gamma("log")), "`row`.*`shape`")
  for (family in c("binomial", "cumulative")) {
    expect_refusal(fit_visits(I(1 * (y > 0)) ~ (1 | row), family), "one row")
    expect_refusal(fit_visits(I(1 * (y > 0)) ~ (visit | id), family), "`id`")
  }
})

test_that("models that are identified are fitted", {
  expect_fit(fit_visits(cbind(count, 5 - count) ~ (1 | row), binomial))
  expect_fit(fit_visits(count ~ (1 | row), poisson))
  expect_fit(fit_visits(y ~ (1 | row), se = size))
  expect_fit(fit_visits(y ~ (1 | row), weights = size))
  expect_fit(fit_visits(y ~ (0 + x | row)))
  expect_fit(fit_visits(y ~ (time | id)))
  expect_fit(fit_visits(y ~ (x | id), data = visits[visits$time < 3, ]))
  expect_fit(fit_visits(y ~ (1 | id) + (0 + x | I(-id))))
  expect_fit(fit_visits(size ~ x + (x | id), Gamma("log")))
  expect_fit(fit_visits(round(4 * y) ~ x + (1 | id), "student"))
  k <- 0.5^abs(outer(1:120, 1:120, `-`))
  dimnames(k) <- list(1:120, 1:120)
  expect_fit(fit_visits(I(y > 0) ~ (1 | row), binomial, cov = list(row = k)))
})

test_that("a prior that settles the matter lifts a refusal", {
  known <- prior_normal(1, 0.05)
  expect_fit(fit_visits(y ~ (1 | row), prior = list(sigma = known)))
  expect_fit(fit_visits(I(y > 0) ~ (1 | row), binomial, list(sd = known)))
  bounded <- list(sigma = prior_inv_gamma(3, 2))
  expect_fit(fit_visits(level ~ (1 | id), prior = bounded))
  # A normal prior leaves mass at zero, where the likelihood has no limit.
  expect_refusal(
    fit_visits(level ~ (1 | id), prior = list(sigma = known)),
    "constant"
  )
})

test_that("a response that leaves no residual is refused", {
  for (family in list("gaussian", "student", Gamma("log"))) {
    expect_refusal(
      fit_visits(exp(level) ~ x + (1 | id), family),
      "constant within each level of `id`"
    )
  }
  expect_refusal(
    fit_visits(I(level * time + x) ~ x + (time | id), "student"),
    "exactly within each level of `id`"
  )
  expect_refusal(
    fit_visits(exp(level + x) ~ x + (1 | id), Gamma("log")),
    "exactly within each level of `id`"
  )
  expect_refusal(fit_visits(exp(x) ~ x, Gamma("log")), "exactly")
  expect_refusal(
    fit_visits(I(level > 0) ~ x + (1 | id), binomial),
    "constant within each level of `id`"
  )
})

test_that("a response that crossed factors fit exactly is refused", {
  formula <- I(level + time^2 + x + 10) ~ x + (1 | id) + (1 | visit)
  data <- visits[-c(2, 7, 30), ]
  expect_refusal(gibbs_glmm(formula, data, seed = 1), "exactly")
  expect_refusal(fit_visits(formula, "student", data = data), "exactly by")
  expect_refusal(
    fit_visits(update(formula, exp(.) ~ .), Gamma("log"), data = data),
    "exactly by `id`, `visit`"
  )
  expect_fit(fit_visits(y ~ x + (1 | id) + (1 | visit), "student"))
})

test_that("Student's t is refused when most responses are tied", {
  tied <- function(rows, value) {
    transform(visits, y = ifelse(row <= rows, value, y))
  }
  expect_refusal(fit_visits(y ~ x, "student", data = tied(61, 2)), "over half")
  expect_fit(fit_visits(y ~ x, "student", data = tied(50, 2)))
  expect_refusal(
    fit_visits(y ~ visit, "student", data = tied(80, visits$time)),
    "tied within the cells"
  )
  expect_refusal(
    fit_visits(y ~ (1 | id), "student", data = tied(80, visits$level)),
    "tied within the levels of `id`"
  )
})

test_that("groups that the coefficients already tell apart are named", {
  expect_warning(fit_visits(y ~ visit + (1 | visit)), "level of `visit`")
  expect_no_warning(fit_visits(y ~ time + x + size + (1 | visit)))
})

test_that("an interaction written in two orders is one column", {
  expect_refusal(
    short_fit(y ~ (0 + x:z | a) + (0 + z:x | a), mixed_design()),
    "`z:x` varies over `a` in more than one term"
  )
})
