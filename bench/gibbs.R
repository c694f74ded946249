# The cost of a cycle of gibbs(), beside a plain R loop, JAGS and a hand-written
# Rcpp loop on R's generators. From the package's root:
#
#   Rscript bench/gibbs.R [pumps] [pumps_short] [mixture] [no_jags]
#
# All samplers of a case run the same cycles on one core, and store the same
# parameters. A figure is the median time of a whole call over its cycles. For
# gibbs() that includes set-up, the check and the convergence diagnostics; the
# peers have neither check nor diagnostics, and JAGS is not charged for building
# its graph. No figure includes compiling C++. `mean` is one parameter's
# posterior mean, to show that all sample the same model.

library(hgibbs)
Rcpp::sourceCpp(
  system.file("examples", "pumps.cpp", package = "hgibbs"),
  cacheDir = Sys.getenv("BENCH_CACHE", tempdir())
)
Rcpp::sourceCpp(
  "bench/gibbs.cpp",
  cacheDir = Sys.getenv("BENCH_CACHE", tempdir())
)

# Each sampler is a function of `run` that gives the draws of one parameter.
gibbs_sampler <- function(blocks, column, ...) {
  function(run) {
    fit <- suppressWarnings(
      classes = "hgibbs_convergence",
      gibbs(
        blocks,
        ...,
        chains = run$chains,
        warmup = run$warmup,
        draws = run$draws,
        cores = 1
      )
    )
    function() unlist(fit[, column])
  }
}

loop_sampler <- function(loop, column, ...) {
  function(run) {
    kept <- lapply(seq_len(run$chains), \(i) loop(..., run$warmup, run$draws))
    function() unlist(lapply(kept, function(x) x[, column]))
  }
}

jags_sampler <- function(code, monitored, column, data, init = list()) {
  model <- NULL
  function(run) {
    model <<- model %||%
      rjags::jags.model(
        textConnection(code),
        data,
        init,
        run$chains,
        n.adapt = 0,
        quiet = TRUE
      )
    stats::update(model, run$warmup, progress.bar = "none")
    kept <- rjags::jags.samples(
      model,
      monitored,
      run$draws,
      progress.bar = "none"
    )
    function() kept[[names(column)]][column, , ]
  }
}

`%||%` <- function(x, y) if (is.null(x)) y else x

pumps_r <- function(y, t, warmup, draws) {
  kept <- matrix(0, draws, 11)
  shape <- y + 1.8
  beta <- 1
  for (cycle in seq_len(warmup + draws) - warmup) {
    lambda <- rgamma(10, shape, t + beta)
    beta <- rgamma(1, 18.01, 1 + sum(lambda))
    if (cycle > 0) kept[cycle, ] <- c(lambda, beta)
  }
  kept
}

pumps_samplers <- function() {
  y <- c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22)
  t <- c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
  init <- list(lambda = rep(1, 10), beta = 1)
  list(
    formula = gibbs_sampler(
      list(
        lambda ~ gamma(y + 1.8, t + beta),
        beta ~ gamma(18.01, 1 + sum(lambda))
      ),
      "beta",
      init
    ),
    # identity() is not translated, so R evaluates both rates.
    formula_in_r = gibbs_sampler(
      list(
        lambda ~ gamma(y + 1.8, identity(t + beta)),
        beta ~ gamma(18.01, identity(1 + sum(lambda)))
      ),
      "beta",
      init
    ),
    compiled = gibbs_sampler(
      list(
        lambda ~ compiled(rates_block, y, t, beta),
        beta ~ compiled(beta_block, lambda)
      ),
      "beta",
      init
    ),
    r_loop = loop_sampler(pumps_r, 11, y, t),
    rcpp_loop = loop_sampler(get("pumps_rcpp"), 11, y, t),
    jags = jags_sampler(
      "model {
      for (i in 1:10) {
        y[i] ~ dpois(lambda[i] * t[i])
        lambda[i] ~ dgamma(1.8, beta)
      }
      beta ~ dgamma(0.01, 1)
    }",
      c("lambda", "beta"),
      c(beta = 1),
      list(y = y, t = t),
      init
    )
  )
}

mixture_r <- function(y, init, warmup, draws) {
  kept <- matrix(0, draws, 9)
  w <- init$w
  mu <- init$mu
  s2 <- init$s2
  for (cycle in seq_len(warmup + draws) - warmup) {
    p <- lapply(1:3, function(k) {
      w[k] / sqrt(s2[k]) * exp((y - mu[k])^2 * (-0.5 / s2[k]))
    })
    second <- p[[1]] + p[[2]]
    u <- runif(length(y)) * (second + p[[3]])
    z <- 1L + (u > p[[1]]) + (u > second)
    groups <- lapply(1:3, function(k) y[z == k])
    n <- lengths(groups)
    w <- proportions(rgamma(3, 1 + n))
    precision <- n / s2 + 0.01
    mu <- rnorm(3, vapply(groups, sum, 0) / s2 / precision, precision^-0.5)
    squares <- mapply(function(x, m) sum((x - m)^2), groups, mu)
    s2 <- 1 / rgamma(3, 2 + n / 2, 1 + squares / 2)
    if (cycle > 0) kept[cycle, ] <- c(w, mu, s2)
  }
  kept
}

