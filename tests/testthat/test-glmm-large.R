# Data large enough to be cut into tiles, bands and parts.

large <- withr::with_seed(1, {
  rows <- 3e5
  user <- c(1:4e4, sample(4e4, rows - 4e4, TRUE, rlnorm(4e4, 0, 0.5)))
  item <- c(1:5e3, sample(5e3, rows - 5e3, TRUE, rlnorm(5e3)))
  x <- rnorm(rows)
  data.frame(
    y = 2 +
      x +
      rnorm(4e4, 0, 0.7)[user] +
      rnorm(5e3, 0, 0.5)[item] +
      rnorm(rows),
    x = x,
    w = runif(rows, 0.5, 2),
    user = user,
    item = item
  )
})
ratings <- y ~ x + (1 | user) + (1 | item)

# A level's conditional mean is linear in the other effects, so their posterior
# means give its own. Scores are in the Monte Carlo error of independent draws.
conditional_scores <- function(fit, w) {
  means <- colMeans(as.matrix(fit))
  effects <- lapply(ranef(fit, condVar = FALSE), `[[`, 1)
  residual <- large$y -
    means[[1]] -
    means[[2]] * large$x -
    effects$user[large$user] -
    effects$item[large$item]
  lapply(names(effects), function(g) {
    sd <- means[[paste0("sd_", g, "__Intercept")]]
    precision <- rowsum(w, large[[g]]) / means[["sigma"]]^2 + 1 / sd^2
    slope <- rowsum(w * residual, large[[g]]) /
      means[["sigma"]]^2 -
      effects[[g]] / sd^2
    slope / sqrt(precision / nrow(as.matrix(fit)))
  })
}

test_that("every effect of a large crossed model is where it should be", {
  for (w in list(rep(1, nrow(large)), large$w)) {
    fit <- short_fit(ratings, large[-3], weights = w, draws = 100)
    for (z in conditional_scores(fit, w)) {
      expect_within_error(z, 6)
      expect_equal(rms(z), 1, tolerance = 0.1)
    }
  }
})

test_that("levels that share their work give the posterior of the sds", {
  fit <- short_fit(y ~ (1 | user), large, draws = 300)
  expect_true(fit_record(fit)$model$plan[[1]]$staged)
  n <- tabulate(large$user)
  means <- rowsum(large$y, large$user) / n
  within <- sum((large$y - means[large$user])^2)
  deviance <- function(sds) {
    v <- sds[1]^2 + sds[2]^2 / n
    sum(log(v) + (means - stats::weighted.mean(means, 1 / v))^2 / v) +
      (sum(n) - length(n)) * log(sds[2]^2) +
      within / sds[2]^2
  }
  # With this many levels, the posterior is normal about the mode.
  mode <- optim(
    c(1, 1),
    deviance,
    hessian = TRUE,
    control = list(reltol = 1e-14)
  )
  sds <- sqrt(diag(solve(mode$hessian / 2)))
  expect_within_error(c(
    moment_scores(fit, "sd_user__Intercept", mode$par[1], sds[1]),
    moment_scores(fit, "sigma", mode$par[2], sds[2])
  ))
})

test_that("spare cores inside a chain do not change the draws", {
  expect_same_on_two_cores <- function(...) {
    run <- function(cores) {
      short_fit(..., chains = 1, warmup = 3, draws = 3, cores = cores)
    }
    expect_same_run(run(2), run(1))
  }
  expect_same_on_two_cores(ratings, large)
  expect_same_on_two_cores(y ~ x + (x | user) + (1 | item), large)
  expect_same_on_two_cores(
    y > 2 ~ x + (1 | g),
    transform(large[1:1e4, ], g = item %% 50),
    binomial()
  )
})

test_that("chains that borrow each other's working rows stay apart", {
  run <- function(...) {
    short_fit(
      y > 2 ~ x + (1 | g),
      transform(large[1:7e4, ], g = item %% 50),
      "binomial",
      warmup = 0,
      draws = 5,
      ...
    )
  }
  four <- run(chains = 4, cores = 2)
  expect_same_run(four, run(chains = 4, cores = 1))
  expect_identical(four[[1]], run(chains = 1)[[1]])
})

test_that("a model matrix is whitened as its QR decomposition would do it", {
  x <- with(
    large[1:1000, ],
    cbind(1, x, 1e9 + w, 1e150 * y, 3 * x, 1e-150 * w^2)
  )
  colnames(x) <- c("(Intercept)", letters[1:5])
  found <- whiten(x)
  expect_equal(found$kept, c(1:4, 6))
  white <- in_basis(x[, found$kept], found$basis)
  expect_equal(crossprod(white) / 1000, diag(5), tolerance = 1e-5)
  expect_equal(white, x[, found$kept] %*% found$basis, tolerance = 1e-5)
})
