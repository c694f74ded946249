# How a response and its family are read.

ratings <- withr::with_seed(1, {
  x <- stats::rnorm(120)
  data.frame(x, y = as.integer(cut(rank(2 * x + stats::rlogis(120)), 11)) - 1)
})

ordinal_fit <- function(y) {
  short_fit(y ~ x, replace(ratings, "y", list(y)), "cumulative")
}

test_that("ordinal numbers that are held as text keep their order", {
  expected <- ordinal_fit(ratings$y)
  text <- as.character(ratings$y)
  for (y in list(text, factor(text), ordered(text))) {
    fit <- ordinal_fit(y)
    expect_same_draws(fit, expected)
    expect_equal(levels(simulate(fit)$sim_1), as.character(0:10))
  }
  expect_same_draws(ordinal_fit(factor(paste(ratings$y - 20))), expected)
  doses <- c(100, 25, 5)
  expect_same_draws(
    ordinal_fit(ordered(doses[ratings$y %/% 4 + 1], doses)),
    ordinal_fit(ratings$y %/% 4)
  )
  bins <- as.character(cut(ratings$y, -1:10))
  expect_same_draws(ordinal_fit(factor(bins)), expected)
})

test_that("sorted words are refused until they are ordered", {
  words <- c("low", "medium", "high")
  rank <- ratings$y %/% 4 + 1
  expected <- ordinal_fit(rank)
  expect_refusal(ordinal_fit(factor(words[rank])), "\"high\", \"low\".*ordered")
  mixed_case <- c("high", "Low", "medium")
  for (levels in list(mixed_case, mixed_case[c(2, 1, 3)])) {
    expect_refusal(ordinal_fit(factor(levels[rank], levels)), "no order")
  }
  expect_message(fit <- ordinal_fit(factor(words[rank], words)), "order of")
  expect_same_draws(fit, expected)
  expect_same_draws(ordinal_fit(ordered(letters[rank])), expected)
  expect_same_draws(
    suppressMessages(ordinal_fit(factor(4 - rank, 3:1))),
    expected
  )
})

test_that("rounding error makes no ordinal category", {
  clean <- c(0, 0.3, 0.6)[ratings$y %/% 4 + 1]
  sums <- ifelse(seq_along(clean) %% 2 == 1, clean + 0.1 + 0.2 - 0.3, clean)
  expect_gt(length(unique(sums)), 4)
  fit <- ordinal_fit(sums)
  expect_same_draws(fit, ordinal_fit(clean))
  expect_identical(
    simulate(fit, 3, seed = 1),
    simulate(ordinal_fit(clean), 3, seed = 1)
  )
  skip_if_not_installed("rstantools")
  expect_equal(
    rstantools::log_lik(fit, newdata = transform(ratings, y = sums)),
    rstantools::log_lik(fit)
  )
})

test_that("censored times are refused in every family", {
  skip_if_not_installed("survival")
  for (family in names(families())) {
    expect_refusal(
      short_fit(survival::Surv(y + 1, x > 0) ~ 1, ratings, family),
      "censored"
    )
  }
})

test_that("other packages' families are read where they mean the same", {
  read <- function(family) unlist(resolve_family(family), use.names = FALSE)
  object <- function(...) structure(list(...), class = "family")
  expect_equal(read("neg_binomial_2"), c("negbinomial", "log"))
  expect_equal(
    read(object(family = "ordinal", link = "probit")),
    c("cumulative", "probit")
  )
  expect_refusal(read("ordinal"), "no family \"ordinal\"")
  expect_refusal(read(stats::quasipoisson), "no family \"quasipoisson\"")
  skip_if_not_installed("glmmTMB")
  expect_equal(read(glmmTMB::nbinom2), c("negbinomial", "log"))
  expect_equal(read(glmmTMB::t_family), c("student", "identity"))
  expect_refusal(read(glmmTMB::nbinom1), "nbinom1")
  expect_refusal(read(glmmTMB::nbinom2("sqrt")), "`link`")
})
