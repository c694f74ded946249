skip_if_not_installed("rstantools")
growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)
few <- chicks[c(1, 300, 578), ]

test_that("rstantools's generics give the draws of predict()", {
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
  expect_refusal(epred(dpar = "sigma"), "`dpar` is not supported")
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

test_that("a draw has one number, whether or not its effects are used", {
  pair <- thinned_pair()
  for (re_form in list(NULL, NA)) {
    expected <- drawn(pair$whole, few, re.form = re_form)[pair$stored, ]
    expect_equal(drawn(pair$thinned, few, re.form = re_form), expected)
    found <- rstantools::posterior_epred(
      pair$thinned,
      few,
      re_formula = re_form,
      draw_ids = c(7, 2)
    )
    expect_equal(unname(found), expected[c(7, 2), ])
  }
  expect_equal(
    as.data.frame(pair$thinned, variable = "sigma", draw = 7)$sigma,
    as.matrix(pair$whole)[[25, "sigma"]]
  )
  expect_equal(
    fixef(pair$thinned, summary = FALSE),
    fixef(pair$whole, summary = FALSE)[pair$stored, ]
  )
  expect_equal(
    coef(pair$thinned, summary = FALSE)$Chick,
    coef(pair$whole, summary = FALSE)$Chick[pair$stored, , ]
  )
  # A summary loses nothing to thinning that it need not.
  expect_equal(vcov(pair$thinned), vcov(pair$whole))
  expect_equal(
    predict(pair$thinned, few, re.form = NA),
    predict(pair$whole, few, re.form = NA)
  )
})

test_that("brms's and rstanarm's arguments are honoured or refused", {
  epred <- function(...) rstantools::posterior_epred(growth, few, ...)
  expect_equal(epred(resp = NULL, sort = FALSE, offset = NULL), epred())
  expect_refusal(epred(sort = FALSE, banana = 1), "no argument `banana`")
  expect_refusal(epred(type = "link"), "no argument `type`")
  expect_refusal(epred(NA), "unnamed argument")
  expect_refusal(epred(offset = 1:3), "`offset` is not supported")
  expect_refusal(epred(re.form = NA, re_formula = ~ (1 | Chick)), "only one")
  expect_refusal(epred(sample_new_levels = "old_levels"), "gaussian")
  expect_equal(
    rstantools::posterior_interval(growth, 0.5, variable = "r_Chick[7,Time]"),
    t(quantile(ranef(growth, FALSE)$Chick[, "7", "Time"], c(0.25, 0.75))),
    ignore_attr = TRUE
  )
  own <- quiet_gibbs(x ~ normal(0, 1), list(x = 0), draws = 20)
  expect_refusal(rstantools::bayes_R2(own), "gibbs_glmm")
})

test_that("R-squared and intervals take rows and group terms", {
  rows <- chicks[1:100, ]
  means <- fixef(growth, FALSE) %*% t(model.matrix(growth)[1:100, ])
  expected <- rstantools::bayes_R2(means, rows$weight)
  r2 <- function(...) {
    rstantools::bayes_R2(growth, newdata = rows, re_formula = NA, ...)
  }
  expect_equal(r2(), expected)
  expect_equal(
    c(r2(robust = TRUE, probs = 0.1)),
    unname(c(median(expected), mad(expected), quantile(expected, 0.1)))
  )
  asked <- list(growth, newdata = few, re_formula = NA, seed = 1)
  expect_equal(
    do.call(rstantools::predictive_interval, asked),
    rstantools::predictive_interval(
      do.call(rstantools::posterior_predict, asked)
    )
  )
})

test_that("a predictive error is the response less its prediction", {
  few$weight[2] <- NA
  expect_equal(
    rstantools::predictive_error(growth, few, seed = 1)[, -2],
    rstantools::predictive_error(
      rstantools::posterior_predict(growth, few[-2, ], seed = 1),
      few$weight[-2]
    )
  )
  fit <- short_fit(cbind(ncases, ncontrols) ~ alcgp, esoph, binomial)
  trials <- esoph$ncases + esoph$ncontrols
  expect_equal(
    unname(rstantools::predictive_error(fit, method = "posterior_epred")),
    t(esoph$ncases - trials * t(drawn(fit)))
  )
})
