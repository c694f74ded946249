# Each family's posterior beside JAGS, under the same priors.

skip_on_cran() # these take long

data <- withr::with_seed(3, {
  d <- grouped(12, 5, 0.8)
  eta <- 0.3 + 0.5 * d$x + d$u
  within(d, {
    hits <- stats::rbinom(60, 4, stats::plogis(eta))
    count <- stats::rnbinom(60, 3, mu = 2 * exp(eta)) * (stats::runif(60) > 0.2)
    size <- stats::rgamma(60, 3, 3 / exp(eta))
    noisy <- eta + stats::rt(60, 3)
    rank <- 1 + findInterval(noisy, c(-0.5, 0.5, 1.5))
  })
})

# `row` is the likelihood of y[i] given e[i], and `own` the other priors.
expect_family_like_jags <- function(
  formula,
  family,
  y,
  row,
  own = character(),
  prior = list()
) {
  shared <- list(
    b_Intercept = prior_normal(0, 2),
    b = prior_normal(0, 1),
    sd = prior_exponential(1)
  )
  fit <- gibbs_glmm(
    update(formula, . ~ x + (1 | g)),
    data,
    family,
    c(shared, prior),
    draws = 2500,
    seed = 1
  )
  ordinal <- "cut" %in% names(own)
  code <- c(
    "model { for (i in 1:60) {",
    if (ordinal) {
      "e[i] <- b * x[i] + u[g[i]]"
    } else {
      "e[i] <- a + b * x[i] + u[g[i]]"
    },
    row,
    "}",
    "for (j in 1:12) { u[j] ~ dnorm(0, 1 / s^2) }",
    "a ~ dnorm(0, 1 / 4)\n b ~ dnorm(0, 1)\n s ~ dexp(1)",
    own,
    paste0(
      "out <- c(",
      toString(if (ordinal) c("cut, b, s") else c("a, b, s", names(own))),
      ") }"
    )
  )
  starts <- c(
    list(),
    if (ordinal) list(raw = c(-1, 0, 1)),
    if ("zi" %in% names(own)) list(k = rep(1, 60))
  )
  expect_like_jags(fit, code, list(y = y, x = data$x, g = data$g), 6000, starts)
}

test_that("binomial fits agree with JAGS", {
  for (link in c("logit", "probit", "cloglog")) {
    row <- paste0(link, "(p[i]) <- e[i]\n y[i] ~ dbin(p[i], 4)")
    expect_family_like_jags(
      cbind(hits, 4 - hits) ~ 1,
      binomial(link),
      data$hits,
      row
    )
  }
})

test_that("count fits agree with JAGS", {
  shape <- c(shape = "shape ~ dgamma(3, 1)")
  zi <- c(zi = "zi ~ dbeta(2, 4)")
  priors <- list(shape = prior_gamma(3, 1), zi = prior_beta(2, 4))
  check <- function(family, row, own = character()) {
    mean <- if ("zi" %in% names(own)) {
      "k[i] ~ dbern(1 - zi)\n m[i] <- k[i] * exp(e[i]) + 1e-12"
    } else {
      "m[i] <- exp(e[i])"
    }
    expect_family_like_jags(
      count ~ 1,
      family,
      data$count,
      c(mean, row),
      own,
      priors[names(own)]
    )
  }
  poisson <- "y[i] ~ dpois(m[i])"
  negbinomial <- "y[i] ~ dnegbin(shape / (shape + m[i]), shape)"
  check("poisson", poisson)
  check("negbinomial", negbinomial, shape)
  check("zero_inflated_poisson", poisson, zi)
  check("zero_inflated_negbinomial", negbinomial, c(shape, zi))
})

test_that("Gamma and Student fits agree with JAGS", {
  expect_family_like_jags(
    size ~ 1,
    Gamma("log"),
    data$size,
    "y[i] ~ dgamma(shape, shape / exp(e[i]))",
    c(shape = "shape ~ dgamma(3, 1)"),
    list(shape = prior_gamma(3, 1))
  )
  expect_family_like_jags(
    noisy ~ 1,
    "student",
    data$noisy,
    "y[i] ~ dt(e[i], 1 / sigma^2, nu)",
    c(sigma = "sigma ~ dexp(1)", nu = "nu ~ dgamma(2, 0.1) T(1, )"),
    list(sigma = prior_exponential(1))
  )
})

test_that("ordinal fits agree with JAGS", {
  cuts <- c(
    cut = "for (k in 1:3) { raw[k] ~ dnorm(0, 1 / 4) }\n cut <- sort(raw)"
  )
  for (link in c("logit", "probit")) {
    row <- c(
      paste0("for (k in 1:3) { ", link, "(f[i, k]) <- cut[k] - e[i] }"),
      "y[i] ~ dcat(c(f[i, ], 1) - c(0, f[i, ]))"
    )
    expect_family_like_jags(
      rank ~ 1,
      gibbs_family("cumulative", link),
      data$rank,
      row,
      cuts
    )
  }
})
