# The vector routines of each family, beside R's own functions.

lanes <- c(baseline = 2, avx2 = 4, avx512 = 8)

evaluate <- function(
  name,
  link,
  eta,
  y,
  own = numeric(),
  weights = NULL,
  multiplier = NULL,
  lanes = 8
) {
  spread <- function(x) if (!is.null(x)) rep_len(as.double(x), length(eta))
  response <- lapply(
    list(y = y, weights = weights, multiplier = multiplier),
    spread
  )
  family_rows(gibbs_family(name, link), response, eta, own, 1:8 * 1e8, lanes)
}

# The error is relative, except to a value below one. Results saturate near
# 1e300, which is as good as infinite.
expect_accurate <- function(found, wanted, tolerance = 1e-13) {
  huge <- abs(wanted) > 1e290
  expect_true(all(found[huge] * sign(wanted[huge]) > 1e280))
  expect_lt(max((abs(found - wanted) / pmax(1, abs(wanted)))[!huge]), tolerance)
}

# A length that leaves the last vector short, for every width.
steps <- 10^seq(-12, 4, by = 1 / 16)
whole_range <- c(-steps, steps, seq(-40, 40, length.out = 1001))

log_one_less_exp <- function(x) ifelse(x > -0.7, log(-expm1(x)), log1p(-exp(x)))

# Each gives the log of a probability, or of its complement.
log_chance <- list(
  logit = function(eta, yes) stats::plogis(eta, lower.tail = yes, log.p = TRUE),
  probit = function(eta, yes) stats::pnorm(eta, lower.tail = yes, log.p = TRUE),
  cloglog = function(eta, yes) {
    if (yes) ifelse(eta < -40, eta, log_one_less_exp(-exp(eta))) else -exp(eta)
  }
)

for (set in names(lanes)) {
  rows_of <- function(...) evaluate(..., lanes = lanes[[set]])

  test_that(paste("links are accurate into their tails:", set), {
    for (link in names(log_chance)) {
      for (yes in c(TRUE, FALSE)) {
        found <- rows_of("binomial", link, whole_range, yes)$log_likelihood
        wanted <- log_chance[[link]](whole_range, yes)
        expect_accurate(found, wanted)
        small <- abs(wanted) > (if (link == "cloglog") 1e-3 else 1e-280) &
          abs(wanted) < 1
        expect_accurate(found[small] / wanted[small], rep(1, sum(small)), 1e-12)
      }
      expect_accurate(
        rows_of("binomial", link, whole_range, 0)$mean,
        exp(log_chance[[link]](whole_range, TRUE))
      )
    }
  })

  test_that(paste("counts and positive numbers match R's densities:", set), {
    eta <- whole_range[abs(whole_range) < 600]
    y <- rep_len(c(0, 1, 7, 300, 1e5), length(eta))
    mean <- exp(eta)
    inflate <- function(x) ifelse(y > 0, log(0.7) + x, log(0.3 + 0.7 * exp(x)))
    poisson <- stats::dpois(y, mean, log = TRUE)
    found <- rows_of("poisson", "log", eta, y, multiplier = 2.5)
    expect_accurate(found$log_likelihood, 2.5 * poisson, 1e-10)
    expect_accurate(found$mean / mean, rep(1, length(eta)), 1e-15)
    found <- rows_of("zero_inflated_poisson", "log", eta, y, 0.3)
    expect_accurate(found$log_likelihood, inflate(poisson), 1e-10)
    for (shape in c(1e-3, 2, 5000)) {
      wanted <- stats::dnbinom(y, shape, mu = mean, log = TRUE)
      found <- rows_of("negbinomial", "log", eta, y, shape)
      expect_accurate(found$log_likelihood, wanted, 1e-9)
      found <- rows_of(
        "zero_inflated_negbinomial",
        "log",
        eta,
        y,
        c(shape, 0.3)
      )
      expect_accurate(found$log_likelihood, inflate(wanted), 1e-9)
      expect_accurate(
        rows_of("Gamma", "log", eta, y + 0.01, shape, 3)$log_likelihood,
        stats::dgamma(y + 0.01, 3 * shape, 3 * shape / mean, log = TRUE),
        1e-10
      )
    }
    expect_accurate(
      rows_of("negbinomial", "log", -4:4, 0:8, 1e15)$log_likelihood,
      stats::dpois(0:8, exp(-4:4), log = TRUE),
      1e-11
    )
    expect_accurate(
      rows_of(
        "binomial",
        "logit",
        -4:4,
        0:8 * 1e5,
        weights = 1e6
      )$log_likelihood,
      stats::dbinom(0:8 * 1e5, 1e6, stats::plogis(-4:4), log = TRUE),
      1e-9
    )
    expect_lt(rows_of("poisson", "log", 1e4, 3)$log_likelihood, -1e280)
  })

  test_that(paste("normal and Student responses match R's densities:", set), {
    z <- (1 - whole_range) / 0.25
    expect_accurate(
      rows_of("gaussian", "identity", whole_range, 1, 0.5, 4)$log_likelihood,
      stats::dnorm(z, log = TRUE) + log(4)
    )
    for (nu in c(1.001, 7, 1e9)) {
      wanted <- stats::dt(z, nu, log = TRUE) + log(4)
      with_sigma <- rows_of(
        "student",
        "identity",
        whole_range,
        1,
        c(0.5, nu),
        4
      )
      expect_accurate(with_sigma$log_likelihood, wanted)
      with_se <- rows_of("student", "identity", whole_range, 1, nu, 16)
      expect_accurate(with_se$log_likelihood, wanted)
    }
  })

  test_that(paste("ordinal responses match differences of tails:", set), {
    for (link in c("logit", "probit")) {
      for (cuts in list(0.5, c(-1, 0, 0.01, 3), seq(-3, 3, by = 0.2))) {
        y <- rep_len(seq_len(length(cuts) + 1), length(whole_range))
        lower <- c(-Inf, cuts)[y] - whole_range
        upper <- c(cuts, Inf)[y] - whole_range
        flip <- lower + upper > 0
        near <- log_chance[[link]](ifelse(flip, -lower, upper), TRUE)
        far <- log_chance[[link]](ifelse(flip, -upper, lower), TRUE)
        found <- rows_of("cumulative", link, whole_range, y, cuts)
        expect_accurate(
          found$log_likelihood,
          near + log_one_less_exp(far - near),
          1e-11
        )
      }
    }
  })
}

