# How accurate, honest and quick block_information() and marginal_likelihood()
# are. From the package's root:
#
#   Rscript bench/information.R STUDY [NAME ...] [seeds=200] [first=1]
#
#   coverage    error, coverage and width of `mi` over many seeds, where the
#               truth is known; the cases are the tests' own
#   draws       the same from the draws alone, as for another sampler's chains
#   neighbours  the error of `mi` beside FNN's, on the same draws
#   stan        log m(y) beside bridge sampling on a Stan fit with the same priors
#   times       seconds and interval widths for the cases of bench/cases.R
#   merging     effective draws before and after the merger that is advised

library(hgibbs)
source("bench/cases.R")
source("tests/testthat/helper-information.R")
options(width = 120)

seconds <- function(code) system.time(code, gcFirst = FALSE)[["elapsed"]]

quietly <- function(code) suppressWarnings(code, classes = "hgibbs_warning")

coverage <- function(name, seeds, view = identity) {
  case <- information_cases[[name]]()
  truth <- case$truth[, "mi"]
  runs <- lapply(seeds, function(seed) {
    found <- block_information(view(quietly(case$fit(seed))), seed = seed)
    cbind(
      truth = truth,
      covered = found$mi_lower <= truth + 1e-9 & truth <= found$mi_upper + 1e-9,
      missing = is.na(found$mi),
      bias = found$mi - truth,
      rmse = (found$mi - truth)^2,
      width = found$mi_upper - found$mi_lower,
      # The root mean square of each entropy's error, in its standard errors.
      information_scores(found, case$truth, 1e-3)[, -1]^2
    )
  })
  means <- Reduce(`+`, runs) / length(runs)
  squared <- c("rmse", colnames(case$truth)[-1])
  means[, squared] <- sqrt(means[, squared])
  means
}

neighbour_cases <- c(
  information_cases[c("normal_inv_gamma", "skewed", "bimodal", "large")],
  scalars = function() bivariate_case(0.8),
  ten = function() rotated_case(10, 2, 0.7),
  ten_exponentiated = function() rotated_case(10, 2, 0.7, TRUE)
)

neighbours <- function(name, seeds) {
  case <- neighbour_cases[[name]]()
  errors <- sapply(seeds, function(seed) {
    fit <- case$fit(seed)
    x <- scale(as.matrix(fit))
    first <- seq_len(ncol(x) / 2)
    c(
      ours = block_information(fit)$mi[1],
      draws_only = block_information(coda::as.mcmc.list(fit))$mi[1],
      FNN = FNN::mutinfo(x[, first], x[, -first]),
      FNN_by_entropies = FNN::mutinfo(x[, first], x[, -first], 1, FALSE)
    ) -
      case$truth[1, "mi"]
  })
  sqrt(rowMeans(errors^2))
}

# Without an intercept, rstanarm centres nothing.
beside_rstanarm <- function(formula, data, family) {
  prior <- list(b = prior_normal(0, 3), sd = prior_gamma(2, 2))
  list(
    ours = gibbs_glmm(formula, data, family, prior, seed = 1),
    stan = rstanarm::stan_glmer(
      formula,
      data,
      family,
      prior = rstanarm::normal(0, 3),
      prior_covariance = rstanarm::decov(shape = 2, scale = 0.5),
      diagnostic_file = file.path(tempdir(), "diagnostic.csv"),
      chains = 2,
      iter = 6000,
      warmup = 1000,
      seed = 1,
      refresh = 0
    )
  )
}

stan_cases <- list(
  cbpp = function() {
    formula <- cbind(incidence, size - incidence) ~ 0 + period + (1 | herd)
    beside_rstanarm(formula, lme4::cbpp, stats::binomial())
  },
  epil = function() {
    formula <- y ~ 0 + trt + lbase + V4 + (1 | subject)
    beside_rstanarm(formula, MASS::epil, stats::poisson())
  },
  sleepstudy = function() {
    prior <- list(
      b_Intercept = prior_normal(0, 200),
      b = prior_normal(0, 200),
      sd = prior_exponential(0.05),
      cor = prior_lkj(2),
      sigma = prior_exponential(0.05)
    )
    data <- lme4::sleepstudy
    list(
      ours = gibbs_glmm(
        Reaction ~ Days + (Days | Subject),
        data,
        prior = prior
      ),
      stan = brms::brm(
        Reaction ~ 0 + Intercept + Days + (Days | Subject),
        data,
        prior = brms::set_prior(
          c(
            "normal(0, 200)",
            "exponential(0.05)",
            "lkj(2)",
            "exponential(0.05)"
          ),
          c("b", "sd", "cor", "sigma")
        ),
        save_pars = brms::save_pars(all = TRUE),
        chains = 2,
        iter = 6000,
        warmup = 1000,
        seed = 1,
        refresh = 0
      )
    )
  }
)

