# The posterior beside JAGS, under the same priors.

test_that("correlated slopes agree with JAGS", {
  skip_if_not_installed("lme4")
  data <- lme4::sleepstudy
  scale <- matrix(c(900, 50, 50, 60), 2)
  fit <- gibbs_glmm(
    Reaction ~ Days + (Days | Subject),
    data,
    prior = list(
      b_Intercept = prior_normal(200, 20),
      b = prior_student_t(4, 0, 5),
      sd_Subject = prior_inv_wishart(4, scale),
      sigma = prior_inv_gamma(2, 500)
    ),
    draws = 5000,
    seed = 1
  )
  code <- "model {
    for (i in 1:180) { y[i] ~ dnorm(u[g[i], 1] + u[g[i], 2] * x[i], tau) }
    for (j in 1:18) { u[j, 1:2] ~ dmnorm(b, P) }
    b[1] ~ dnorm(200, 1 / 400)
    b[2] ~ dt(0, 1 / 25, 4)
    P ~ dwish(scale, 4)
    tau ~ dgamma(2, 500)
    S <- inverse(P)
    out <- c(b, sqrt(S[1, 1]), sqrt(S[2, 2]),
             S[1, 2] / sqrt(S[1, 1] * S[2, 2]), 1 / sqrt(tau))
  }"
  expect_like_jags(
    fit,
    code,
    list(
      y = data$Reaction,
      x = data$Days,
      g = as.integer(data$Subject),
      scale = scale
    )
  )
})

expect_two_factors_like_jags <- function(y, first, second) {
  prior <- list(
    b_Intercept = prior_normal(30, 20),
    sd = prior_student_t(3, 0, 2),
    sigma = prior_inv_gamma(1, 1)
  )
  fit <- gibbs_glmm(
    y ~ (1 | first) + (1 | second),
    prior = prior,
    draws = 5000,
    seed = 1
  )
  code <- "model {
    for (i in 1:length(y)) { y[i] ~ dnorm(b + u[g[i]] + v[h[i]], tau) }
    for (j in 1:max(g)) { u[j] ~ dnorm(0, t[1]) }
    for (j in 1:max(h)) { v[j] ~ dnorm(0, t[2]) }
    for (k in 1:2) { t[k] ~ dscaled.gamma(2, 3) }
    b ~ dnorm(30, 1 / 400)
    tau ~ dgamma(1, 1)
    out <- c(b, 1 / sqrt(t), 1 / sqrt(tau))
  }"
  expect_like_jags(
    fit,
    code,
    list(y = y, g = as.integer(first), h = as.integer(second))
  )
}

test_that("nested factors agree with JAGS", {
  skip_if_not_installed("lme4")
  with(lme4::Pastes, expect_two_factors_like_jags(strength, batch, sample))
})

test_that("crossed factors agree with JAGS", {
  skip_if_not_installed("lme4")
  with(lme4::Penicillin, expect_two_factors_like_jags(diameter, plate, sample))
})
