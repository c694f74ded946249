test_that("an unseen level of a coefficient's factor is always an error", {
  fit <- short_fit(weight ~ Diet + (1 | Chick), chicks)
  new <- data.frame(Diet = "9", Chick = "1")
  for (allow in c(FALSE, TRUE)) {
    expect_refusal(predict(fit, new, allow.new.levels = allow), "`Diet`.*\"9\"")
  }
})
