# Whole samplers against independent draws from their exact posteriors.

as_rows <- function(states) do.call(rbind, lapply(states, unlist))

all_elements <- function(fit) do.call(rbind, whole_blocks(fit, fit_blocks(fit)))

fit_blocks <- function(fit) blocks_model_of(fit)$keep

# Every element, square and product of two, about `centre`.
features <- function(x, centre) {
  x <- sweep(x, 2, centre)
  pairs <- which(upper.tri(diag(ncol(x)), diag = TRUE), arr.ind = TRUE)
  cbind(x, x[, pairs[, 1]] * x[, pairs[, 2]])
}

# Batch means, which are as good as independent.
batches <- function(x, count = 100) {
  rowsum(x, rep(seq_len(count), each = nrow(x) / count)) / (nrow(x) / count)
}

long_run_scores <- function(model, exact, ...) {
  centre <- colMeans(exact)
  fit <- fit_model(model, ..., draws = 5000)
  ours <- batches(features(all_elements(fit), centre))
  theirs <- features(exact, centre)
  error <- function(x) apply(x, 2, var) / nrow(x)
  (colMeans(ours) - colMeans(theirs)) / sqrt(error(ours) + error(theirs))
}

# Each exact draw starts a chain. The change in any feature must average zero.
one_cycle_scores <- function(model, states, scan) {
  after <- lapply(1:4, function(part) {
    all_elements(fit_model(
      model,
      init = states[(part - 1) * 1000 + 1:1000],
      scan = scan,
      check = FALSE,
      chains = 1000,
      draws = 1,
      warmup = 0,
      seed = part
    ))
  })
  before <- as_rows(states[1:4000])
  centre <- colMeans(before)
  mean_scores(
    features(do.call(rbind, after), centre) - features(before, centre)
  )
}

for (name in names(exact_models)) {
  model <- exact_models[[name]]()
  states <- with_seed(1, replicate(20000, model$exact(), simplify = FALSE))
  exact <- as_rows(states)
  broken <- with_block(model, model$hidden[[1]])

  test_that(paste("a long run has the exact moments:", name), {
    for (scan in c("systematic", "random")) {
      expect_within_error(long_run_scores(model, exact, scan = scan), 4.5)
    }
    expect_gt(max(abs(long_run_scores(broken, exact))), 4.5)
  })

  test_that(paste("one cycle leaves exact draws exact:", name), {
    for (scan in c("systematic", "random")) {
      expect_within_error(one_cycle_scores(model, states, scan), 4.5)
    }
    expect_gt(max(abs(one_cycle_scores(broken, states, "systematic"))), 4.5)
  })
}

test_that("independent elements of a slice keep their own distributions", {
  shape <- c(0.7, 2, 50)
  rate <- c(1, 1e6, 1e-6)
  fit <- quiet_gibbs(
    x ~ slice((shape - 1) * log(x) - rate * x, lower = 0),
    list(x = c(1, 1, 1)),
    draws = 5000,
    thin = 10
  )
  x <- block_draws(fit, "x")
  for (i in 1:3) {
    expect_uniform(pgamma(x[, i], shape[i], rate[i]))
  }
})

test_that("a slice with one density moves dependent elements in turn", {
  fit <- quiet_gibbs(
    x ~ slice(-(x[1]^2 - x[1] * x[2] + x[2]^2) / 1.5),
    list(x = c(9, -9)),
    draws = 5000,
    thin = 10
  )
  x <- block_draws(fit, "x")
  expect_uniform(pnorm(x[, 1]))
  expect_uniform(pnorm(x[, 2], 0.5 * x[, 1], sqrt(0.75)))
})

test_that("a slice is exact with two modes, bounds, NaN, and no tuning", {
  thinned <- function(formula) {
    c(as.matrix(quiet_gibbs(
      formula,
      list(x = 0.5),
      chains = 1,
      draws = 10000,
      thin = 50,
      warmup = 0
    )))
  }
  x <- thinned(x ~ slice(log(0.3 * dnorm(x, -2, 0.7) + 0.7 * dnorm(x, 2))))
  expect_uniform(0.3 * pnorm(x, -2, 0.7) + 0.7 * pnorm(x, 2))
  expect_uniform(thinned(x ~ slice(log(x), 0, 1))^2)
  expect_uniform(pgamma(thinned(x ~ slice(log(x) - x)), 2))
  expect_uniform(pnorm(thinned(x ~ slice(-x^2 / 3200)), 0, 40))
})
