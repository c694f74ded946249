# The check: what it catches, and what it must let through.

start_of <- function(model, ...) {
  fit_model(model, ..., chains = 1, draws = 1, warmup = 0)
}

checked <- function(fit) blocks_model_of(fit)$checked

for (name in names(exact_models)) {
  model <- exact_models[[name]]()

  test_that(paste("a right sampler passes from any start:", name), {
    starts <- c(list(model$init), with_seed(1, list(model$exact())))
    for (init in starts) {
      fit <- start_of(model, init = init, log_joint = model$log_joint)
      expect_identical(
        checked(fit),
        list(against = "log_joint", blocks = names(model$init))
      )
      expect_identical(
        checked(start_of(model, init = init)),
        list(against = "each other", blocks = names(model$init))
      )
    }
  })

  test_that(paste("log_joint shows each slip, and only its block:", name), {
    for (slip in c(model$slips, model$hidden)) {
      expect_refusal(
        start_of(with_block(model, slip), log_joint = model$log_joint),
        paste0("disagrees with the conditional of `", slip[[2]], "`\\. ")
      )
    }
  })

  test_that(paste("alone, it shows just the incompatible slips:", name), {
    for (slip in model$slips) {
      expect_refusal(
        start_of(with_block(model, slip)),
        paste0("No joint distribution .*`", slip[[2]], "`")
      )
    }
    for (slip in model$hidden) {
      expect_s3_class(start_of(with_block(model, slip)), "hgibbs_gibbs")
    }
  })
}

expect_passes <- function(blocks, init, log_joint) {
  with_joint <- one_cycle(blocks, init, log_joint = log_joint)
  testthat::expect_gt(length(checked(with_joint)$blocks), 0)
  testthat::expect_s3_class(one_cycle(blocks, init), "hgibbs_gibbs")
}

test_that("bounds that depend on other blocks raise no alarm", {
  ordered <- list(a ~ normal(0, 1, upper = b), b ~ normal(0, 1, lower = a))
  expect_passes(ordered, list(a = 0, b = 1), ~ log(a < b) - (a^2 + b^2) / 2)
  expect_passes(ordered, list(a = 3, b = -3), ~ -(a^2 + b^2) / 2)
})

test_that("a missing bound is caught", {
  blocks <- list(a ~ normal(0, 1, upper = b), b ~ normal(0, 1))
  init <- list(a = 0, b = 1)
  expect_refusal(
    one_cycle(blocks, init, log_joint = ~ log(a < b) - (a^2 + b^2) / 2),
    "conditional of `b`\\."
  )
  blocks[[2]] <- b ~ normal(0 * a, 1)
  expect_refusal(one_cycle(blocks, init), "`a` and `b`")
})

test_that("latent truncated normals raise no alarm", {
  x <- seq(-2, 2, length.out = 40)
  y <- sin(40 * x) + x > 0
  expect_passes(
    list(
      z ~ normal(b * x, 1, ifelse(y, 0, -Inf), ifelse(y, Inf, 0)),
      b ~ normal(sum(x * z) / sum(x^2), 1 / sqrt(sum(x^2)))
    ),
    list(z = numeric(40), b = 30),
    ~ sum(dnorm(z, b * x, log = TRUE), log((z > 0) == y))
  )
})

test_that("probabilities that round to zero or one raise no alarm", {
  for (y in c(0.3, 0.6, 0.7, 1, 3)) {
    spread <- function(g) ifelse(g == 1, 3, 0.1)
    expect_passes(
      list(
        g ~ bernoulli(plogis(
          dnorm(b, 0, 3, log = TRUE) - dnorm(b, 0, 0.1, log = TRUE)
        )),
        b ~ normal(y / (1 + 0.1 / spread(g)^2), (10 + spread(g)^-2)^-0.5)
      ),
      list(g = 0, b = 0),
      ~ dnorm(b, 0, spread(g), log = TRUE) - 5 * (y - b)^2
    )
  }
})

test_that("counts that bound each other raise no alarm", {
  expect_passes(
    list(
      k ~ binomial(n, 0.3),
      n ~ custom(k + rpois(1, 2.8), dpois(n - k, 2.8, log = TRUE))
    ),
    list(k = 0, n = 5),
    ~ dpois(n, 4, log = TRUE) + dbinom(k, n, 0.3, log = TRUE)
  )
})

test_that("tiny shapes raise no alarm", {
  expect_passes(
    list(
      lambda ~ gamma(1e-3, 1 + b),
      b ~ gamma(1.005, 1 + sum(lambda)),
      w ~ dirichlet(1e-3),
      p ~ beta(1e-3, 1e-3)
    ),
    list(lambda = rep(1, 5), b = 1, w = rep(0.25, 4), p = 0.5),
    ~ sum(
      stats::dgamma(lambda, 1e-3, b, log = TRUE),
      -lambda,
      -b,
      na.rm = FALSE
    ) -
      0.999 * sum(log(w), log(p), log1p(-p))
  )
})

