skip_if_not_installed("emmeans")

means <- function(...) suppressMessages(emmeans::emmeans(...))
grid_of <- function(...) suppressMessages(emmeans::ref_grid(...))
draws_of <- function(x) unname(as.matrix(coda::as.mcmc.list(x)))
both_a <- data.frame(a = gl(2, 1))

rates <- survey_fit(count ~ a + (1 | g), poisson, offset = log(e))
log_rates <- fixef(rates, summary = FALSE) %*% rbind(1, 0:1)
grades <- survey_fit(grade ~ a + b + (1 | g), "cumulative")

test_that("emmeans averages the predictions of its grid", {
  knots <- c(5, 12)
  fit <- short_fit(
    log(weight) ~ splines::ns(Time, knots = knots) * Diet + (1 | Chick),
    chicks,
    subset = Time > 0
  )
  found <- means(fit, ~ Diet | Time)
  grid <- data.frame(Diet = 1:4, Time = mean(chicks$Time[chicks$Time > 0]))
  expected <- drawn(fit, grid, re.form = NA)
  expect_equal(draws_of(found), expected)
  expect_length(coda::as.mcmc.list(found), 2)
  expect_equal(
    summary(found, type = "response")$response,
    apply(exp(expected), 2, median)
  )
})

test_that("emtrends gives slopes, whatever the offset and the weights", {
  fit <- survey_fit(count ~ a * x, poisson, offset = log(e), weights = n)
  b <- fixef(fit, summary = FALSE)
  trend <- emmeans::emtrends(fit, ~1, var = "x", weights = "proportional")
  expect_equal(c(draws_of(trend)), b[, "x"] + b[, "a2:x"] / 2)
})

test_that("emmeans agrees with lme4's, offsets and empty cells included", {
  skip_if_not_installed("lme4")
  data <- transform(chicks, late = factor(Time > 10), base = sqrt(Time))
  data <- data[data$Diet != 4 | data$late == "FALSE", ]
  formula <- weight ~ late * Diet + offset(base) + (1 | Chick)
  table <- function(fit, ...) {
    summary(means(fit, ~ late * Diet, ...), frequentist = TRUE)
  }
  suppressMessages({
    fit <- gibbs_glmm(formula, data, seed = 1)
    theirs <- table(lme4::lmer(formula, data), lmer.df = "asymptotic")
  })
  ours <- table(fit)
  expect_identical(which(is.na(ours$emmean)), 8L)
  expect_lt(max(abs(ours$emmean - theirs$emmean)[-8] / ours$SE[-8]), 0.15)
  expect_equal(ours$SE, theirs$SE, tolerance = 0.05)
  expect_equal(table(fit, epred = TRUE)$emmean, ours$emmean)
})

test_that("a link is inverted once, however the response is written", {
  fit <- survey_fit(I(y > 10) ~ a + (1 | g), binomial)
  b <- fixef(fit, summary = FALSE)
  found <- means(fit, "a", type = "response")
  expect_equal(summary(pairs(found))$odds.ratio, median(exp(-b[, 2])))
  expect_equal(summary(found)$prob[1], median(plogis(b[, 1])))

  fit <- survey_fit(sqrt(e) ~ a, Gamma("log"))
  expect_equal(
    summary(means(fit, "a", type = "response"))$response,
    apply(drawn(fit, both_a), 2, median)
  )
})

