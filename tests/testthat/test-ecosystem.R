# Each test calls the real package.
growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)
few <- chicks[c(1, 300, 578), ]

test_that("rstantools's generics give the draws of predict()", {
  skip_if_not_installed("rstantools")
  expected <- predict(growth, few, summary = FALSE)
  expect_equal(rstantools::posterior_epred(growth, newdata = few), expected)
  expect_equal(rstantools::posterior_linpred(growth, newdata = few), expected)
  expect_equal(
    rstantools::posterior_predict(growth, few, seed = 1),
    predict(growth, few, "prediction", summary = FALSE, seed = 1)
  )
  epred <- function(...) rstantools::posterior_epred(growth, few, ...)
  expect_equal(epred(draw_ids = c(9, 2)), expected[c(9, 2), ])
  expect_equal(epred(draws = 2), expected[c(1, 400), ])
  expect_equal(unname(epred(re_formula = NA)), drawn(growth, few, re.form = NA))
  expect_refusal(epred(ndraws = 401), "from 1 to 400")
  expect_refusal(epred(draw_ids = 0), "from 1 to 400")
  expect_refusal(epred(dpar = "sigma"), "no argument `dpar`")
  expect_equal(rstantools::prior_summary(growth), priors_used(growth))
  expect_equal(
    rstantools::predictive_interval(growth, 0.5, newdata = few, seed = 1),
    rstantools::predictive_interval(
      rstantools::posterior_predict(growth, few, seed = 1),
      0.5
    )
  )
  expect_equal(
    unname(rstantools::posterior_interval(growth)),
    unname(confint(growth, level = 0.9))
  )
  explained <- apply(fitted(growth, summary = FALSE), 1, var)
  left <- apply(residuals(growth, summary = FALSE), 1, var)
  expect_equal(rstantools::bayes_R2(growth), explained / (explained + left))
})

expect_as_loo <- function(fit, ...) {
  values <- unname(rstantools::log_lik(fit))
  found <- suppressWarnings(loo::loo(fit, ...))
  r_eff <- found$diagnostics$r_eff
  wanted <- suppressWarnings(loo::loo(values, r_eff = r_eff))
  wanted$diagnostics$r_eff <- r_eff
  if (packageVersion("loo") < "2.7.0") {
    # These versions simulate the error that later ones have in closed form.
    errors <- lapply(list(found, wanted), \(x) x$pointwise[, "mcse_elpd_loo"])
    expect_lt(abs(median(errors[[1]] / errors[[2]]) - 1), 0.05)
    wanted$pointwise[, "mcse_elpd_loo"] <- errors[[1]]
  }
  expect_equal(found, wanted, tolerance = 1e-9)
  suppressWarnings(expect_equal(loo::waic(fit), loo::waic(values)))
  found
}

test_that("loo() and waic() equal those of the log likelihood's matrix", {
  skip_if_not_installed("loo")
  skip_if_not_installed("rstantools")
  fit <- short_fit(breaks ~ wool + (1 | tension), warpbreaks, draws = 501)
  found <- expect_as_loo(fit)
  sizes <- apply(exp(rstantools::log_lik(fit)), 2, function(x) {
    posterior::ess_mean(matrix(x, 501))
  })
  expect_equal(found$diagnostics$r_eff, unname(sizes) / 1002)
  given <- expect_as_loo(fit, r_eff = 0.01)
  expect_equal(given$diagnostics$r_eff, rep(0.01, 54))
  expect_output(print(found), "1002 by 54")
  expect_equal(dim(loo::loo_compare(found, given))[1], 2)
  withr::with_pdf(NULL, expect_no_error(plot(found)))
  saved <- suppressWarnings(loo::loo(fit, save_psis = TRUE))
  expect_equal(saved$estimates, found$estimates)
  expect_s3_class(saved$psis_object, "psis")
  expect_as_loo(short_fit(breaks ~ wool, warpbreaks, draws = 10))

  # A level for each row gives heavy tails.
  rows <- transform(warpbreaks, row = seq_along(breaks))
  heavy <- short_fit(breaks ~ (1 | row), rows, poisson, draws = 300)
  expect_gt(max(expect_as_loo(heavy)$diagnostics$pareto_k), 0.9)
  expect_warning(loo::loo(heavy), "Pareto k", class = "hgibbs_warning")
  expect_warning(loo::waic(heavy), "p_waic", class = "hgibbs_warning")
  expect_refusal(loo::loo(fit, r_eff = c(1, 1)), "`r_eff` must be")
  expect_refusal(
    loo::loo(short_fit(breaks ~ 1, warpbreaks, prior_only = TRUE)),
    "prior_only"
  )
})

