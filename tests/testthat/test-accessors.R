growth <- short_fit(weight ~ log(Time + 1) + Diet + (1 | Chick), chicks)

test_that("a fit is a table of draws, group effects included", {
  table <- as.data.frame(growth)
  expect_equal(
    as.matrix(table),
    as.matrix(coda::as.mcmc.list(growth, effects = TRUE))
  )
  chosen <- c("r_Chick[7,Intercept]", "sigma")
  expect_equal(
    as.matrix(growth, variable = chosen, draw = 3:2),
    as.matrix(table)[3:2, chosen]
  )
  expect_identical(as.matrix(growth), as.matrix(coda::as.mcmc.list(growth)))
  expect_refusal(as.data.frame(growth, draw = 41), "from 1 to 40")
  expect_refusal(as.array(growth, variable = "sigma"), "as_draws_array")
})

test_that("weights are those of glm()", {
  data <- transform(esoph, w = rep(1:2, 44), alcgp = replace(alcgp, 3, NA))
  formula <- cbind(ncases, ncontrols) ~ alcgp
  fit <- suppressMessages(
    short_fit(formula, data, binomial, weights = w, na.action = na.exclude)
  )
  peer <- glm(formula, binomial, data, weights = w, na.action = na.exclude)
  expect_equal(weights(fit), unname(weights(peer)))
  expect_equal(na.action(fit), na.action(peer))
  expect_equal(weights(growth), rep(1, 578))
  expect_refusal(weights(fit, type = "working"), "`type`")
})

test_that("lme4's and brms's arguments are honoured or refused", {
  draws <- fixef(growth, summary = FALSE)[, c("Diet3", "Diet2")]
  expect_equal(vcov(growth, TRUE, pars = colnames(draws)), cor(draws))
  fixed <- formula(growth, fixed.only = TRUE)
  expect_equal(fixed, weight ~ log(Time + 1) + Diet, ignore_attr = TRUE)
  expect_equal(
    c(model.frame(growth, fixed.only = TRUE)),
    c(model.frame(fixed, chicks))
  )
  expect_equal(
    c(model.matrix(growth, data = chicks[c(500, 2), ])),
    c(model.matrix(fixed, chicks)[c(500, 2), ])
  )
  expect_refusal(model.matrix(growth, type = "random"), "`type`")
  expect_refusal(model.frame(growth, data = chicks), "other `data`")
  expect_refusal(terms(growth, random.only = TRUE), "`random.only`")
})

test_that("a generic with no answer refuses, and does not give NULL", {
  own <- quiet_gibbs(x ~ normal(0, 1), list(x = 0), draws = 20)
  for (generic in list(coef, fitted, residuals, sigma, weights)) {
    expect_refusal(generic(own), "gibbs_glmm")
  }
  expect_refusal(deviance(growth), "no single deviance")
})

test_that("the package's citation has a year and a version", {
  found <- expect_no_warning(citation("hgibbs"))
  expect_match(found$year, "^[0-9]{4}$")
  expect_match(found$note, format(packageVersion("hgibbs")), fixed = TRUE)
})
