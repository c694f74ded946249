# The vector kernels beside plain dense algebra.

# The log density of the response and the sds, with every effect integrated out.
dense_log_marginal <- function(model, values) {
  matrices <- model_matrices(model)
  table <- model$table
  weights <- model$frame[["(weights)"]]
  covariance <- 9 * tcrossprod(matrices$x) + diag(values[["sigma"]]^2 / weights)
  for (i in seq_along(model$terms)) {
    sds <- values[term_columns(table, i, "sd")]
    sigma <- tcrossprod(sds) *
      correlation_matrix(values[term_columns(table, i, "cor")], length(sds))
    covariance <- covariance +
      matrices$z[[i]] %*%
        sigma %*%
        t(matrices$z[[i]]) *
        outer(matrices$level[[i]], matrices$level[[i]], `==`)
  }
  root <- chol(covariance)
  residual <- backsolve(
    root,
    model$frame$y - rowSums(matrices$x),
    transpose = TRUE
  )
  positive <- values[table$class %in% c("sd", "sigma")]
  -sum(log(diag(root))) - sum(residual^2) / 2 + sum(log(positive) - positive)
}

marginal_gap <- function(formula, plan, simd, scales) {
  withr::local_options(hgibbs.simd = simd)
  normal <- prior_normal(1, 3)
  fit <- short_fit(
    formula,
    mixed_design(60),
    weights = w,
    draws = 1,
    chains = 1,
    warmup = 0,
    prior = list(
      b = normal,
      b_Intercept = normal,
      sd = prior_exponential(1),
      sigma = prior_exponential(1)
    )
  )
  model <- fit_record(fit)$model
  model$plan <- plan
  # The correlations stay put, so their prior cancels.
  differences <- vapply(
    scales,
    function(scale) {
      values <- as.matrix(fit)[1, ]
      sds <- model$table$class == "sd"
      values[sds] <- scale * seq_len(sum(sds)) / sum(sds)
      values[["sigma"]] <- 1 + 1 / (1 + scale)
      state <- glmm_state(model, values)
      glmm_log_marginal(model, glmm_design(model), state, most_lanes()) -
        dense_log_marginal(model, values)
    },
    1
  )
  diff(range(differences))
}

for (simd in c("baseline", "avx2", "avx512")) {
  test_that(paste("the marginal density is right with", simd), {
    expect_marginal <- function(formula, ...) {
      scales <- c(1e-12, 0.1, 1, 300)
      expect_lt(
        marginal_gap(formula, forced_plan(list(...)), simd, scales),
        1e-7
      )
    }
    for (fixed in c("x", "x + z", "x * z", "x * z + w")) {
      expect_marginal(reformulate(c(fixed, "(1 | inner)"), "y"), 1, NULL)
    }
    expect_marginal(
      y ~ x + (x | inner) + (x + z | mid) + (1 | outer),
      1:3,
      NULL
    )
    expect_marginal(y ~ x + (x * z | inner) + (x | a) + (1 | b), 1, 2:3)
    expect_marginal(y ~ x + (x * z + w | inner) + (z || mid) + (1 | a), 1:2, 3)
  })
}

test_that("every instruction set gives the same draws, to rounding", {
  fit_with <- function(simd) {
    withr::local_options(hgibbs.simd = simd)
    short_fit(
      y ~ x + (x | inner) + (1 | mid) + (1 | a),
      mixed_design(),
      warmup = 0
    )
  }
  expect_same_draws(fit_with("baseline"), fit_with("avx2"))
  expect_same_draws(fit_with("baseline"), fit_with("avx512"))
  expect_refusal(fit_with("mmx"), "hgibbs.simd")
})

plan_of <- function(formula, data) {
  fit <- short_fit(formula, data, draws = 1, chains = 1, warmup = 0)
  lapply(fit_record(fit)$model$plan, function(x) sort(c(x$tiers, x$border))[-1])
}

test_that("the planner splits large crossed factors, and not nested ones", {
  withr::local_seed(1)
  data <- data.frame(
    y = rnorm(20000),
    s = sample(1000, 20000, TRUE),
    d = sample(500, 20000, TRUE)
  )
  expect_equal(
    plan_of(y ~ (1 | s) + (1 | d) + (1 | I(d %% 20)), data),
    list(1, 2:3)
  )
})

test_that("the planner joins factors that are nearly nested", {
  withr::local_seed(1)
  data <- data.frame(y = rnorm(4000), class = rep(1:200, each = 20))
  data$school <- replace(data$class %/% 20, 1:10 * 300, 1)
  expect_equal(plan_of(y ~ (1 | class) + (1 | school), data), list(1:2))
})

test_that("the planner draws an interaction with each of its parents", {
  withr::local_seed(1)
  data <- expand.grid(a = 1:100, b = 1:100, again = 1:2)
  data$y <- rnorm(nrow(data))
  expect_equal(plan_of(y ~ (1 | a * b), data), list(c(1, 3), 2:3))
})
