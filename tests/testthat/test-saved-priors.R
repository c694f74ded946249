# A saved fit extends to the posterior that the release which made it would give.
# tools/save-medians.R ran that release for 50 times as long as these tests do.

median_scores <- function(fit, medians) {
  longer <- without_convergence(extend_chains(fit, 2000))
  below <- function(name) 1 * (column_draws(longer, name) < medians[[name]])
  vapply(names(medians), function(name) z_score(below(name), 0.5), 1)
}

read_fixture <- function(kind, version) {
  readRDS(test_path("fixtures", paste0(kind, "-", version, ".rds")))
}

for (version in seq_len(format_version)) {
  test_that(paste("saved fits keep their priors: format", version), {
    fits <- lapply(read_fixture("format", version), `[[`, "fit")
    medians <- read_fixture("medians", version)
    expect_within_error(unlist(Map(median_scores, fits, medians)))
  })
}

test_that("that test fails under today's default priors", {
  old <- read_fixture("format", 1)$gaussian$fit
  refitted <- without_convergence(update(old))
  medians <- read_fixture("medians", 1)$gaussian
  expect_gt(max(abs(median_scores(refitted, medians))), 6)
})

test_that("priors_used() shows the defaults that format 1 had", {
  saved <- read_fixture("format", 1)
  expect_match(priors_used(saved$gaussian$fit)$prior[4], "^matrix_f")
  thresholds <- priors_used(saved$ordinal$fit)[1:3, ]
  expect_equal(sum(thresholds$prior == "half_t_gap(3, 2.5)"), 2)
  expect_false(is.unsorted(thresholds$median))
})
