skip_if_not_installed("loo")
skip_if_not_installed("rstantools")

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
  marks <- c("model_name", "yhash")
  expect_equal(found, wanted, tolerance = 1e-9, ignore_attr = marks)
  suppressWarnings(
    expect_equal(loo::waic(fit), loo::waic(values), ignore_attr = marks)
  )
  found
}

test_that("loo() and waic() equal those of the log likelihood's matrix", {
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

wool <- short_fit(breaks ~ wool, warpbreaks, draws = 500)
both <- short_fit(breaks ~ wool * tension, warpbreaks, draws = 500)
logged <- short_fit(log(breaks) ~ wool, warpbreaks, draws = 500)
elpd_of <- function(x) x$pointwise[, 1]
models_in <- function(table) as.data.frame(table)$model %||% rownames(table)

test_that("loo() and waic() honour or refuse each argument", {
  for (criterion in list(loo::loo, loo::waic)) {
    expect_refusal(criterion(wool, re_formula = NA), "`re_formula` is not")
    expect_refusal(criterion(wool, newdata = warpbreaks), "`newdata` is not")
    expect_refusal(criterion(wool, group = tension), "`group` is not")
    expect_refusal(criterion(wool, reloo = TRUE), "not refitted")
    expect_refusal(criterion(wool, moment_match = TRUE), "not refitted")
    expect_refusal(criterion(wool, k_threshold = 0.7), "not refitted")
    expect_refusal(criterion(wool, banana = 1), "no argument `banana`")
    expect_refusal(criterion(wool, warpbreaks), "needs a fit")
    expect_refusal(criterion(wool, ndraws = 1), "two or more draws")
    suppressWarnings(expect_equal(
      criterion(wool, reloo = FALSE, re_formula = NULL, pointwise = TRUE),
      criterion(wool)
    ))
  }
  some <- unname(rstantools::log_lik(wool))[301:900, ]
  expect_equal(
    elpd_of(loo::loo(wool, draw_ids = 301:900, r_eff = FALSE)),
    elpd_of(loo::loo(some, r_eff = rep(1, 54)))
  )
  suppressWarnings({
    expect_equal(
      elpd_of(loo::waic(wool, draw_ids = 301:900)),
      elpd_of(loo::waic(some))
    )
    expect_s3_class(loo::loo(wool, is_method = "tis"), "tis_loo")
  })
  expect_refusal(loo::kfold(wool, K = 5), "does not refit")
  expect_refusal(loo::loo_moment_match(wool), "does not refit")
  expect_refusal(loo::loo_subsample(wool), "Use loo")
})

test_that("several fits are compared under their own names", {
  apart <- list(wool = loo::loo(wool), both = loo::loo(both))
  table <- loo::loo_compare(apart)
  expect_identical(models_in(table), c("both", "wool"))
  expect_equal(loo::loo_compare(apart$wool, apart$both), table)
  expect_equal(loo::loo_compare(wool, both), table)
  expect_equal(loo::loo(wool, both), list(loos = apart, diffs = table))
  expect_named(loo::loo(wool, both, compare = FALSE), "loos")
  expect_identical(
    models_in(loo::loo_compare(wool, wide = both)),
    c("wide", "wool")
  )
  expect_identical(
    models_in(loo::loo_compare(wool, both, model_names = c("a", "b"))),
    c("b", "a")
  )
  expect_identical(
    models_in(loo::loo_compare(lapply(list(wool, both), loo::loo))),
    c("model2", "model1")
  )
  suppressWarnings(expect_equal(
    loo::loo_compare(wool, both, criterion = "waic"),
    loo::loo_compare(loo::waic(wool), loo::waic(both))
  ))
  expect_refusal(loo::loo_compare(wool), "two or more")
})

test_that("models are weighed, and never a fit's chains", {
  expect_equal(
    loo::loo_model_weights(wool, both, method = "pseudobma", BB = FALSE),
    loo::loo_model_weights(
      list(wool = loo::loo(wool), both = loo::loo(both)),
      method = "pseudobma",
      BB = FALSE
    )
  )
  expect_refusal(loo::loo_model_weights(wool), "two or more")
  expect_refusal(loo::loo_model_weights(wool, logged), "same responses")
})

test_that("fits to different responses are not ranked in silence", {
  reversed <- short_fit(breaks ~ wool, warpbreaks[54:1, ], draws = 500)
  counted <- short_fit(breaks ~ wool, warpbreaks, "negbinomial", draws = 500)
  for (other in list(logged, reversed, counted)) {
    expect_warning(
      loo::loo_compare(loo::loo(wool), loo::loo(other, save_psis = TRUE)),
      "same y variable"
    )
  }
  expect_no_warning(loo::loo_compare(loo::loo(wool), loo::loo(both)))
})
