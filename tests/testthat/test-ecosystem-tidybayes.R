skip_if_not_installed("tidybayes")
skip_if_not_installed("rstantools")
growth <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 200)
few <- chicks[c(1, 300, 578), ]

test_that("tidybayes finds the effects and the predictions", {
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

test_that("`.draw` matches parameters to predictions after thinning", {
  fit <- thinned_pair()$thinned
  typical <- tidybayes::add_epred_draws(few[1, ], fit, re_formula = NA)
  own <- tidybayes::add_linpred_draws(few[1, ], fit)
  draws <- tidybayes::tidy_draws(fit)
  expect_equal(typical$.draw, draws$.draw)
  expect_equal(typical$.epred, draws$b_Intercept)
  expect_equal(own$.linpred - typical$.epred, draws$`r_Chick[1,Intercept]`)
})

test_that("arguments that tidybayes would drop are refused", {
  adders <- list(
    tidybayes::add_epred_draws,
    tidybayes::add_linpred_draws,
    tidybayes::add_predicted_draws,
    tidybayes::add_epred_rvars,
    tidybayes::add_linpred_rvars,
    tidybayes::add_predicted_rvars
  )
  for (add in adders) {
    expect_refusal(add(few, growth, dpar = "sigma"), "`dpar` is not supported")
    expect_refusal(add(few, growth, banana = 1), "no argument `banana`")
    expect_true("mine" %in% names(add(few, growth, value = "mine", ndraws = 2)))
  }
  expect_equal(
    mean(tidybayes::add_epred_rvars(few, growth, re_formula = NA)$.epred),
    colMeans(drawn(growth, few, re.form = NA)),
    ignore_attr = TRUE
  )
  expect_refusal(tidybayes::add_residual_draws(few, growth), "predictive_error")
})

test_that("an ordinal expectation has a row for each category", {
  fit <- short_fit(ordered(tension) ~ breaks, warpbreaks, "cumulative")
  found <- tidybayes::epred_draws(fit, warpbreaks[c(9, 2), ])
  expect_equal(
    found$.epred[found$.row == 1 & found$.category == "M"],
    drawn(fit)[, 9, 2]
  )
})