test_that("loo() is near the closed form of leaving each row out", {
  skip_if_not_installed("loo")
  fit <- short_fit(
    y ~ 1,
    eight_schools,
    se = se,
    prior = list(b_Intercept = prior_normal(0, 10)),
    draws = 5000
  ) |>
    suppressMessages()
  exact <- with(eight_schools, {
    precision <- 1 / 100 + sum(1 / se^2) - 1 / se^2
    mean <- (sum(y / se^2) - y / se^2) / precision
    dnorm(y, mean, sqrt(se^2 + 1 / precision), log = TRUE)
  })
  found <- loo::loo(fit)$pointwise
  expect_within_error((found[, "elpd_loo"] - exact) / found[, "mcse_elpd_loo"])
})

test_that("rows that are sorted for the work come back in their own order", {
  skip_if_not_installed("loo")
  rows <- rbind(chicks, chicks[578:1, ])
  fit <- short_fit(weight ~ Time + (1 | Chick), rows, draws = 100)
  p <- as.matrix(fit)
  effects <- ranef(fit, summary = FALSE)$Chick[, as.character(rows$Chick), 1]
  means <- unname(p[, 1:2] %*% rbind(1, rows$Time) + effects)
  errors <- rep(rows$weight, each = 200) - means
  expect_equal(unname(residuals(fit, summary = FALSE)), errors)
  expect_equal(predict(fit)$upper, apply(means, 2, quantile, 0.975))
  r_eff <- seq(0.5, 1, length.out = nrow(rows))
  values <- dnorm(errors, 0, p[, "sigma"], log = TRUE)
  suppressWarnings(expect_equal(
    loo::loo(fit, r_eff = r_eff)$diagnostics$n_eff,
    loo::loo(values, r_eff = r_eff)$diagnostics$n_eff
  ))
})

test_that("bayesplot draws a fit's columns and its checks", {
  skip_if_not_installed("bayesplot")
  found <- bayesplot::mcmc_intervals_data(growth, point_est = "mean")
  expect_equal(found$m, summary(growth)$estimate)
  expect_s3_class(bayesplot::mcmc_trace(growth, pars = "sigma"), "ggplot")
  shown <- bayesplot::pp_check(growth, ndraws = 3)$data
  expect_equal(shown$value[shown$is_y], chicks$weight)
  expect_equal(sum(!shown$is_y), 3 * 578)
  shown <- bayesplot::pp_check(growth, "intervals", x = "Time")$data
  expect_equal(shown$x, chicks$Time)
  expect_refusal(bayesplot::pp_check(growth, "none"), "`type` must be one of")
})

test_that("emmeans averages the predictions of its grid", {
  skip_if_not_installed("emmeans")
  knots <- c(5, 12)
  fit <- short_fit(
    log(weight) ~ splines::ns(Time, knots = knots) * Diet + (1 | Chick),
    chicks,
    subset = Time > 0
  )
  means <- suppressMessages(emmeans::emmeans(fit, ~ Diet | Time))
  grid <- data.frame(Diet = 1:4, Time = mean(chicks$Time[chicks$Time > 0]))
  expected <- drawn(fit, grid, re.form = NA)
  expect_equal(unname(as.matrix(coda::as.mcmc.list(means))), expected)
  expect_equal(
    summary(means, type = "response")$response,
    apply(exp(expected), 2, median)
  )
  trend <- emmeans::emtrends(growth, ~1, var = "Time")
  expect_equal(
    c(as.matrix(coda::as.mcmc.list(trend))),
    fixef(growth, FALSE)[, 2]
  )
})

test_that("emmeans agrees with lme4's, offsets and empty cells included", {
  skip_if_not_installed("emmeans")
  skip_if_not_installed("lme4")
  data <- transform(chicks, late = factor(Time > 10), base = sqrt(Time))
  data <- data[data$Diet != 4 | data$late == "FALSE", ]
  formula <- weight ~ late * Diet + offset(base) + (1 | Chick)
  means <- function(fit, ...) {
    summary(emmeans::emmeans(fit, ~ late * Diet, ...), frequentist = TRUE)
  }
  suppressMessages({
    ours <- means(gibbs_glmm(formula, data, seed = 1))
    theirs <- means(lme4::lmer(formula, data), lmer.df = "asymptotic")
  })
  expect_identical(which(is.na(ours$emmean)), 8L)
  expect_within_error(
    ((ours$emmean - theirs$emmean) / ours$SE)[-8] * sqrt(2000)
  )
  expect_equal(ours$SE, theirs$SE, tolerance = 0.05)
})