test_that("each family's draws follow its density, and have its mean", {
  draws <- 20000
  check <- function(name, link, grid, own = numeric(), weights = NULL) {
    at <- function(y) evaluate(name, link, rep(0.4, length(y)), y, own, weights)
    mass <- exp(at(grid)$log_likelihood) * (grid[2] - grid[1])
    expect_equal(sum(mass), 1, tolerance = 1e-3)
    found <- at(rep(1, draws))
    cuts <- unique(findInterval(1:9 / 10, cumsum(mass)) + 1)
    cuts <- cuts[cuts < length(grid)]
    wanted <- cumsum(mass)[cuts]
    seen <- stats::ecdf(found$draw)(grid[cuts] + (grid[2] - grid[1]) / 2)
    expect_within_error((seen - wanted) / sqrt(wanted * (1 - wanted) / draws))
    if (name != "cumulative") {
      expect_equal(
        found$mean[1] * max(grid[name == "binomial"], 1),
        sum(grid * mass),
        tolerance = 1e-3
      )
    }
  }
  line <- seq(-60, 60, by = 0.01)
  check("gaussian", "identity", line, 2, 3)
  check("student", "identity", line, c(2, 4), 3)
  check("Gamma", "log", seq(0.005, 40, by = 0.01), 0.7, 3)
  for (link in names(log_chance)) {
    check("binomial", link, 0:9, weights = 9)
  }
  check("poisson", "log", 0:100)
  check("negbinomial", "log", 0:100, 0.8)
  check("zero_inflated_poisson", "log", 0:100, 0.3)
  check("zero_inflated_negbinomial", "log", 0:100, c(0.8, 0.3))
  check("cumulative", "logit", 1:4, c(-1, 0, 1.5))
  check("cumulative", "probit", 1:4, c(-1, 0, 1.5))
})
