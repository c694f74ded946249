# Simulation-based calibration (Talts et al., 2018). Parameters are drawn from
# the prior and data from them, and gibbs_glmm() is called as a user would. The
# truth's rank among the draws must be uniform, for every column and for the log
# likelihood.

calibration_data <- function(rows = 72) {
  withr::with_seed(
    1,
    data.frame(
      x = stats::rnorm(rows),
      g = sample(c(1:12, sample(12, rows - 12, TRUE, 1:12))),
      h = sample(rep_len(1:6, rows))
    )
  )
}

calibration_structures <- list(
  slopes = list(formula = y ~ x + (x | g)),
  nested = list(formula = y ~ x + (1 | h / g)),
  crossed = list(formula = y ~ x + (1 | g) + (1 | h)),
  related = list(
    formula = y ~ x + (1 | g) + (1 | h),
    cov = list(
      g = matrix(
        0.7^abs(outer(1:12, 1:12, "-")),
        12,
        dimnames = list(1:12, 1:12)
      )
    )
  )
)

# `store` makes a response column of what `draw` gives.
calibration_family <- function(name, link, draw, ..., store = identity) {
  list(
    family = gibbs_family(name, link),
    draw = draw,
    prior = list(...),
    store = store
  )
}

calibration_families <- function() {
  r <- random_responses
  sigma <- prior_gamma(6, 6)
  shape <- prior_gamma(4, 1)
  zi <- prior_beta(2, 6)
  binomial <- function(link) {
    draw <- function(eta, own, weights) r$binomial(link)(eta, own, 2)
    calibration_family("binomial", link, draw, store = function(y) {
      cbind(y, 2 - y)
    })
  }
  cumulative <- function(link, noise) {
    calibration_family(
      "cumulative",
      link,
      r$cumulative(noise),
      store = function(y) ordered(y, 1:4)
    )
  }
  list(
    gaussian = calibration_family("gaussian", NULL, r$gaussian, sigma = sigma),
    student = calibration_family(
      "student",
      NULL,
      r$student,
      sigma = sigma,
      nu = prior_gamma(2, 0.3)
    ),
    logit = binomial("logit"),
    probit = binomial("probit"),
    cloglog = binomial("cloglog"),
    poisson = calibration_family("poisson", NULL, r$poisson),
    negbinomial = calibration_family(
      "negbinomial",
      NULL,
      r$negbinomial,
      shape = shape
    ),
    inflated_poisson = calibration_family(
      "zero_inflated_poisson",
      NULL,
      r$inflated(r$poisson),
      zi = zi
    ),
    inflated_negbinomial = calibration_family(
      "zero_inflated_negbinomial",
      NULL,
      r$inflated(r$negbinomial),
      shape = shape,
      zi = zi
    ),
    gamma = calibration_family("Gamma", NULL, r$gamma, shape = shape),
    ordinal_logit = cumulative("logit", stats::rlogis),
    ordinal_probit = cumulative("probit", stats::rnorm)
  )
}

# A replicates x quantities matrix of ranks from 0 to 99. `distort` may change
# the true parameters after the data are drawn, to plant an error.
calibration_ranks <- function(
  family,
  structure,
  replicates,
  data = calibration_data(),
  distort = identity,
  seed = 1
) {
  withr::local_seed(seed)
  shared <- list(
    b_Intercept = prior_normal(0, 1),
    b = prior_normal(0, 0.5),
    sd = prior_gamma(3, 5)
  )
  fit_to <- function(y) {
    data$y <- family$store(y)
    short_fit(
      structure$formula,
      data,
      family$family,
      c(shared, family$prior),
      cov = structure$cov,
      chains = 1,
      draws = 99,
      thin = 4,
      warmup = 100,
      cores = 1,
      seed = NULL
    )
  }
  untied <- if (family$family$family == "student") data$x^3 else 0
  model <- glmm_model(fit_to(1 + (data$x > 0) + untied))
  matrices <- model_matrices(model)
  own <- is_family_column(model$table) |
    (model$table$class == "Intercept" & !is.null(model$anchor))
  t(replicate(replicates, {
    truth <- draw_from_prior(model, matrices)
    values <- stats::setNames(truth$values, model$columns)
    eta <- linear_predictor_of(truth, model, matrices)
    fit <- fit_to(family$draw(eta, values, 1))
    response <- family_of(model)$response(
      glmm_model(fit)$frame
    )
    rows <- family_rows(model$family, response, eta, values[own], 1:8, 8)
    draws <- cbind(as.matrix(fit), log_lik = rowSums(draw_log_densities(fit)))
    rowSums(t(draws) < c(distort(values), sum(rows$log_likelihood)))
  }))
}

# For each quantity, p-values for a shift, a wrong spread and any other shape.
uniformity <- function(ranks) {
  score <- function(f) {
    exact <- f(0:99)
    z <- (colMeans(f(ranks)) - mean(exact)) /
      sqrt(mean((exact - mean(exact))^2) / nrow(ranks))
    2 * stats::pnorm(-abs(z))
  }
  shape <- function(x) stats::chisq.test(tabulate(x %/% 10 + 1, 10))$p.value
  rbind(
    shift = score(identity),
    spread = score(function(x) abs(x - 49.5)),
    shape = apply(ranks, 2, shape)
  )
}

# The least p-value, after Bonferroni's allowance for their number.
adjusted_p <- function(p) min(1, min(p) * length(p))

# With many groups, a variance is known closely enough to show a small error.
many_group_ranks <- function(replicates, variance_error = 0) {
  data <- data.frame(x = sin(1:1200), g = rep(1:300, 4))
  family <- calibration_family(
    "gaussian",
    NULL,
    random_responses$gaussian,
    sigma = prior_gamma(6, 30)
  )
  distort <- function(values) {
    values *
      ifelse(startsWith(names(values), "sd_"), 1 / sqrt(1 + variance_error), 1)
  }
  calibration_ranks(
    family,
    list(formula = y ~ x + (1 | g)),
    replicates,
    data,
    distort
  )
}