test_that("an offset argument is held at its mean, unless it is set", {
  at_mean <- log_rates + mean(log(survey_rows$e))
  expect_equal(draws_of(means(rates, "a")), at_mean)
  expect_equal(draws_of(means(rates, "a", data = survey_rows)), at_mean)
  expect_equal(draws_of(means(rates, "a", offset = 0)), log_rates)
  expect_equal(draws_of(grid_of(rates, offset = 2)), log_rates + 2)
  expect_equal(
    draws_of(means(rates, "a", at = list(e = 10))),
    log_rates + log(10)
  )
  expected <- function(...) draws_of(means(rates, "a", mode = "response", ...))
  expect_equal(expected(), exp(at_mean))
  expect_equal(expected(at = list(e = 10)), 10 * exp(log_rates))

  fit <- survey_fit(count ~ offset(x), poisson, offset = log(e))
  expect_equal(
    c(draws_of(means(fit, ~1, at = list(x = 2)))),
    c(fixef(fit, FALSE)) + 2 + mean(log(survey_rows$e))
  )
  fit <- survey_fit(count ~ 1, poisson, offset = log(e))
  expect_equal(
    c(draws_of(means(fit, ~1))),
    c(fixef(fit, FALSE)) + mean(log(survey_rows$e))
  )
})

test_that("an offset argument gives glmer's means", {
  skip_if_not_installed("lme4")
  peer <- lme4::glmer(formula(rates), survey_rows, poisson, offset = log(e))
  ours <- summary(means(rates, "a"), frequentist = TRUE)
  expect_lt(max(abs(ours$emmean - predict(means(peer, "a"))) / ours$SE), 0.4)
})

test_that("proportional weights count trials and weights", {
  shares <- rbind(1, 0:1, 0.1, 0.1)
  for (fit in list(
    survey_fit(cbind(k, n - k) ~ a + b, binomial),
    survey_fit(k / n ~ a + b, binomial, weights = n),
    survey_fit(count ~ a + b, poisson, weights = n),
    survey_fit(y ~ a + b, weights = n)
  )) {
    expect_equal(
      draws_of(means(fit, "a", weights = "proportional")),
      fixef(fit, summary = FALSE) %*% shares
    )
  }
})

test_that("emmeans's own offset reaches the expected response", {
  written <- survey_fit(count ~ a + offset(log(e)) + (1 | g), poisson)
  for (fit in list(rates, written)) {
    expected <- exp(fixef(fit, summary = FALSE) %*% rbind(1, 0:1))
    found <- means(fit, "a", mode = "response", offset = 0)
    expect_equal(draws_of(found), expected)
    grid <- grid_of(fit, epred = TRUE, offset = log(5))
    expect_equal(draws_of(means(grid, "a")), 5 * expected)
    expect_refusal(means(fit, "a", epred = TRUE, offset = 1), "to ref_grid")
  }
})

test_that("ordinal modes give probabilities and mean classes", {
  grid <- expand.grid(a = gl(2, 1), b = gl(3, 1))
  chances <- drawn(grades, grid, re.form = NA)
  by_a <- function(x) x %*% cbind(grid$a == 1, grid$a == 2) / 3
  classes <- apply(chances, 1:2, function(p) sum(p * 1:5))
  found <- means(grades, "a", mode = "mean.class")
  expect_equal(draws_of(found), by_a(classes))
  found <- means(grades, ~ a | grade, mode = "prob")
  expect_equal(draws_of(found)[, 9:10], by_a(chances[,, 5]))
  expect_refusal(
    means(grades, "a", mode = "mean.class", nuisance = "b"),
    "`nuisance`"
  )
  expect_refusal(means(grades, "a", epred = TRUE, non.nuisance = "a"), "nuis")
  expect_equal(
    draws_of(means(grades, "a", nuisance = "b")),
    draws_of(means(grades, "a"))
  )
})

test_that("epred includes zero inflation", {
  fit <- survey_fit(count ~ a, "zero_inflated_poisson")
  mu <- fixef(fit, summary = FALSE) %*% rbind(1, 0:1)
  expect_equal(
    draws_of(means(fit, "a", epred = TRUE)),
    exp(mu) * (1 - as.matrix(fit)[, "zi"])
  )
  expect_equal(draws_of(means(fit, "a", dpar = "mu")), mu)
  expect_refusal(means(fit, "a", dpar = "zi"), "`dpar` must be")
})