test_that("marginaleffects contrasts the draws", {
  skip_without_marginaleffects()
  expect_equal(
    marginaleffects::predictions(growth, newdata = few)$estimate,
    apply(drawn(growth, few), 2, median)
  )
  b <- fixef(growth, summary = FALSE)
  found <- marginaleffects::avg_comparisons(growth, variables = "Diet")
  expect_equal(found$estimate, unname(apply(b[, 3:5], 2, median)))
  expect_equal(found$conf.low, unname(confint(growth)[3:5, 1]))
  suppressWarnings({
    slope <- marginaleffects::avg_slopes(
      growth,
      variables = "Time",
      re.form = NA
    )
    new <- marginaleffects::comparisons(
      growth,
      newdata = transform(few[1, ], Chick = "new"),
      variables = "Diet",
      allow.new.levels = TRUE
    )
  })
  expect_equal(slope$estimate, median(b[, "Time"]))
  expect_equal(new$conf.low, found$conf.low)
  expect_setequal(marginaleffects::avg_slopes(growth)$term, c("Time", "Diet"))
})

test_that("tidybayes finds the effects and the predictions", {
  skip_if_not_installed("tidybayes")
  skip_if_not_installed("rstantools")
  long <- tidybayes::spread_draws(growth, r_Chick[chick, term])
  expect_equal(
    long$r_Chick[long$chick == 7 & long$term == "Time"],
    ranef(growth, summary = FALSE)$Chick[, "7", "Time"]
  )
  expect_true("r_Chick[7,Time]" %in% tidybayes::get_variables(growth))
  expect_equal(
    tidybayes::add_epred_draws(few, growth, re_formula = NA)$.epred,
    c(drawn(growth, few, re.form = NA))
  )
  expect_equal(
    nrow(tidybayes::add_predicted_draws(few, growth, ndraws = 5)),
    15
  )
  expect_equal(
    tidybayes::add_linpred_draws(few, growth)$.linpred,
    c(drawn(growth, few))
  )
})

test_that("tidy(), glance() and augment() give tables", {
  skip_if_not_installed("generics")
  table <- generics::tidy(growth, conf.level = 0.8)
  expect_equal(
    unname(as.list(table[4:7])),
    unname(as.list(summary(growth, 0.8))[1:4])
  )
  expect_identical(
    paste(table$effect, table$group, table$term)[c(1, 7:9)],
    c(
      "fixed NA (Intercept)",
      "ran_pars Chick sd__Time",
      "ran_pars Chick cor__(Intercept).Time",
      "ran_pars Residual sd__Observation"
    )
  )
  expect_equal(
    generics::tidy(growth, "fixed", exponentiate = TRUE)$estimate[2],
    mean(exp(fixef(growth, summary = FALSE)[, 2]))
  )
  effects <- generics::tidy(growth, effects = "ran_vals")
  expect_equal(effects$estimate, as.data.frame(ranef(growth))$condval)
  expect_equal(effects$level, as.character(as.data.frame(ranef(growth))$grp))
  expect_refusal(generics::tidy(growth, effects = "all"), "`effects` must")
  glance <- generics::glance(growth)
  expect_equal(glance$nobs, 578)
  expect_equal(glance$rhat, max(summary(growth)$rhat))

  fit <- short_fit(log(weight) ~ Time, chicks, subset = c(9, 9, 1:5))
  added <- generics::augment(fit)
  expect_equal(added$weight, chicks$weight[c(9, 9, 1:5)])
  expect_equal(added$.resid, unname(residuals(fit)))
  expect_equal(
    generics::augment(fit, newdata = few)$.upper,
    predict(fit, few)$upper
  )

  own <- gibbs(x ~ normal(3, 1), init = list(x = 0), seed = 1)
  expect_equal(generics::tidy(own)$estimate, mean(as.matrix(own)))
  expect_equal(generics::glance(own)$draws, 4000)
})
