# Simulated data that are hard for a sampler. Each case is a list of arguments
# for gibbs_glmm(), and the `truth` of some columns.

# Each of `levels` groups has `each` rows and a normal effect, `u`.
grouped <- function(levels, each, sd) {
  g <- rep(seq_len(levels), each = each)
  data.frame(g, x = stats::rnorm(length(g)), u = stats::rnorm(levels, 0, sd)[g])
}

hard_case <- function(data, y, family, truth, formula = y ~ x + (1 | g), ...) {
  data$y <- y
  list(arguments = list(formula, data, family, ...), truth = truth)
}

coin <- function(eta) stats::rbinom(length(eta), 1, stats::plogis(eta))

count <- function(eta) stats::rpois(length(eta), exp(eta))

one_way <- function(intercept, slope, sd) {
  c(b_Intercept = intercept, b_x = slope, sd_g__Intercept = sd)
}

hard_cases <- list(
  rare_events = function() {
    d <- grouped(100, 1000, 0.5)
    y <- tabulate(sample(1e5, 20, prob = exp(0.5 * d$x + d$u)), 1e5)
    hard_case(d, y, "binomial", one_way(-8.77, 0.5, 0.5))
  },
  million_trials = function() {
    d <- grouped(20, 3, 1)
    n <- rep(c(1e6, 1e6, 5), 20)
    y <- stats::rbinom(60, n, stats::plogis(d$x + d$u - 2))
    hard_case(d, cbind(y, n - y), "binomial", one_way(-2, 1, 1))
  },
  huge_counts = function() {
    d <- grouped(60, 2, 5)
    hard_case(d, count(1 + 0.5 * d$x + d$u), "poisson", one_way(1, 0.5, 5))
  },
  eventless_groups = function() {
    d <- grouped(50, 20, 2.5)
    hard_case(d, coin(d$x + d$u - 4), "binomial", one_way(-4, 1, 2.5))
  },
  separation = function() {
    d <- grouped(10, 10, 0)
    hard_case(d, d$x > 0, "binomial", c(b_Intercept = 0))
  },
  eventless_level = function() {
    d <- grouped(40, 50, 0.5)
    d$x <- seq_len(2000) %% 200 == 0
    y <- count(1 + d$u) * !d$x
    hard_case(d, y, "poisson", c(b_Intercept = 1, sd_g__Intercept = 0.5))
  },
  eventless_levels = function() {
    d <- grouped(40, 50, 0.5)
    d$x <- factor(pmin(sample(150, 2000, TRUE), 30), 30:1)
    y <- coin(d$u - 1) * (as.integer(d$x) < 25)
    hard_case(d, y, "binomial", c(b_Intercept = -1, sd_g__Intercept = 0.5))
  },
  binary_pairs = function() {
    d <- grouped(1000, 2, 3)
    hard_case(d, coin(d$x + d$u), "binomial", one_way(0, 1, 3))
  },
  nearly_certain = function() {
    d <- grouped(400, 2, 8)
    hard_case(d, coin(3 * d$x + d$u), "binomial", one_way(0, 3, 8))
  },
  nearly_poisson = function() {
    d <- grouped(30, 20, 0.5)
    hard_case(
      d,
      count(2 + 0.3 * d$x + d$u),
      "negbinomial",
      one_way(2, 0.3, 0.5)
    )
  },
  far_start = function() {
    d <- grouped(50, 20, 0.5)
    hard_case(
      d,
      count(1 + 0.3 * d$x + d$u),
      "poisson",
      one_way(1, 0.3, 0.5),
      init = function(chain) {
        list(
          b_Intercept = c(50, -50, 1000, 0)[chain],
          b = c(-20, 20, 0, 300)[chain],
          sd = c(1e-4, 100, 1, 1e-2)[chain]
        )
      }
    )
  },
  gross_outliers = function() {
    d <- grouped(30, 10, 20)
    y <- d$x + d$u + stats::rt(300, 2) + c(1e5, -1e6, numeric(298))
    hard_case(d, y, "student", c(one_way(0, 1, 20)))
  },
  groups_far_apart = function() {
    d <- grouped(200, 6, 100)
    y <- d$x + d$u + stats::rt(1200, 3)
    hard_case(d, y, "student", c(one_way(0, 1, 100), sigma = 1))
  },
  few_counts_inflated = function() {
    d <- grouped(40, 50, 0.3)
    y <- count(0.3 * d$x + d$u - 0.5) * coin(d$u * 0)
    hard_case(
      d,
      y,
      "zero_inflated_poisson",
      c(one_way(-0.5, 0.3, 0.3), zi = 0.5)
    )
  },
  many_categories = function() {
    d <- grouped(40, 25, 1)
    y <- cut(
      d$x + d$u + stats::rlogis(1000),
      c(-Inf, seq(-5, 5, 0.5), Inf),
      ordered_result = TRUE
    )
    hard_case(
      d,
      y,
      "cumulative",
      c(b_x = 1, sd_g__Intercept = 1, `b_Intercept[3]` = -4)
    )
  },
  many_coefficients = function() {
    d <- grouped(50, 80, 0.5)
    d$x <- matrix(stats::rnorm(4000 * 200), 4000)
    b <- stats::setNames(stats::rnorm(200, 0, 0.1), paste0("b_x", 1:200))
    hard_case(d, coin(drop(d$x %*% b) + d$u), "binomial", b)
  },
  many_groups = function() {
    d <- grouped(1e5, 3, 1)
    hard_case(d, coin(0.5 * d$x + d$u), "binomial", one_way(0, 0.5, 1))
  }
)

fit_hard <- function(case, ...) {
  suppressMessages(do.call(
    hgibbs::gibbs_glmm,
    c(case$arguments, seed = 1, ...)
  ))
}

errors_in_sds <- function(fit, truth) {
  draws <- as.matrix(fit)[, names(truth), drop = FALSE]
  (colMeans(draws) - truth) / apply(draws, 2, stats::sd)
}

# Raters `s` and items `i`, crossed only within sites.
sites_data <- function(sites, size, sigma = 0.1) {
  withr::local_seed(1)
  data <- expand.grid(s = seq_len(size), i = seq_len(size), site = 1:sites)
  data[c("s", "i")] <- data[c("s", "i")] + (data$site - 1) * size
  data$y <- rnorm(sites * size)[data$s] +
    rnorm(sites * size)[data$i] +
    rnorm(nrow(data), 0, sigma)
  data
}

# For a fit of 2^k draws, whose running summaries split it in equal halves.
expect_rhats_of_stored <- function(fit) {
  record <- fit_record(fit)
  expected <- apply(record$effects$values, 1, function(x) {
    posterior::rhat_basic(matrix(x, ncol = length(fit)))
  })
  found <- effect_rhats(record$chains, coda::niter(fit))
  expect_equal(found, expected, tolerance = 1e-8)
}
