# Data whose scales are far apart, against posteriors found on a grid.

expect_grid_moments <- function(fit, name, values, log_density) {
  mass <- exp(log_density - max(log_density))
  mean <- stats::weighted.mean(values, mass)
  sd <- sqrt(stats::weighted.mean((values - mean)^2, mass))
  z <- (column_draws(fit, name) - mean) / sd
  expect_within_error(c(z_score(z, 0), z_score(z^2, 1)))
}

studies <- data.frame(
  y = c(0.2, 0.35, 0.1, 0.6, -0.1, 0.3, 0.45, 0),
  se = c(0.1, 0.15, 0.1, 0.2, 0.1, 1e-8, 0.1, 0.2),
  x = c(1, 3, 0, 4, -1, 2, 2, 1),
  study = 1:8
)

test_that("one tiny standard error gives the exact posterior", {
  prior <- list(b_Intercept = prior_normal(0, 1), sd = prior_normal(0, 0.3))
  grid <- expand.grid(mean = seq(-1, 1.5, 0.004), sd = seq(0.001, 1.2, 0.002))
  log_density <- dnorm(grid$mean, log = TRUE) + dnorm(grid$sd, 0, 0.3, TRUE)
  for (i in 1:8) {
    spread <- sqrt(studies$se[i]^2 + grid$sd^2)
    log_density <- log_density + dnorm(studies$y[i], grid$mean, spread, TRUE)
  }
  for (tiny in c(1e-8, 1e-11)) {
    studies$se[6] <- tiny
    fit <- gibbs_glmm(y ~ (1 | study), studies, prior = prior, se = se, seed = 1)
    expect_grid_moments(fit, "b_Intercept", grid$mean, log_density)
    expect_grid_moments(fit, "sd_study__Intercept", grid$sd, log_density)
    all <- as.matrix(coda::as.mcmc.list(fit, effects = TRUE))
    own <- all[, "b_Intercept"] + all[, "r_study[6,Intercept]"]
    expect_within_error(z_score(((own - 0.3) / tiny)^2, 1))
  }
  expect_refusal(marginal_likelihood(fit), "lost in rounding")
  expect_refusal(marginal_likelihood(window(fit, thin = 2)), "lost in rounding")
})

test_that("a tiny standard error pins a common-effect line to its study", {
  wide <- list(b = prior_normal(0, 100), b_Intercept = prior_normal(0, 100))
  fit <- suppressMessages(
    gibbs_glmm(y ~ x, studies, prior = wide, se = se, seed = 1)
  )
  line <- lm(I(y - 0.3) ~ 0 + I(x - 2), studies[-6, ], weights = se^-2)
  error <- sqrt(summary(line)$cov.unscaled[1])
  expect_within_error(moment_scores(fit, "b_x", coef(line)[[1]], error))
})

test_that("a group sd far above sigma gives the exact posterior", {
  withr::local_seed(1)
  data <- data.frame(g = rep(1:30, 20))
  means <- rnorm(30)
  prior <- list(
    b_Intercept = prior_normal(0, 1000),
    sd = prior_normal(0, 2),
    sigma = prior_normal(0, 1)
  )
  for (small in c(1e-6, 1e-9)) {
    data$y <- means[data$g] + rnorm(600, 0, small)
    run <- function(...) {
      gibbs_glmm(y ~ (1 | g), data, prior = prior, seed = 1, ...)
    }
    expect_no_warning(fit <- run())
    sigma <- small * seq(0.7, 1.3, 0.001)
    within <- sum((data$y - ave(data$y, data$g))^2)
    log_density <- -570 * log(sigma) - within / (2 * sigma^2)
    expect_grid_moments(fit, "sigma", sigma, log_density)
    sd <- seq(0.3, 3, 0.002)
    log_density <- -29 * (log(sd) + var(means) / (2 * sd^2)) - sd^2 / 8
    expect_grid_moments(fit, "sd_g__Intercept", sd, log_density)
  }
  longer <- extend_chains(without_convergence(run(draws = 10)), 990)
  expect_identical(as.matrix(longer), as.matrix(fit))
})

test_that("precise rows with slopes and crossed factors give lm's sigma", {
  withr::local_seed(1)
  data <- expand.grid(s = factor(1:8), i = factor(1:6), x = c(-1, 0.5, 2))
  data$y <- with(data, rnorm(8)[s] + rnorm(8)[s] * x + rnorm(6)[i]) +
    rnorm(144, 0, 1e-8)
  fit <- short_fit(y ~ x + (x | s) + (1 | i), data, draws = 300, warmup = 250)
  exact <- lm(y ~ s * x + i, data)
  expect_within_error(z_score(
    column_draws(fit, "sigma")^2 / deviance(exact),
    1 / (exact$df.residual - 3)
  ))
})

test_that("a literal prior is unchanged when its term is sampled whitened", {
  data <- transform(mixed_design(), far = 12 + seq(-1.5, 1.5, length.out = 40))
  data$id <- rep(1:8, 5)
  prior <- list(
    sd_id__Intercept = prior_gamma(8, 1),
    sd_id__far = prior_gamma(4, 4),
    cor = prior_lkj(2)
  )
  fit <- short_fit(
    y ~ (far | id),
    data,
    prior = prior,
    prior_only = TRUE,
    draws = 10000,
    warmup = 1000
  )
  expect_equal(glmm_model(fit)$terms[[1]]$prior$kind, "rebased")
  expect_within_error(c(
    moment_scores(fit, "sd_id__Intercept", 8, sqrt(8)),
    moment_scores(fit, "sd_id__far", 1, 0.5),
    moment_scores(fit, "cor_id__Intercept__far", 0, sqrt(0.2))
  ))
  expect_output(print(priors_used(fit)), "lkj")
})

test_that("a literal prior on a term with dates finds the main mode", {
  skip_if_not_installed("lme4")
  data <- transform(lme4::sleepstudy, Date = as.Date("2024-03-01") + Days)
  for (seed in 1:8) {
    fit <- without_convergence(gibbs_glmm(
      Reaction ~ Date + (Date | Subject),
      data,
      prior = list(cor = prior_lkj(1)),
      seed = seed
    ))
    expect_equal(median(column_draws(fit, "sigma")), 25.8, tolerance = 0.02)
  }
})
