# Blocks that `log_joint` leaves out: predictions, and latent blocks.

y <- sleep$extra
variance <- 1 / (20 / 4 + 1)
centre <- variance * sum(y) / 4
mean_block <- mu ~ normal(centre, sqrt(variance))
log_joint <- ~ sum(dnorm(y, mu, 2, log = TRUE)) + dnorm(mu, log = TRUE)
logml <- sum(dnorm(y, 0, 2, log = TRUE)) +
  dnorm(0, log = TRUE) -
  dnorm(0, centre, sqrt(variance), log = TRUE)

test_that("a prediction goes with its own draw, in any order or scan", {
  blocks <- list(
    top ~ custom(max(yrep)),
    yrep ~ normal(mu, 0.2),
    mean_block
  )
  init <- list(top = 0, yrep = c(0, 0), mu = 0)
  for (scan in c("systematic", "random")) {
    for (joint in list(NULL, log_joint)) {
      fit <- quiet_gibbs(blocks, init, log_joint = joint, scan = scan)
      x <- as.matrix(fit)
      expect_uniform(pnorm(x[, "yrep[1]"], x[, "mu"], 0.2))
      expect_identical(x[, "top"], pmax(x[, "yrep[1]"], x[, "yrep[2]"]))
    }
  }
  expect_output(print(fit), "Predictions.*`yrep`, `top`")
  expect_output(print(fit), "checked against log_joint\n")
})

test_that("predictions stay out of the evidence and the information", {
  init <- list(mu = 0, yrep = y, top = 0)
  for (block in c(yrep ~ custom(rnorm(20, mu, 2)), yrep ~ normal(mu, 2))) {
    blocks <- list(mean_block, block, top ~ custom(max(yrep)))
    for (keep in list("mu", NULL)) {
      fit <- quiet_gibbs(blocks, init, log_joint = log_joint, keep = keep)
      expect_equal(marginal_likelihood(fit)$logml, logml)
    }
    expect_equal(
      c(posterior_density(fit, list(mu = 1))),
      dnorm(1, centre, sqrt(variance), log = TRUE)
    )
    found <- block_information(fit)
    expect_identical(found$block, "mu")
    expect_output(print(found), "`yrep`, `top`")
    expect_refusal(block_information(fit, "yrep[2]"), "`yrep`.*prediction")
  }
})

test_that("a latent block that log_joint leaves out is not taken for flat", {
  blocks <- list(
    a ~ custom(rnorm(1, 0.8 * latent, 0.6)),
    latent ~ custom(rnorm(1, 0.8 * a, 0.6))
  )
  init <- list(a = 0, latent = 0)
  marginal <- ~ dnorm(a, log = TRUE)
  fit <- quiet_gibbs(blocks, init, log_joint = marginal)
  expect_refusal(marginal_likelihood(fit), "no term for `latent`")
  expect_refusal(posterior_density(fit, 0, "a"), "no term for `latent`")
  found <- block_information(fit)
  expect_true_information(found, bivariate_case(0.8)$truth, 0.2)

  blocks[[1]] <- a ~ normal(0.8 * latent, 0.6)
  expect_refusal(
    one_cycle(blocks, init, log_joint = marginal),
    "no term for `latent`"
  )
  fit <- quiet_gibbs(blocks, init, log_joint = marginal, check = FALSE)
  expect_refusal(marginal_likelihood(fit), "no term for `latent`")
})

test_that("a slice that no block reads is still checked", {
  blocks <- list(mean_block, yrep ~ slice(-(yrep - mu)^2 / 2))
  expect_refusal(one_cycle(blocks, list(mu = 0, yrep = 0)), "`mu` and `yrep`")
})
