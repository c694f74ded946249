# Each distribution's draws and density, against R's own functions.

test_that("normal draws are normal, in the tails too", {
  x <- c(draws_of(x ~ normal(2, 3), numeric(20), 100000))
  expect_uniform(pnorm(x, 2, 3))
  far <- abs(x - 2) / 3
  expect_within_error(mean_scores(far > 3.7, 2 * pnorm(-3.7)))
  expect_uniform(pnorm(-far[far > 3.2]) / pnorm(-3.2))
  expect_close(density_of(x ~ normal(2, 3), -5:5), dnorm(-5:5, 2, 3, TRUE))
})

test_that("a truncated normal is right wherever its interval lies", {
  intervals <- list(
    c(0, Inf),
    c(-0.5, 1),
    c(-1, 3),
    c(-2, Inf),
    c(0.2, 0.9),
    c(3, 3.5),
    c(7.9, 8.1),
    c(40, Inf),
    c(40, 40.01),
    c(300, Inf),
    c(1, 1 + 1e-6)
  )
  tail <- function(z) pnorm(z, lower.tail = FALSE, log.p = TRUE)
  for (ends in intervals) {
    mass <- -expm1(tail(ends[2]) - tail(ends[1]))
    for (side in c(1, -1)) {
      bounds <- sort(1 + 2 * side * ends)
      block <- x ~ normal(1, 2, bounds[1], bounds[2])
      x <- c(draws_of(block))
      z <- side * (x - 1) / 2
      expect_uniform(-expm1(tail(z) - tail(ends[1])) / mass)
      expect_close(
        density_of(block, x[1:9]),
        dnorm(x[1:9], 1, 2, TRUE) - tail(ends[1]) - log(mass),
        1e-8
      )
      expect_identical(density_of(block, 1 + 2 * side * (ends[1] - 1)), -Inf)
    }
  }
})

test_that("gamma and inverse gamma are right from shape 0.05 to 1e10", {
  for (shape in c(0.05, 0.9, 1, 1.3, 7, 200, 1e10)) {
    x <- c(draws_of(x ~ gamma(shape, 3), draws = 200000))
    expect_uniform(pgamma(x, shape, 3))
    at <- c(-1, 0, x[1:9])
    expect_close(
      density_of(x ~ gamma(shape, 3), at),
      dgamma(at, shape, 3, log = TRUE),
      1e-9
    )
    x <- c(draws_of(x ~ inv_gamma(shape, 3)))
    expect_uniform(pgamma(1 / x, shape, 3))
    expect_close(
      density_of(x ~ inv_gamma(shape, 3), c(0, x[1:9])),
      c(-Inf, dgamma(1 / x[1:9], shape, 3, log = TRUE) - 2 * log(x[1:9])),
      1e-9
    )
  }
})

test_that("with shape 1e-3, draws stay in the support and keep their law", {
  cuts <- c(1e-300, 1e-100, 1e-10, 0.1)
  expect_law <- function(block, transform, cdf, init = 0) {
    x <- draws_of(block, init)
    below <- outer(transform(x[, 1]), cuts, "<")
    expect_within_error(mean_scores(below, cdf(cuts)))
    expect_true(all(is.finite(density_of(block, t(x), init))))
  }
  expect_law(x ~ gamma(1e-3, 2), identity, \(q) pgamma(q, 1e-3, 2))
  expect_law(x ~ inv_gamma(1e-3, 2), \(x) 1 / x, \(q) pgamma(q, 1e-3, 2))
  expect_law(x ~ beta(1e-3, 2e-3), identity, \(q) pbeta(q, 1e-3, 2e-3))
  expect_law(x ~ dirichlet(1e-3), identity, \(q) pbeta(q, 1e-3, 2e-3), 1:3 / 6)
})

test_that("beta is right", {
  for (s in list(c(0.3, 0.5), c(0.2, 30), c(1, 1), c(4, 2), c(1e8, 3e8))) {
    x <- c(draws_of(x ~ beta(s[1], s[2])))
    expect_uniform(pbeta(x, s[1], s[2]))
    at <- c(-1, 0, 1, 2, x[1:9])
    expect_close(
      density_of(x ~ beta(s[1], s[2]), at),
      dbeta(at, s[1], s[2], log = TRUE)
    )
  }
})

