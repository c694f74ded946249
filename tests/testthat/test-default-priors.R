# Defaults must leave alone what the data settle. bench/defaults.R is the study.

slopes <- weight ~ Time + Diet + (Time | Chick)

test_that("default priors follow the response's units", {
  plain <- as.matrix(short_fit(slopes, chicks, warmup = 0))
  for (unit in c(1e-9, 1e9)) {
    fit <- short_fit(
      slopes,
      transform(chicks, weight = weight * unit),
      warmup = 0
    )
    expect_equal(as.matrix(fit)[, -8] / unit, plain[, -8], tolerance = 1e-6)
  }
  shifted <- short_fit(
    slopes,
    transform(chicks, weight = weight + 1e9),
    warmup = 0
  )
  expect_equal(as.matrix(shifted)[, -1], plain[, -1], tolerance = 1e-6)
  expect_equal(as.matrix(shifted)[, 1] - 1e9, plain[, 1], tolerance = 1e-6)
})

test_that("default priors follow a predictor's units and origin", {
  plain <- as.matrix(short_fit(slopes, chicks, warmup = 0))
  moved <- short_fit(
    slopes,
    transform(chicks, Time = 1e5 + Time * 60),
    warmup = 0
  )
  per_time <- c("b_Time", "sd_Chick__Time")
  expect_equal(
    as.matrix(moved)[, per_time] * 60,
    plain[, per_time],
    tolerance = 1e-4
  )
})

test_that("default priors do not depend on the coefficients' coding", {
  data <- mixed_design()
  a <- gibbs_glmm(y ~ b + x + (x | inner), data, draws = 3000, seed = 1)
  b <- gibbs_glmm(y ~ 0 + b + x + (x | inner), data, draws = 3000, seed = 2)
  # The first level's mean is the intercept.
  expect_within_error(difference_scores(a, b, c(1, 4:8)))
})

test_that("default priors do not fight a quadratic in calendar years", {
  withr::local_seed(1)
  data <- expand.grid(year = 2001:2020, site = 1:30)
  time <- data$year - 2010
  data$y <- rnorm(30)[data$site] +
    (2 + rnorm(30, 0, 0.3)[data$site]) * time +
    0.5 * time^2 +
    rnorm(600)
  fit <- gibbs_glmm(y ~ year + I(year^2) + (year | site), data, seed = 1)
  reference <- nlme::lme(y ~ time + I(time^2), cbind(data, time), ~ time | site)
  found <- summary(fit)[c("b_I(year^2)", "sd_site__year", "sigma"), ]
  expected <- c(
    fixef(reference)[[3]],
    sqrt(nlme::getVarCov(reference)[2, 2]),
    sigma(reference)
  )
  expect_lt(max(abs(found$estimate - expected) / found$sd), 1)
})

# The posterior mean and sd of the slope in y ~ x under flat priors, on a grid.
flat_slope <- function(x, y, trials = 1) {
  trials <- rep_len(trials, length(y))
  fit <- suppressWarnings(glm(y / trials ~ x, binomial, weights = trials))
  steps <- seq(-7, 7, by = 0.35)
  grid <- coef(fit) +
    t(as.matrix(expand.grid(steps, steps)) %*% chol(vcov(fit)))
  eta <- cbind(1, x) %*% grid
  log_mass <- colSums(y * eta + trials * plogis(-eta, log.p = TRUE))
  moments <- cov.wt(t(grid), exp(log_mass - max(log_mass)), method = "ML")
  c(mean = moments$center[[2]], sd = sqrt(moments$cov[2, 2]))
}

test_that("saturated, skewed and outlying predictors keep their slope", {
  withr::local_seed(1)
  binary <- function(x, slope) {
    list(x, rbinom(length(x), 1, plogis(slope * x)), 1)
  }
  cases <- list(
    list(c(0, 1, 3, 10, 30, 100, 300), c(2, 5, 12, 27, 30, 30, 30), 30),
    binary(exp(rnorm(300, 0, 2)), 1),
    binary(c(rnorm(600), 9999), 1.4),
    binary(rnorm(2000), 12)
  )
  for (case in cases) {
    data <- data.frame(x = case[[1]], y = case[[2]], n = case[[3]])
    fit <- gibbs_glmm(cbind(y, n - y) ~ x, data, binomial, seed = 1)
    flat <- do.call(flat_slope, case)
    found <- summary(fit)["b_x", ]
    expect_lt(abs(found$estimate - flat[["mean"]]) / flat[["sd"]], 0.15)
    expect_equal(found$sd / flat[["sd"]], 1, tolerance = 0.08)
  }
})

test_that("far rows set the scale of neither a slope nor its sd", {
  withr::local_seed(2)
  data <- data.frame(x = c(9999, exp(rnorm(899, 0, 2))), g = gl(30, 1, 900))
  eta <- (2 + c(-2.01, rnorm(29, 0, 0.8)))[data$g] * data$x - 2
  responses <- list(
    binomial = rbinom(900, 1, plogis(eta)),
    cumulative = findInterval(eta + rlogis(900), -2:2),
    gaussian = eta + rnorm(900)
  )
  for (family in names(responses)) {
    data$y <- responses[[family]]
    fit <- without_convergence(gibbs_glmm(
      y ~ x + (x || g),
      data,
      family,
      seed = 1
    ))
    found <- summary(fit)[c("b_x", "sd_g__x"), ]
    expect_lt(max(abs(found$estimate - c(2, 0.85)) / found$sd), 3)
    expect_lt(max(found$sd), 0.4)
  }
})

