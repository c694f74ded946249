fit <- gibbs_glmm(weight ~ Time + (Time | Chick) + (1 | Diet), chicks, seed = 1)
draws <- as.matrix(coda::as.mcmc.list(fit, effects = TRUE))

test_that("summary() agrees with the draws and with posterior", {
  found <- summary(fit, level = 0.9)
  expect_equal(found$estimate, unname(colMeans(as.matrix(fit))))
  expect_equal(
    found["sigma", "upper"],
    quantile(draws[, "sigma"], 0.95, names = FALSE)
  )
  expect_equal(
    found["sigma", "ess_bulk"],
    posterior::ess_bulk(column_draws(fit, "sigma"))
  )
  expect_equal(
    confint(fit, "b_Time")[1, ],
    setNames(quantile(draws[, "b_Time"], c(0.025, 0.975)), c("2.5 %", "97.5 %"))
  )
  expect_output(print(fit), "578 rows; 50 levels of Chick; 4 levels of Diet")
  expect_output(print(found[2, c("estimate", "rhat")]), "b_Time")
  expect_refusal(summary(fit, level = 95), "`level`")
  expect_refusal(confint(fit, "b_time"), "`b_time`")
})

test_that("fixef(), ranef() and coef() agree with the draws", {
  expect_equal(
    fixef(fit),
    setNames(colMeans(draws)[1:2], c("(Intercept)", "Time"))
  )
  one <- draws[, "r_Chick[7,Time]"]
  effects <- ranef(fit)
  expect_equal(effects$Chick["7", "Time"], mean(one))
  expect_equal(attr(effects$Chick, "sd")["7", "Time"], sd(one))
  expect_equal(
    attr(effects$Chick, "postVar")[, , which(rownames(effects$Chick) == "7")],
    cov(cbind(draws[, "r_Chick[7,Intercept]"], one)),
    ignore_attr = TRUE
  )
  long <- subset(
    as.data.frame(effects),
    grpvar == "Chick" & grp == 7 & term == "Time"
  )
  expect_equal(c(long$condval, long$condsd), c(mean(one), sd(one)))
  expect_equal(ranef(fit, summary = FALSE)$Chick[, "7", "Time"], one)
  expect_equal(
    coef(fit, summary = FALSE)$Chick[, "7", "Time"],
    one + draws[, "b_Time"]
  )
  expect_equal(coef(fit)$Chick["7", "Time"], mean(one + draws[, "b_Time"]))
  expect_equal(coef(fit)$Diet$Time, rep(fixef(fit)[["Time"]], 4))
})

test_that("the terms of one factor share one table", {
  split <- short_fit(
    weight ~ (1 | Chick) + (1 | Diet) + (0 + Time | Chick),
    chicks
  )
  expect_named(ranef(split), c("Chick", "Diet"))
  expect_named(coef(split)$Chick, c("(Intercept)", "Time"))
  expect_equal(coef(split)$Chick$Time, ranef(split)$Chick$Time)
  expect_named(VarCorr(split), c("Chick", "Chick.1", "Diet"))
})

test_that("VarCorr() agrees with the draws", {
  found <- VarCorr(fit)
  cross <- draws[, 3] * draws[, 4] * draws[, "cor_Chick__Intercept__Time"]
  expect_equal(found$Chick["Time", "(Intercept)"], mean(cross))
  expect_equal(VarCorr(fit, summary = FALSE)$Chick[, 1, 2], cross)
  expect_equal(
    as.data.frame(found)$sdcor,
    unname(colMeans(draws)[c(3, 4, 6, 5, 7)])
  )
  expect_output(print(found), "Residual")
})

test_that("the accessors describe the fit", {
  expect_equal(vcov(fit), cov(draws[, 1:2]), ignore_attr = TRUE)
  expect_equal(sigma(fit), mean(draws[, "sigma"]))
  expect_equal(family(fit)$linkinv(2), 2)
  expect_equal(dim(model.frame(fit)), c(nobs(fit), 4))
  expect_equal(all.vars(formula(fit)), c("weight", "Time", "Chick", "Diet"))
})

test_that("the methods serve a model without groups", {
  plain <- short_fit(weight ~ Time, chicks)
  expect_length(ranef(plain), 0)
  expect_equal(nrow(as.data.frame(ranef(plain))), 0)
  expect_equal(coef(plain), fixef(plain))
  expect_equal(as.data.frame(VarCorr(plain))$grp, "Residual")
  expect_output(print(VarCorr(plain)), "Residual")
})

test_that("coda's functions accept a fit", {
  plain <- coda::as.mcmc.list(fit)
  expect_identical(attributes(plain), list(class = "mcmc.list"))
  expect_identical(class(fit[, "sigma"]), "mcmc.list")
  expect_identical(class(fit[[1]]), "mcmc")
  for (name in c(
    "gelman.diag",
    "effectiveSize",
    "HPDinterval",
    "autocorr.diag",
    "batchSE",
    "crosscorr",
    "geweke.diag",
    "heidel.diag",
    "rejectionRate",
    "spectrum0.ar"
  )) {
    f <- getExportedValue("coda", name)
    expect_equal(f(fit), f(plain), label = name)
  }
  withr::local_pdf(NULL)
  for (name in c("traceplot", "densplot", "autocorr.plot", "gelman.plot")) {
    expect_no_error(getExportedValue("coda", name)(fit))
  }
})

test_that("window() gives a fit, summarised from the draws that it keeps", {
  cut <- window(fit, start = 1001, thin = 5)
  expect_equal(coda::mcpar(cut[[1]]), c(1001, 1246, 5))
  expected <- window(
    coda::as.mcmc.list(fit, effects = TRUE),
    start = 1001,
    thin = 5
  )
  expect_equal(coda::as.mcmc.list(cut, effects = TRUE), expected)
  one <- as.matrix(expected)[, "r_Diet[2,Intercept]"]
  expect_equal(ranef(cut)$Diet["2", 1], mean(one))
  expect_equal(attr(ranef(cut)$Diet, "sd")["2", 1], sd(one))
  expect_refusal(window(fit, start = 5000), "No draw")
  expect_refusal(extend_chains(cut), "window")
})
