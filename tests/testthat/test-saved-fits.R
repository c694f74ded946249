# Fits that were saved in each format, by tools/save-fixtures.R.

fixtures <- list.files(test_path("fixtures"), "^format-")

test_that("every format has its fixtures", {
  expect_setequal(fixtures, paste0("format-", seq_len(format_version), ".rds"))
})

for (file in fixtures) {
  saved <- readRDS(test_path("fixtures", file))
  for (kind in names(saved)) {
    test_that(paste("a saved fit works:", kind, "in", file), {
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
      expect_equal(attr(longer, "hgibbs")$format_version, format_version)
    })
  }
}

test_that("the effects of a format 1 fit are checked once it is extended", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  fits <- lapply(saved, `[[`, "fit")
  fit <- Find(function(x) fit_record(x)$model$effect_count > 0, fits)
  longer <- without_convergence(extend_chains(fit, 246))
  expect_rhats_of_stored(longer)
  trace <- fit_record(longer)$chains[[1]]$trace
  expect_equal(which(!is.na(trace[1, ])), 11:256)
})
