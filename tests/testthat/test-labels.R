# Which values are one level, in a fit and in new data.

labelled_data <- function(g) {
  data.frame(y = sin(1:24) + 5 * seq_along(g), g = rep(g, length.out = 24))
}

# Each of `news` must be predicted as the first fitted row is.
expect_first_level <- function(g, news, formula = y ~ (1 | g)) {
  fit <- short_fit(formula, labelled_data(g))
  for (new in news) {
    expect_equal(
      predict(fit, list2DF(list(g = new)))$estimate,
      predict(fit)$estimate[1]
    )
  }
}

test_that("a number finds its level, however either side writes it", {
  news <- list(100000L, 1e5, "100000", "1e+05", factor(1e5), factor(100000L))
  for (g in list(factor(c(1e5, 7)), c("100000", "7"), c(1e5, 7), c(1e5L, 7L))) {
    expect_first_level(g, news)
  }
  expect_first_level(factor(c(1e5, 7)), news, y ~ g)
  expect_first_level(c(1e5L, 7L), news, y ~ factor(g))
  expect_first_level(c(1e5L, 7L), news, y ~ (1 | factor(g)))
  expect_first_level(factor(c(-1e5, 7)), list(-100000L, "-100000"))
  expect_first_level(c("007", "012"), list(7))
  expect_first_level(c(7, 12), list("007"))
})

test_that("labels that only look like one number stay apart", {
  expect_first_level(c("7", "007"), list(7, "7"))
  expect_first_level(c("007", "7"), list("007"))
  unseen <- function(g, new) {
    fit <- short_fit(y ~ (1 | g), labelled_data(g))
    expect_refusal(predict(fit, data.frame(g = new)), "not fitted")
  }
  unseen(c("07", "007"), 7)
  unseen(c("1.1", "2"), "1.10")
  unseen(c("9007199254740993", "2"), 2^53)
  unseen(1e15 + 1:2, 1e15 + 3)
})

test_that("a time at midnight finds its level", {
  times <- as.POSIXct("2024-03-01", "UTC") + c(0, 6, 12) * 3600
  news <- list(times[1], factor(times[1]), as.Date(times[1]), "2024-03-01")
  expect_first_level(factor(times), news)
  expect_first_level(factor(times), news, y ~ g)
  expect_first_level(times, news)
  midnights <- times[1] + c(0, 86400)
  fit <- short_fit(y ~ (1 | g), labelled_data(factor(midnights)))
  found <- predict(fit, data.frame(g = times), allow.new.levels = TRUE)
  expect_equal(found$estimate[1], predict(fit)$estimate[1])
})

test_that("rounding error makes no group", {
  sums <- short_fit(y ~ (1 | g), labelled_data(c(0.3, 0.1 + 0.2, -0, 0)))
  expect_equal(rownames(ranef(sums)$g), c("0", "0.3"))
  expect_same_draws(
    sums,
    short_fit(y ~ (1 | g), labelled_data(c(0.3, 0.3, 0, 0)))
  )
  expect_first_level(c(0.3, 1), list(0.1 + 0.2))
  expect_first_level(c(0.1 + 0.2, 1), list(0.3, "0.3"))
})

test_that("a related level without rows is found by its number", {
  k <- structure(diag(3) + 1, dimnames = list(c(7, 8, 1e5), NULL))
  fit <- short_fit(y ~ (1 | g), labelled_data(7:8), cov = list(g = k))
  expect_equal(
    predict(fit, data.frame(g = 100000L))$estimate,
    coef(fit)$g["1e+05", 1]
  )
})

test_that("labels that differ only in Unicode form are named", {
  skip_if_not(l10n_info()[["UTF-8"]])
  pairs <- list(
    accent = c("Z\u00fcrich", "Zu\u0308rich"),
    two_accents = c("Vi\u1ec7t", "Vie\u0302\u0323t"),
    hangul = c("\ud55c", "\u1112\u1161\u11ab"),
    full_width = c("A1", "\uff21\uff11"),
    half_width = c("\u30ac", "\uff76\uff9e"),
    invisible = c("site", "\ufeffsi\u200bte"),
    apostrophe = c("Mary's", "Mary\u2019s")
  )
  for (pair in pairs) {
    data <- labelled_data(c(pair, "other"))
    expect_warning(short_fit(y ~ (1 | g), data), "`g`.*Unicode")
    expect_warning(short_fit(y ~ g, data), "`g`.*Unicode")
  }
  distinct <- c("Zurich", "Z\u00fcrich", "\u30ab", "\u30ac")
  data <- labelled_data(distinct)
  new <- data.frame(g = pairs$accent[2])
  fit <- expect_no_warning(short_fit(y ~ (1 | g), data))
  expect_refusal(predict(fit, new), "Unicode")
  expect_warning(predict(fit, new, allow.new.levels = TRUE), "Unicode")
  expect_refusal(predict(short_fit(y ~ g, data), new), "Unicode")
  expect_equal(tidy_labels(c("\u200b", NA, "\u00c9")), c("", NA, "\u00e9"))
})