test_that("re_formula brings the groups into the grid", {
  effects <- unname(ranef(rates, summary = FALSE)$g[,, 1])
  found <- means(rates, "g", re_formula = NULL, offset = 0)
  expect_equal(draws_of(found), rowMeans(log_rates) + effects)
  expect_equal(
    summary(found, type = "response")$rate,
    apply(exp(rowMeans(log_rates) + effects), 2, median)
  )
  expect_equal(
    draws_of(means(rates, "a", re.form = ~ (1 | g), epred = TRUE, offset = 0)),
    exp(log_rates) * rowMeans(exp(effects))
  )
  at <- list(g = "new")
  expect_refusal(means(rates, "a", re_formula = NULL, at = at), "new")
  found <- means(
    rates,
    "a",
    re_formula = NULL,
    at = at,
    allow_new_levels = TRUE,
    offset = 0,
    seed = 1
  )
  expect_standard(
    (draws_of(found) - log_rates)[, 1] / as.matrix(rates)[, "sd_g__Intercept"]
  )
  expect_equal(
    draws_of(means(grades, "a", re_formula = NULL)),
    draws_of(means(grades, "a")) + rowMeans(ranef(grades, FALSE)$g)
  )

  numbered <- transform(survey_rows, g = as.integer(g))
  fit <- survey_fit(y ~ 1 + (x | g), data = numbered)
  expect_equal(
    draws_of(means(fit, "g", re_formula = NULL, at = list(x = 2))),
    drawn(fit, data.frame(g = 1:12, x = 2))
  )
})

test_that("bias is adjusted only by a real sigma", {
  adjusted <- function(grid, ...) {
    summary(grid, type = "response", bias.adjust = TRUE, ...)[[2]]
  }
  plain <- apply(exp(log_rates), 2, median)
  found <- means(rates, "a", offset = 0)
  if (packageVersion("emmeans") < "1.8.5") {
    expect_error(adjusted(found), "specify 'sigma'")
  } else {
    expect_warning(expect_equal(adjusted(found), plain), "skipped")
  }
  expect_equal(adjusted(found, sigma = 0.5), plain * 1.125, tolerance = 1e-6)
  found <- means(grid_of(rates, sigma = 1), "a", offset = 0)
  expect_equal(adjusted(found), plain * 1.5, tolerance = 1e-6)

  fit <- survey_fit(log(y) ~ a)
  expect_equal(
    adjusted(means(fit, "a")),
    apply(exp(drawn(fit, both_a)), 2, median) * (1 + sigma(fit)^2 / 2)
  )
})

test_that("other arguments are honoured or refused", {
  some <- function(...) draws_of(means(rates, "a", offset = 0, ...))
  expect_equal(some(draw_ids = c(7, 3, 150)), log_rates[c(7, 3, 150), ])
  expect_equal(some(ndraws = 2, epred = TRUE), exp(log_rates[c(1, 200), ]))
  expect_refusal(some(resp = "count"), "`resp`")
  expect_refusal(some(newdata = both_a), "`newdata`")
  expect_refusal(some(nlpar = "a"), "`nlpar`")
  expect_refusal(some(vcov. = diag(2)), "`vcov.`")
  expect_refusal(some(mode = "mean.class"), "`mode` must be")
  expect_refusal(some(mode = "latent", epred = TRUE), "`mode` must be")
  expect_refusal(some(re_formula = ~ (1 | a)), "matches none")
  expect_refusal(some(counterfactuals = "a"), "avg_predictions")
})

test_that("dates stay dates", {
  data <- transform(survey_rows, day = as.Date("2024-03-01") + round(10 * x))
  fit <- survey_fit(y ~ a + day, data = data)
  expected <- drawn(fit, cbind(both_a, day = mean(data$day)))
  expect_equal(draws_of(means(fit, "a")), expected)
  expect_equal(draws_of(means(fit, "a", epred = TRUE)), expected)
})