test_that("rows that carry no information change nothing", {
  studies <- data.frame(y = c(0.2, 0.35, 0.1), se = 0.1, study = 1:3)
  prior_of <- function(...) priors_used(short_fit(...))[c("lower", "upper")]
  for (y in c(5, 1000)) {
    expect_equal(
      prior_of(y ~ (1 | study), rbind(studies, c(y, 1000, 4)), se = se),
      prior_of(y ~ (1 | study), studies, se = se),
      tolerance = 1e-3
    )
  }
  data <- transform(mixed_design(), count = round(3 * z))
  more <- rbind(data, transform(data, x = 100 * x, y = 3, count = 0, w = 1e-14))
  formulas <- list(
    gaussian = y ~ x + (x | a),
    poisson = count ~ x + (x | a),
    Gamma = exp(y) ~ x + (x | a)
  )
  for (family in names(formulas)) {
    rows <- 1:5 # `sigma` does learn from such rows
    expect_equal(
      prior_of(formulas[[family]], more, family, weights = w)[rows, ],
      prior_of(formulas[[family]], data, family, weights = w)[rows, ],
      tolerance = 1e-3
    )
  }
})

test_that("adding a multiple of a predictor moves only its coefficient", {
  data <- mixed_design()
  for (family in c("gaussian", "student")) {
    draws <- function(formula) as.matrix(short_fit(formula, data, family))
    moved <- draws(y + 1000 * x ~ x + (1 | b))
    moved[, "b_x"] <- moved[, "b_x"] - 1000
    expect_equal(moved, draws(y ~ x + (1 | b)), tolerance = 1e-5)
  }
})

test_that("a wild response sets none of a Student model's priors", {
  data <- mixed_design(100)
  prior_of <- function(data) {
    priors_used(short_fit(y ~ x + (1 | b), data, "student"))[c(
      "lower",
      "upper"
    )]
  }
  for (wild in c(99999, 1e12)) {
    spoilt <- transform(data, y = replace(y, 1, wild))
    expect_equal(prior_of(spoilt), prior_of(data[-1, ]), tolerance = 1e-3)
  }
})

test_that("small groups far from a large one are not taken for outliers", {
  withr::local_seed(1)
  data <- data.frame(g = rep(1:6, c(400, 8, 8, 8, 8, 8)))
  data$y <- c(60, -50, 30, -20, 0, -70)[data$g] + rt(440, 4)
  intercept <- function(family) {
    summary(gibbs_glmm(y ~ (1 | g), data, family, seed = 1))["b_Intercept", ]
  }
  found <- rbind(intercept("student"), intercept("gaussian"))
  expect_lt(abs(diff(found$estimate)) / found$sd[2], 0.15)
})

test_that("an sd that is zero can be near zero, however the term is coded", {
  for (code in list(c(-0.5, 0.5), c(0, 1), factor(1:2))) {
    data <- expand.grid(a = code, b = code, c = code, trial = 1:4, s = 1:40)
    data$y <- withr::with_seed(1, rnorm(40)[data$s] + rnorm(nrow(data)))
    fit <- gibbs_glmm(y ~ a * b * c + (a * b * c | s), data, seed = 1)
    sds <- summary(fit)[10:16, ]
    # A half-normal's ratio is 0.014, and a sum of two squares' is 0.08.
    expect_lt(median(sds$lower / sds$upper), 0.03)
  }
})

test_that("a centred column is what a change of origin leaves alone", {
  data <- transform(mixed_design(), f = factor(z > 0.5), year = 2000 + x)
  fit <- short_fit(y ~ (f * year + I(year^2) | inner), data)
  term <- glmm_model(fit)$terms[[1]]
  centred <- model.matrix(~ f * year + I(year^2), data) %*% term$centring
  high <- data$z > 0.5
  x <- data$x
  expected <- cbind(high, x, resid(lm(x^2 ~ x)), high * (x - ave(x, high)))
  expected <- scale(expected) * sqrt(40 / 39)
  expect_equal(c(centred[, -1]), c(expected), tolerance = 1e-6)
})

test_that("many ordinal categories do not inflate a slope", {
  errors <- vapply(
    1:6,
    function(seed) {
      withr::local_seed(seed)
      data <- data.frame(x = rnorm(150))
      data$y <- round(50 + 8 * (1.5 * data$x + rlogis(150)))
      fit <- short_fit(y ~ x, data, "cumulative", draws = 300, warmup = 100)
      reference <- MASS::polr(ordered(y) ~ x, data)
      (fixef(fit)[["x"]] - coef(reference)) / sd(as.matrix(fit)[, "b_x"])
    },
    1
  )
  expect_lt(abs(mean(errors)), 0.3)
})

test_that("a slice of the study covers, and leaves settled coefficients alone", {
  skip_on_cran()
  found <- lapply(1:54, function(seed) {
    set <- awkward_data(seed)
    run <- suppressMessages(fit_awkward(
      set,
      chains = 2,
      draws = 500,
      seed = seed
    ))
    columns <- paste0("b_", names(set$truth))
    limits <- confint(run$fit, columns)
    list(
      covers = limits[, 1] < set$truth & set$truth < limits[, 2],
      shifts = if (length(run$warned) == 0) prior_shifts(run$fit, columns)
    )
  })
  expect_gt(mean(unlist(lapply(found, `[[`, "covers"))), 0.9)
  expect_lt(mean(unlist(lapply(found, `[[`, "shifts")) > 0.25), 0.02)
})
