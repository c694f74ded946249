# Fits that were saved in each format, by tools/save-fixtures.R.

for (version in seq_len(format_version)) {
  saved <- readRDS(test_path("fixtures", paste0("format-", version, ".rds")))
  for (kind in names(saved)) {
    test_that(paste("a saved fit works:", kind, "in format", version), {
      old <- saved[[kind]]
      expect_output(print(summary(old$fit)), "2 chains of 10")
      expect_equal(confint(old$fit), old$intervals)
      if (!is.null(old$predictions)) {
        expect_equal(
          predict(old$fit, old$newdata, summary = FALSE),
          old$predictions
        )
      }
      longer <- without_convergence(extend_chains(old$fit, 50))
      expect_identical(longer[[2]][1:10, ], old$fit[[2]][1:10, ])
      added <- longer[[2]][11:60, ]
      expect_true(all(apply(added, 2, stats::sd) > 0))
    })
  }
}