test_that("poisson is right on both sides of its change of method", {
  for (lambda in c(0, 0.01, 3, 9.99, 10, 35, 1e4, 1e12)) {
    x <- c(draws_of(x ~ poisson(lambda), draws = 200000))
    expect_counts_follow(x, function(q) ppois(q, lambda))
    at <- c(-1, 0, 1, x[1:9])
    expect_close(
      density_of(x ~ poisson(lambda), at),
      dpois(at, lambda, log = TRUE),
      1e-9
    )
  }
  expect_identical(density_of(x ~ poisson(3), 1.5), -Inf)
})

test_that("binomial and bernoulli are right", {
  cases <- list(
    c(0, 0.5),
    c(7, 0),
    c(7, 1),
    c(5, 0.3),
    c(19, 0.5),
    c(20, 0.5),
    c(100, 0.97),
    c(300, 0.8),
    c(1e9, 2e-9),
    c(1e12, 0.4)
  )
  for (s in cases) {
    x <- c(draws_of(x ~ binomial(s[1], s[2]), draws = 200000))
    expect_counts_follow(x, function(q) pbinom(q, s[1], s[2]))
    at <- c(-1, 0, 1, s[1], s[1] + 1, x[1:9])
    expect_close(
      density_of(x ~ binomial(s[1], s[2]), at),
      dbinom(at, s[1], s[2], TRUE),
      1e-8
    )
  }
  expect_counts_follow(c(draws_of(x ~ bernoulli(0.2))), \(q) pbinom(q, 1, 0.2))
  expect_close(density_of(x ~ bernoulli(0.2), 0:2), log(c(0.8, 0.2, 0)))
})

test_that("categorical is right for any number and scale of weights", {
  for (weights in list(1, c(1, 3), c(2, 0, 5), c(0, 1, 2, 0), 1:9)) {
    cdf <- function(k) c(0, cumsum(weights))[k + 1] / sum(weights)
    blocks <- list(
      x ~ categorical(weights),
      x ~ categorical(weights * 1e307),
      x ~ categorical(log_prob = log(weights) - 1e4)
    )
    for (block in blocks) {
      x <- c(draws_of(block))
      expect_counts_follow(x, cdf)
      expect_true(all(weights[x] > 0))
      expect_close(
        density_of(block, 0:(length(weights) + 1)),
        log(c(0, weights, 0) / sum(weights))
      )
    }
  }
})

test_that("log weights are exact, not rounded to the proposal's steps", {
  # Left uncorrected, this gap would be taken for none: 8 standard errors here.
  gap <- 0.0077
  fit <- quiet_gibbs(
    list(z ~ categorical(log_prob = c(0, -gap)), x ~ custom(mean(z == 1))),
    list(z = rep(1, 10000), x = 0),
    keep = "x",
    chains = 1,
    draws = 2000,
    warmup = 0
  )
  expect_within_error(mean_scores(as.matrix(fit), plogis(gap)))
  expect_close(density_of(x ~ categorical(log_prob = c(0, -1e4)), 2), -1e4)
})

test_that("parameters and rows of weights go with their own elements", {
  x <- draws_of(x ~ normal(1:4, c(1, 2, 3, 4) / 10), matrix(0, 2, 2))
  expect_uniform(pnorm(x[, 1, 2], 3, 0.3))
  weights <- rbind(c(1, 1, 8), c(5, 5, 0))
  x <- draws_of(x ~ categorical(weights), c(1, 1))
  expect_within_error(mean_scores(x, weights %*% 1:3 / 10))
  many <- matrix(c(1, 3), 1000, 2, byrow = TRUE)
  expect_close(
    density_of(x ~ categorical(many), rep(1, 1000), rep(1, 1000)),
    -1000 * log(4)
  )
})

spread <- matrix(c(4, 1.2, -1, 1.2, 1, 0.1, -1, 0.1, 2), 3)

test_that("both forms of multi_normal are right", {
  blocks <- list(
    x ~ multi_normal(1:3, spread),
    x ~ multi_normal(1:3, precision = solve(spread))
  )
  for (block in blocks) {
    x <- draws_of(block, numeric(3))
    white <- sweep(x, 2, 1:3) %*% solve(chol(spread))
    for (j in 1:3) {
      expect_uniform(pnorm(white[, j]))
    }
    expect_uniform(pchisq(rowSums(white^2), 3))
    expect_close(
      density_of(block, t(x[1:5, ]), numeric(3)),
      rowSums(dnorm(white[1:5, ], log = TRUE)) - log(det(spread)) / 2
    )
  }
})

# By way of Bartlett's decomposition, which shares nothing with the usual
# formula.
wishart_by_parts <- function(x, df, scale) {
  root <- t(chol(scale))
  a <- solve(root, t(chol(x)))
  sum(
    dchisq(diag(a)^2, df - 0:2, log = TRUE),
    dnorm(a[lower.tri(a)], log = TRUE),
    -(2:0) * log(diag(a)),
    -4 * log(diag(root))
  )
}