stan <- function(name, seeds) {
  fits <- stan_cases[[name]]()
  theirs <- bridgesampling::bridge_sampler(fits$stan, silent = TRUE)
  ours <- marginal_likelihood(fits$ours)
  rbind(
    ours = c(logml = ours$logml, se = ours$se),
    stan = c(theirs$logml, bridgesampling::error_measures(theirs)$cv)
  )
}

pumps_fit <- function() {
  y <- c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22)
  t <- c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
  gibbs(
    list(
      lambda ~ gamma(y + 1.8, t + beta),
      beta ~ gamma(18.01, 1 + sum(lambda))
    ),
    list(lambda = rep(1, 10), beta = 1),
    log_joint = ~ sum(dpois(y, lambda * t, log = TRUE)) +
      sum(dgamma(lambda, 1.8, beta, log = TRUE)) +
      dgamma(beta, 0.01, 1, log = TRUE),
    seed = 1
  )
}

# `share` is the widest interval, over 0.5 nats or a fifth of I.
times <- function(name, seeds) {
  fit <- if (name == "pumps") {
    pumps_fit()
  } else {
    case <- cases[[name]]()
    quietly(gibbs_glmm(lme4_formula(case), case$data, case$family, seed = 1))
  }
  taken <- c(
    information = seconds(found <- block_information(fit)),
    evidence = seconds(evidence <- quietly(marginal_likelihood(fit))),
    density = seconds(posterior_density(fit, as.matrix(fit)[1:10, ]))
  )
  print(found[c("block", "dim", "mi", "mi_lower", "mi_upper")], digits = 3)
  width <- found$mi_upper - found$mi_lower
  c(
    taken,
    logml_se = evidence$se,
    share = max(width / pmax(0.5, found$mi_lower / 5))
  )
}

# A regression on a predictor that is not centred, one coefficient at a time.
merging <- function(name, seeds) {
  x <- cbind(1, datasets::women$height)
  y <- datasets::women$weight
  slow <- quietly(gibbs(
    list(
      a ~ normal(mean(y - b * x[, 2]), sqrt(s2 / 15)),
      b ~ normal(
        sum((y - a) * x[, 2]) / sum(x[, 2]^2),
        sqrt(s2 / sum(x[, 2]^2))
      ),
      s2 ~ inv_gamma(7.5, sum((y - a - b * x[, 2])^2) / 2)
    ),
    list(a = -80, b = 3.4, s2 = 2),
    seed = 1
  ))
  advice <- attr(block_information(slow), "merge")
  stopifnot(identical(advice$blocks, c("a", "b")))
  merged <- gibbs(
    list(
      ab ~ multi_normal(qr.coef(qr(x), y), s2 * solve(crossprod(x))),
      s2 ~ inv_gamma(7.5, sum((y - ab[1] - ab[2] * x[, 2])^2) / 2)
    ),
    list(ab = c(-80, 3.4), s2 = 2),
    seed = 1
  )
  least <- sapply(list(slow, merged), function(fit) {
    min(apply(posterior::as_draws_array(fit), 3, posterior::ess_bulk))
  })
  c(before = least[1], after = least[2], predicted_gain = advice$gain)
}

studies <- list(
  coverage = list(run = coverage, names = names(information_cases)),
  draws = list(
    run = function(name, seeds) coverage(name, seeds, coda::as.mcmc.list),
    names = setdiff(names(information_cases), c("meta_analysis", "binomial"))
  ),
  neighbours = list(run = neighbours, names = names(neighbour_cases)),
  stan = list(run = stan, names = names(stan_cases)),
  times = list(run = times, names = c("pumps", names(cases))),
  merging = list(run = merging, names = "women")
)

asked <- commandArgs(trailingOnly = TRUE)
setting <- function(name, default) {
  given <- grep(paste0("^", name, "="), asked, value = TRUE)
  as.integer(sub(".*=", "", c(given, default)[1]))
}
seeds <- setting("first", 1) - 1 + seq_len(setting("seeds", 200))
study <- studies[[match.arg(asked[1], names(studies))]]
chosen <- intersect(asked, study$names)
for (name in if (length(chosen) > 0) chosen else study$names) {
  cat("\n", name, "\n", sep = "")
  print(round(study$run(name, seeds), 3))
}