test_that("rounding at 1e9 raises no alarm, and hides no slip", {
  y <- 1e9 + sin(1:200)
  log_joint <- ~ sum(dnorm(y, mu, sqrt(s2), log = TRUE)) - log(s2)
  mean_block <- mu ~ normal(mean(y), sqrt(s2 / 200))
  init <- list(mu = 0, s2 = 1)
  expect_passes(
    list(mean_block, s2 ~ inv_gamma(100, sum((y - mu)^2) / 2)),
    init,
    log_joint
  )
  wrong <- list(mean_block, s2 ~ inv_gamma(200, sum((y - mu)^2) / 2))
  expect_refusal(one_cycle(wrong, init, log_joint = log_joint), "of `s2`\\.")
})

test_that("an inverse that rounding has blurred raises no alarm", {
  years <- 2000:2020
  designs <- list(
    list(model.matrix(Employed ~ ., longley), longley$Employed),
    list(cbind(1, years), years / 2 + sin(years))
  )
  for (design in designs) {
    x <- design[[1]]
    y <- design[[2]]
    inverse <- solve(crossprod(x))
    centre <- drop(inverse %*% crossprod(x, y))
    blocks <- list(
      b ~ multi_normal(centre, s2 * inverse),
      s2 ~ inv_gamma(length(y) / 2, sum((y - x %*% b)^2) / 2)
    )
    init <- list(b = 0 * centre, s2 = 1)
    log_joint <- ~ sum(dnorm(y, x %*% b, sqrt(s2), log = TRUE)) - log(s2)
    expect_passes(blocks, init, log_joint)
    blocks[[1]] <- b ~ multi_normal(centre, 1.2 * s2 * inverse)
    expect_refusal(one_cycle(blocks, init, log_joint = log_joint), "of `b`\\.")
  }
})

test_that("a block that is a function of the others raises no alarm", {
  y <- sleep$extra
  blocks <- list(
    mu ~ normal(mean(y), sigma / sqrt(20)),
    s2 ~ inv_gamma(10, sum((y - mu)^2) / 2),
    sigma ~ custom(sqrt(s2))
  )
  init <- list(mu = 0, s2 = 1, sigma = 1)
  log_joint <- ~ sum(dnorm(y, mu, sigma, log = TRUE)) - log(s2)
  expect_passes(blocks, init, log_joint)
  expect_identical(checked(one_cycle(blocks, init))$blocks, c("mu", "s2"))
  stale <- blocks[c(3, 2, 1)]
  expect_refusal(one_cycle(stale, init, log_joint = log_joint), "of `mu`\\.")
})

test_that("a discrete block that never moves is still compared", {
  expect_refusal(
    one_cycle(
      k ~ categorical(log_prob = c(-90, 0, -90)),
      list(k = 2),
      log_joint = ~0
    ),
    "conditional of `k`"
  )
})

test_that("elements of a slice that are not independent are caught", {
  expect_refusal(
    one_cycle(
      x ~ slice(-x^2 + x * rev(x)),
      list(x = c(0, 0)),
      log_joint = ~ -sum(x^2) + prod(x)
    ),
    "conditional of `x`"
  )
})

test_that("a collapsed sampler is told how to go on", {
  blocks <- list(a ~ normal(0, 1), b ~ normal(0.8 * a, 0.6))
  init <- list(a = 0, b = 0)
  expect_refusal(
    one_cycle(blocks, init, log_joint = ~ -a^2 / 2 - (b - 0.8 * a)^2 / 0.72),
    "collapsed.*`check = FALSE`"
  )
  fit <- one_cycle(blocks, init, check = FALSE)
  expect_null(checked(fit))
  expect_output(print(fit), "Conditionals: not checked")
})

test_that("a log_joint that cannot serve is refused", {
  run <- function(f) one_cycle(x ~ normal(0, 1), list(x = 0), log_joint = f)
  expect_refusal(run(~ c(x, x)), "`log_joint` must have length 1, not 2")
  expect_refusal(run(~ log(0 * x)), "`log_joint` is -Inf wherever")
  expect_refusal(run(~ x + absent), "`log_joint` failed: .*absent")
  expect_refusal(run(y ~ x), "one-sided formula")
})

test_that("the target is rebuilt from a fit, with normalised densities", {
  model <- pumps_model()
  fit <- start_of(model, log_joint = model$log_joint)
  target <- blocks_target(blocks_model_of(unserialize(serialize(fit, NULL))))
  state <- list(lambda = 1:10 / 7, beta = 2)
  expect_equal(
    target$log_conditional(2, state, c(1, 3)),
    dgamma(c(1, 3), 18.01, 1 + 55 / 7, log = TRUE)
  )
  expect_equal(
    target$log_joint(state),
    eval(model$log_joint[[2]], c(state, model$data))
  )
  expect_identical(target$blocks$dim, c(10L, 1L))
  expect_refusal(target$log_joint(list(1, 2)), "`lambda` must have length 10")
})