mixture_samplers <- function(n = 1e5) {
  set.seed(1)
  z <- sample(3, n, replace = TRUE, prob = c(0.3, 0.5, 0.2))
  y <- rnorm(n, c(-3, 0, 4)[z], c(1, 0.7, 1.5)[z])
  init <- list(z = z, w = c(0.3, 0.5, 0.2), mu = c(-3, 0, 4), s2 = c(1, 0.5, 2))
  keep <- c("w", "mu", "s2")
  few <- seq_len(n * cases$mixture$jags_share)
  list(
    formula = gibbs_sampler(
      list(
        z ~ categorical(
          log_prob = sapply(1:3, function(k) {
            log(w[k]) + dnorm(y, mu[k], sqrt(s2[k]), log = TRUE)
          })
        ),
        w ~ dirichlet(1 + tabulate(z, 3)),
        mu ~ normal(
          sapply(1:3, function(k) sum(y[z == k])) /
            (tabulate(z, 3) + 0.01 * s2),
          sqrt(s2 / (tabulate(z, 3) + 0.01 * s2))
        ),
        s2 ~ inv_gamma(
          2 + tabulate(z, 3) / 2,
          1 + sapply(1:3, function(k) sum((y[z == k] - mu[k])^2)) / 2
        )
      ),
      "mu[3]",
      init,
      keep = keep
    ),
    compiled = gibbs_sampler(
      list(
        z ~ compiled(labels_block, y, w, mu, s2),
        w ~ compiled(weights_block, y, z, support = "simplex"),
        mu ~ compiled(means_block, y, z, s2),
        s2 ~ compiled(variances_block, y, z, mu)
      ),
      "mu[3]",
      init,
      keep = keep
    ),
    r_loop = loop_sampler(mixture_r, 6, y, init),
    rcpp_loop = loop_sampler(get("mixture_rcpp"), 6, y, init),
    jags = jags_sampler(
      "model {
        for (i in 1:length(y)) {
          z[i] ~ dcat(w)
          y[i] ~ dnorm(mu[z[i]], tau[z[i]])
        }
        for (k in 1:3) {
          mu[k] ~ dnorm(0, 0.01)
          tau[k] ~ dgamma(2, 1)
        }
        w ~ ddirch(c(1, 1, 1))
      }",
      c("w", "mu", "tau"),
      c(mu = 3),
      list(y = y[few]),
      list(z = z[few], w = init$w, mu = init$mu, tau = 1 / init$s2)
    )
  )
}

# JAGS takes minutes to build the graph of a mixture on 8,000 points, and far
# longer on more. So it gets `jags_share` of the points, and its time is scaled
# up in proportion, which flatters it.
cases <- list(
  pumps = list(
    samplers = pumps_samplers,
    chains = 4,
    warmup = 1000,
    draws = 50000,
    repeats = 5,
    jags_share = 1
  ),
  pumps_short = list(
    samplers = pumps_samplers,
    chains = 4,
    warmup = 1000,
    draws = 1000,
    repeats = 21,
    jags_share = 1
  ),
  mixture = list(
    samplers = mixture_samplers,
    chains = 1,
    warmup = 100,
    draws = 400,
    repeats = 3,
    jags_share = 0.01
  )
)

time_sampler <- function(sampler, run) {
  sampler(utils::modifyList(run, list(warmup = 1, draws = 10))) # loads, builds
  seconds <- numeric(run$repeats)
  for (i in seq_along(seconds)) {
    gc()
    started <- Sys.time()
    draws <- sampler(run)
    seconds[i] <- as.numeric(Sys.time() - started, units = "secs")
  }
  cycles <- run$chains * (run$warmup + run$draws)
  c(microseconds = 1e6 * median(seconds) / cycles, mean = mean(draws()))
}

time_case <- function(case, with_jags) {
  samplers <- case$samplers()
  if (!with_jags) {
    samplers$jags <- NULL
  }
  found <- t(mapply(
    function(sampler, name) {
      share <- if (name == "jags") case$jags_share else 1
      time_sampler(sampler, case) / c(share, 1)
    },
    samplers,
    names(samplers)
  ))
  peers <- intersect(c("r_loop", "jags", "rcpp_loop"), names(samplers))
  ratios <- outer(1 / found[, 1], found[peers, 1])
  colnames(ratios) <- paste0("times_", peers)
  signif(cbind(found, ratios), 3)
}

asked <- commandArgs(trailingOnly = TRUE)
chosen <- intersect(asked, names(cases))
for (name in if (length(chosen) > 0) chosen else names(cases)) {
  cat("\n", name, "\n", sep = "")
  print(time_case(cases[[name]], with_jags = !"no_jags" %in% asked))
}