test_that("wishart and inv_wishart are right", {
  for (df in c(2.9, 12)) {
    w <- draws_of(x ~ wishart(df, spread), diag(3), 20000)
    v <- draws_of(x ~ inv_wishart(df, solve(spread)), diag(3), 20000)
    inverses <- t(apply(v, 1, function(x) chol2inv(chol(x))))
    for (x in list(matrix(w, 20000), inverses)) {
      expect_within_error(mean_scores(x, df * c(spread)))
      for (a in list(c(1, 0, 0), c(0, 0, 1), c(1, -2, 1))) {
        form <- c(tcrossprod(a))
        expect_uniform(pchisq(x %*% form / sum(spread * form), df))
      }
    }
    at <- 3 * spread + diag(3)
    expect_close(
      density_of(x ~ wishart(df, spread), c(at, -at), diag(3)),
      c(wishart_by_parts(at, df, spread), -Inf)
    )
    expect_close(
      density_of(x ~ inv_wishart(df, solve(spread)), solve(at), diag(3)),
      wishart_by_parts(at, df, spread) + 4 * log(det(at))
    )
  }
  expect_close(
    density_of(x ~ wishart(5, 2), 3),
    dgamma(3, 2.5, 0.25, log = TRUE)
  )
})

test_that("dirichlet is right", {
  block <- x ~ dirichlet(c(0.5, 2, 6))
  x <- draws_of(block, 1:3 / 6)
  rest <- x[, 2] / (1 - x[, 1])
  expect_uniform(pbeta(x[, 1], 0.5, 8))
  expect_uniform(pbeta(rest, 2, 6))
  by_parts <- dbeta(x[, 1], 0.5, 8) * dbeta(rest, 2, 6) / (1 - x[, 1])
  expect_close(
    density_of(block, c(t(x[1:5, ]), 1, 1, 1), 1:3 / 6),
    c(log(by_parts[1:5]), -Inf)
  )
})

test_that("an invalid parameter is named, with its block, chain and cycle", {
  expect_invalid <- function(block, problem, init = c(0.5, 0.5)) {
    expect_refusal(
      one_cycle(block, list(x = init)),
      paste0("^Block `x`: ", problem, ".* \\(chain 1, cycle 1\\)$")
    )
  }
  expect_invalid(x ~ normal(0, c(1, -1)), "`sd` .* element 2 is -1")
  expect_invalid(x ~ normal(NA, 1), "`mean` must be finite")
  expect_invalid(
    x ~ normal(c(1:98, NaN), 1),
    "`mean` .* element 99",
    numeric(99)
  )
  expect_invalid(x ~ normal(1:3, 1), "`mean` must have length 1 or 2, not 3")
  expect_invalid(x ~ normal(0, 1, 2, 1), "`lower` must be below `upper`")
  expect_invalid(x ~ gamma(0, 1), "`shape`")
  expect_invalid(x ~ inv_gamma(1, Inf), "`scale`")
  expect_invalid(x ~ beta(1, NaN), "`shape2`")
  expect_invalid(x ~ poisson(1e300), "`lambda`")
  expect_invalid(x ~ bernoulli(1.1), "`prob`")
  expect_invalid(x ~ binomial(2.5, 0.5), "`size` must be a whole number")
  expect_invalid(x ~ multi_normal(0, 1 - diag(2)), "`cov` must be positive def")
  expect_invalid(x ~ multi_normal(0, matrix(4:1, 2)), "`cov` must be symmetric")
  expect_invalid(x ~ multi_normal(0, precision = 1:4), "`precision` .* 2 x 2")
  expect_invalid(x ~ wishart(1, diag(2)), "`df` must be above 1", diag(2))
  expect_invalid(x ~ dirichlet(c(1, 0)), "`alpha`")
  expect_invalid(x ~ categorical(c(0, 0)), "`prob` is zero")
  expect_invalid(x ~ categorical(numeric()), "`prob` is zero")
  expect_invalid(x ~ categorical(diag(3)), "`prob` must have a row for each")
  expect_invalid(x ~ categorical(log_prob = c(0, Inf)), "`log_prob`")
  expect_invalid(x ~ slice(-x^2, 1), "its value must lie strictly between")
  expect_invalid(x ~ slice(x * NA), "`log_density` must be finite")
  expect_invalid(x ~ slice(c(x, x)), "`log_density` must have length 1 or 2")
})
