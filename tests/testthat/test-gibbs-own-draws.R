# What ratios of densities cannot show: draws that leave their own density, and
# categories that are never drawn.

centres <- 3 * sin(1:20)
shares <- plogis(centres)
banded <- 0.7^abs(outer(1:20, 1:20, "-")) * tcrossprod(1:20)
root <- chol(banded)
precision <- solve(banded)
normalised <- function(x) x / sum(x)

check_alone <- function(formula, start, seed) {
  pilot <- new_pilot(model_of(formula, list(x = start)), list(x = start))
  suppressWarnings(with_seed(seed, check_draws(pilot, 1)))
}

test_that("draws that do not follow their own density are refused", {
  slips <- list(
    list(x ~ custom(rnorm(1, 1, 4), dnorm(x, 1, 2, log = TRUE)), 0),
    list(x ~ custom(rnorm(1, 1, 0.36), dnorm(x, 1, 0.6, log = TRUE)), 0),
    list(x ~ custom(rnorm(1, 0.8), dnorm(x, log = TRUE)), 0),
    list(x ~ custom(rgamma(1, 3, 1 / 2), dgamma(x, 3, 2, log = TRUE)), 1),
    list(x ~ custom(rpois(1, 3), dpois(x, 6, log = TRUE)), 1),
    list(x ~ custom(rnorm(1) + centres, dnorm(x, centres, log = TRUE)), shares),
    list(
      x ~ custom(drop(root %*% rnorm(20)), -sum(x * (precision %*% x)) / 2),
      centres
    ),
    list(
      x ~ custom(rbinom(20, 1, 1 - shares), dbinom(x, 1, shares, log = TRUE)),
      numeric(20)
    ),
    list(
      x ~ custom(normalised(rgamma(3, 1:3)), sum(2 * (1:3) * log(x))),
      rep(1 / 3, 3)
    )
  )
  for (slip in slips) {
    expect_refusal(one_cycle(slip[[1]], list(x = slip[[2]])), "do not follow")
  }
  blocks <- list(
    a ~ normal(0.8 * b, 0.6),
    b ~ custom(rnorm(1, 0.8 * a, 0.36), dnorm(b, 0.8 * a, 0.6, log = TRUE))
  )
  joint <- ~ dnorm(a, log = TRUE) + dnorm(b, 0.8 * a, 0.6, log = TRUE)
  for (log_joint in list(NULL, joint)) {
    expect_refusal(
      one_cycle(blocks, list(a = 0, b = 0), log_joint = log_joint),
      "draws of `b` do not follow"
    )
  }
})

test_that("right draws pass, whatever their support", {
  right <- list(
    list(x ~ custom(rcauchy(1), dcauchy(x, log = TRUE)), 0),
    list(x ~ custom(rexp(20, 2), log(2) - 2 * x), shares),
    list(x ~ custom(rgamma(3, 0.02), dgamma(x, 0.02, log = TRUE)), 1:3),
    list(x ~ custom(rpois(1, 900), dpois(x, 900, log = TRUE)), 1),
    list(
      x ~ custom(drop(rnorm(20) %*% root), -sum(x * (precision %*% x)) / 2),
      centres
    ),
    list(
      x ~ custom(runif(20) < shares, x * centres + log(1 - shares)),
      numeric(20)
    ),
    list(x ~ custom(normalised(rgamma(20, 2)), sum(log(x))), rep(0.05, 20)),
    list(x ~ custom(sort(rnorm(2)), log(2) + sum(dnorm(x, log = TRUE))), 0:1),
    list(
      x ~ custom(rbinom(1, 1, 0.5) * rnorm(1), (x != 0) * dnorm(x, log = TRUE)),
      0
    ),
    list(x ~ custom(rnorm(1, 0.9 * x, sqrt(0.19)), dnorm(x, log = TRUE)), 3)
  )
  for (case in right) {
    for (seed in 1:3) expect_null(check_alone(case[[1]], case[[2]], seed))
  }
})

test_that("a category that log_joint supports must be drawn", {
  w <- c(0.2, 0.3, 0.5)
  run <- function(formula, log_joint, k = 1) {
    one_cycle(formula, list(k = k), log_joint = log_joint)
  }
  for (k in list(1, rep(1, 5))) {
    expect_refusal(run(k ~ categorical(w[1:2]), ~ sum(log(w[k])), k), "value 3")
    for (last in c(0, 1e-12)) {
      expect_refusal(
        run(k ~ categorical(c(w[1:2], last)), ~ sum(log(w[k])), k),
        "value 3 of `k`|conditional of `k`"
      )
    }
  }
  expect_refusal(
    run(k ~ categorical(dbinom(1:4, 4, 0.4)), ~ dbinom(k, 4, 0.4, log = TRUE)),
    "value 0 of `k`, which its conditional never draws"
  )

  # A uniform prior may leave its range to the conditional.
  expect_s3_class(run(k ~ categorical(exp(-(1:3))), ~ -k), "hgibbs_gibbs")
  w[2] <- 0
  expect_s3_class(run(k ~ categorical(w), ~ sum(log(w[k]))), "hgibbs_gibbs")
})
