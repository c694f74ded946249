skip_if_not_installed("generics")

tidy <- generics::tidy
growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)
draws <- unname(as.matrix(growth))

test_that("tidy() has broom.mixed's rows", {
  table <- tidy(growth, conf.level = 0.8)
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
  effects <- tidy(growth, effects = "ran_vals")
  expect_equal(effects$estimate, as.data.frame(ranef(growth))$condval)
  expect_equal(effects$level, as.character(as.data.frame(ranef(growth))$grp))
  expect_equal(
    tidy(growth, "ran_coefs")$estimate,
    unname(unlist(coef(growth)$Chick))
  )
  expect_equal(tidy(growth, "auxiliary")$estimate, sigma(growth))
})

test_that("tidy() honours or refuses each option", {
  table <- tidy(
    growth,
    robust = TRUE,
    conf.method = "HPDinterval",
    rhat = TRUE,
    ess = TRUE
  )
  expect_equal(table$estimate, apply(draws, 2, median))
  expect_equal(table$std.error, apply(draws, 2, mad))
  expect_equal(
    table$conf.low,
    unname(coda::HPDinterval(coda::mcmc(draws))[, 1])
  )
  expect_equal(table$rhat, summary(growth)$rhat)
  expect_equal(table$ess, summary(growth)$ess_bulk)
  expect_equal(
    tidy(growth, "ran_pars", scales = "vcov")$estimate,
    colMeans(cbind(draws[, 6:7]^2, apply(draws[, 6:8], 1, prod), draws[, 9]^2))
  )
  ratios <- tidy(growth, exponentiate = TRUE)
  expect_equal(ratios$estimate[1:5], exp(apply(draws[, 1:5], 2, median)))
  expect_equal(ratios$estimate[6:9], colMeans(draws[, 6:9]))
  expect_refusal(tidy(growth, effects = "all"), "`effects` must")
  expect_refusal(tidy(growth, conf.method = "Wald"), "`conf.method` must")
  expect_refusal(tidy(growth, scales = "vcov"), "`scales` needs")
  expect_refusal(tidy(growth, banana = 1), "`banana`")
})

test_that("glance() and augment() give tables", {
  glance <- generics::glance(growth)
  expect_equal(glance$nobs, 578)
  expect_equal(glance$rhat, max(summary(growth)$rhat))
  expect_refusal(generics::glance(growth, banana = 1), "`banana`")

  fit <- short_fit(log(weight) ~ Time, chicks, subset = c(9, 9, 1:5))
  added <- generics::augment(fit)
  expect_equal(added$weight, chicks$weight[c(9, 9, 1:5)])
  expect_equal(added$.resid, unname(residuals(fit)))
  expect_equal(
    generics::augment(fit, newdata = chicks[1:3, ])$.upper,
    predict(fit, chicks[1:3, ])$upper
  )

  skip_if_not_installed("loo")
  fit <- survey_fit(y ~ a)
  expect_equal(
    generics::glance(fit, looic = TRUE)$looic,
    loo::loo(fit)$estimates["looic", 1]
  )
})

test_that("a user's own sampler has tables too", {
  own <- gibbs(x ~ normal(3, 1), init = list(x = 0), seed = 1)
  expect_equal(tidy(own)$estimate, mean(as.matrix(own)))
  expect_equal(tidy(own, robust = TRUE)$estimate, median(as.matrix(own)))
  expect_refusal(tidy(own, pars = "y"), "no column `y`")
  expect_equal(generics::glance(own)$draws, 4000)
})
