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
