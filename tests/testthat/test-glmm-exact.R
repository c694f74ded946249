# The posterior beside answers found without sampling.

# Means and sds from a log density on a grid, which has a column for each.
grid_moments <- function(grid, log_density) {
  weight <- exp(log_density - max(log_density))
  weight <- weight / sum(weight)
  mean <- colSums(grid * weight)
  list(
    weight = weight,
    mean = mean,
    sd = sqrt(colSums(grid^2 * weight) - mean^2)
  )
}

midpoints <- function(to, n) (seq_len(n) - 0.5) * to / n

# Group means `y` of sampling variance `v`, given the sd between groups, under a
# normal prior on their common mean: the log likelihood, and the conditional
# moments of that mean and of the first group's effect.
one_way <- function(y, v, sd, prior_mean, prior_sd) {
  total <- v + sd^2
  precision <- sum(1 / total) + 1 / prior_sd^2
  centre <- (sum(y / total) + prior_mean / prior_sd^2) / precision
  shrink <- sd^2 / total[1]
  c(
    log_likelihood = -0.5 *
      (sum(log(total) + (y - centre)^2 / total) +
        (centre - prior_mean)^2 / prior_sd^2 +
        log(precision)),
    b = centre,
    b_variance = 1 / precision,
    r = shrink * (y[[1]] - centre),
    r_variance = shrink * v[[1]] + shrink^2 / precision
  )
}

expect_one_way <- function(fit, grid, given, log_rest) {
  exact <- grid_moments(grid, given["log_likelihood", ] + log_rest)
  z <- sapply(names(grid), function(name) {
    moment_scores(fit, name, exact$mean[[name]], exact$sd[[name]])
  })
  mixed <- function(column, name) {
    mean <- sum(exact$weight * given[name, ])
    second <- given[name, ]^2 + given[paste0(name, "_variance"), ]
    moment_scores(
      coda::as.mcmc.list(fit, effects = TRUE),
      column,
      mean,
      sqrt(sum(exact$weight * second) - mean^2)
    )
  }
  expect_within_error(c(z, mixed(1, "b"), mixed(coda::nvar(fit) + 1, "r")))
}

test_that("eight schools agrees with quadrature", {
  fit <- gibbs_glmm(
    y ~ (1 | school),
    eight_schools,
    se = se,
    draws = 20000,
    seed = 1,
    prior = list(b_Intercept = prior_normal(0, 5), sd = prior_cauchy(0, 5))
  )
  sd <- midpoints(200, 8000)
  given <- sapply(sd, function(sd) {
    one_way(eight_schools$y, eight_schools$se^2, sd, 0, 5)
  })
  expect_one_way(
    fit,
    data.frame(sd_school__Intercept = sd),
    given,
    dcauchy(sd, 0, 5, log = TRUE)
  )
})

test_that("a one-way model with the default priors agrees with quadrature", {
  data <- chickwts
  fit <- gibbs_glmm(weight ~ (1 | feed), data, draws = 20000, seed = 1)
  s <- sqrt(mean((data$weight - mean(data$weight))^2))
  means <- c(tapply(data$weight, data$feed, mean))
  within <- sum((data$weight - means[data$feed])^2)
  grid <- expand.grid(
    sd_feed__Intercept = midpoints(800, 400),
    sigma = 30 + midpoints(70, 50)
  )
  given <- mapply(
    function(sd, sigma) {
      one_way(
        means,
        sigma^2 / c(table(data$feed)),
        sd,
        mean(data$weight),
        5 * s
      )
    },
    grid[[1]],
    grid[[2]]
  )
  log_rest <- rowSums(dt(as.matrix(grid) / s, 3, log = TRUE)) -
    (nrow(data) - length(means)) * log(grid$sigma) -
    within / 2 / grid$sigma^2
  rownames(given) <- names(one_way(1, 1, 1, 1, 1))
  expect_one_way(fit, grid, given, log_rest)
})

test_that("a common-effect model is its closed form", {
  expect_message(
    fit <- gibbs_glmm(
      y ~ 1,
      eight_schools,
      se = se,
      prior = list(b_Intercept = prior_normal(2, 3)),
      seed = 1
    ),
    "common-effect"
  )
  exact <- one_way(eight_schools$y, eight_schools$se^2, 0, 2, 3)
  expect_within_error(
    moment_scores(fit, 1, exact[["b"]], sqrt(exact[["b_variance"]]))
  )
})

test_that("prior_only draws from each literal prior", {
  fit <- gibbs_glmm(
    y ~ x + z + (x + z | inner) + (1 | a) + (1 | b),
    mixed_design(),
    prior = list(
      b_Intercept = prior_normal(250, 100),
      b = prior_student_t(3, -1, 2),
      b_z = prior_cauchy(0, 0.1),
      sd = prior_exponential(0.05),
      sd_inner__x = prior_normal(1, 2),
      cor = prior_lkj(2),
      sd_a = prior_inv_gamma(2, 3),
      sd_b = prior_inv_wishart(3, 2),
      sigma = prior_gamma(2, 0.1)
    ),
    prior_only = TRUE,
    draws = 5000,
    seed = 1
  )
  lkj <- function(x) pbeta((x + 1) / 2, 2.5, 2.5)
  cdfs <- list(
    function(x) pnorm(x, 250, 100),
    function(x) pt((x + 1) / 2, 3),
    function(x) pcauchy(x, 0, 0.1),
    function(x) pexp(x, 0.05),
    function(x) pnorm(x, 1, 2, FALSE) / pnorm(0.5),
    function(x) pexp(x, 0.05),
    function(x) pgamma(1 / x^2, 2, 3),
    function(x) pchisq(2 / x^2, 3),
    lkj,
    lkj,
    lkj,
    function(x) pgamma(x, 2, 0.1)
  )
  z <- sapply(seq_len(coda::nvar(fit)), function(j) {
    uniform <- cdfs[[j]](column_draws(fit, j))
    c(z_score(uniform, 1 / 2), z_score((uniform - 0.5)^2, 1 / 12))
  })
  expect_within_error(z)
})
