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
