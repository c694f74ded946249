as_chains <- function(x) {
  lapply(seq_len(ncol(x)), function(j) cbind(theta = x[, j]))
}

test_that("the diagnostics are posterior's", {
  withr::local_seed(1)
  series <- function(draws, chains, rho) {
    replicate(chains, c(stats::filter(rnorm(draws), rho, "recursive")))
  }
  cases <- list(
    series(1000, 4, 0.3),
    series(999, 1, -0.6),
    series(5000, 2, 0.998),
    exp(5 * series(500, 3, 0.5)),
    round(series(400, 4, 0.8)),
    1e-9 * series(300, 2, 0),
    series(200, 2, 0) + rep(c(0, 50), each = 200)
  )
  for (x in cases) {
    expected <- suppressWarnings(
      c(posterior::rhat(x), posterior::ess_bulk(x), posterior::ess_tail(x))
    )
    expect_equal(c(diagnose(as_chains(x))), expected, tolerance = 1e-3)
  }
})

test_that("constant draws have no diagnostics", {
  expect_equal(c(diagnose(as_chains(matrix(1, 100, 2)))), rep(NA_real_, 3))
})

chick_fit <- function(...) {
  short_fit(weight ~ Time + (Time | Chick), ChickWeight, ...)
}

test_that("an effect's R-hat from running sums is posterior's", {
  expect_rhats_of_stored(chick_fit(draws = 128))
})

test_that("the trace holds evenly spaced draws of the watched effects", {
  record <- fit_record(chick_fit(draws = 600, chains = 1))
  watched <- unlist(watched_effects(record$model))
  expect_equal(
    record$chains[[1]]$trace[, 1:150],
    record$effects$values[watched, seq(1, 600, by = 4)]
  )
})

test_that("the summaries of effects do not depend on how a run was made", {
  chains <- function(fit) fit_record(fit)$chains
  whole <- chains(chick_fit(draws = 600))
  begun <- chick_fit(draws = 255, keep_effects = FALSE)
  expect_identical(
    chains(without_convergence(extend_chains(begun, 345))),
    whole
  )
  path <- withr::local_tempfile()
  chick_fit(draws = 300, checkpoint = path)
  expect_message(resumed <- chick_fit(draws = 600, checkpoint = path), "Resum")
  expect_identical(chains(resumed), whole)
  skip_if_not_installed("future")
  expect_identical(chains(chick_fit(draws = 600, backend = "future")), whole)
})

test_that("stuck effects are found without their draws, with sound advice", {
  fit <- function(formula, data) {
    gibbs_glmm(formula, data, keep_effects = FALSE, seed = 1)
  }
  crossed <- y ~ (1 | s) + (1 | i)
  expect_warning(
    fit(crossed, sites_data(4, 100)),
    "R-hat is up to .* for the group effects `r_",
    class = "hgibbs_convergence"
  )
  two <- sites_data(2, 200)
  expect_warning(
    stuck <- fit(crossed, two),
    "a contrast among the group effects.*add the block as a predictor",
    class = "hgibbs_convergence"
  )
  expect_output(print(summary(stuck)), "contrast")
  expect_no_warning(fit(y ~ factor(site) + (1 | s) + (1 | i), two))
})

test_that("many effects that mix well raise no alarm", {
  withr::local_seed(1)
  data <- data.frame(g = rep(1:20000, 3))
  data$y <- rnorm(20000)[data$g] + rnorm(60000)
  fit <- short_fit(y ~ (1 | g), data, draws = 200, keep_effects = FALSE)
  expect_gt(max(effect_rhats(fit_record(fit)$chains, 200)), 1.02)
  expect_null(effect_problems(diagnose_effects(fit)))
})

test_that("chains in separate modes are not told to run longer", {
  fit <- chick_fit(draws = 500)
  fit[[2]][, "sigma"] <- fit[[2]][, "sigma"] + 5
  expect_warning(warn_unless_converged(fit, 1), "different modes")
})
