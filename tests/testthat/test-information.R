# block_information() on gibbs() fits and plain chains, against known truths.

plain_draws <- function(x) coda::mcmc.list(coda::mcmc(as.matrix(x)))

for (name in setdiff(names(information_cases), c("large", "three_large"))) {
  test_that(paste("all five quantities are right:", name), {
    case <- information_cases[[name]]()
    widest <- switch(name, correlated = 0.5, exponentiated = 4.1, 0.15)
    expect_true_information(block_information(case$fit()), case$truth, widest)
  })
}

test_that("three blocks with I far above log(draws) get narrow intervals", {
  case <- rotated_case(20, 3, 0.85)
  found <- block_information(case$fit(joint = FALSE))
  expect_true_information(found, case$truth, min(case$truth[, "mi"]) / 10)
})

test_that("conditionals alone serve, with a slice among them", {
  case <- one_way_case()
  found <- block_information(case$fit(joint = FALSE, chains = 1, draws = 4000))
  expect_true_information(found, case$truth)
})

test_that("independent blocks give exactly zero", {
  found <- block_information(independent_case()$fit())
  expect_identical(c(found$mi, found$mi_lower, found$mi_upper), numeric(9))
})

test_that("a matrix and a simplex have the entropies of their free elements", {
  fit <- quiet_gibbs(
    list(w ~ dirichlet(c(2, 3, 4)), s ~ wishart(6, diag(2))),
    list(w = rep(1 / 3, 3), s = diag(2))
  )
  alpha <- c(2, 3, 4)
  simplex <- sum(lgamma(alpha) - (alpha - 1) * (digamma(alpha) - digamma(9))) -
    lgamma(9)
  matrix <- 3 *
    log(2) +
    0.5 * log(pi) +
    lgamma(3) +
    lgamma(2.5) -
    1.5 * (digamma(3) + digamma(2.5)) +
    6
  found <- block_information(fit)
  expect_identical(found$dim, 2:3)
  expect_within_error((found$h - c(simplex, matrix)) / found$h_se)

  # One weight fixes the others' sum, and leaves their ratio free.
  found <- block_information(fit, list(first = "w[1]", off = "s[1,2]"))
  beta_entropy <- function(a, b) {
    lbeta(a, b) -
      (a - 1) * digamma(a) -
      (b - 1) * digamma(b) +
      (a + b - 2) * digamma(a + b)
  }
  truth <- beta_entropy(2, 7) + beta_entropy(3, 6) - simplex
  expect_within_error((found$mi[1] - truth) / found$mi_se[1])
  expect_gt(found$mi_lower[2], 0.05)
})

test_that("regrouped blocks count what is left out among the rest", {
  cov <- 0.6^abs(outer(1:5, 1:5, "-"))
  fit <- normal_case(cov, c(1, 2, 1, 1))$fit()
  groups <- list(ends = c("x1", "x4"), part = "x2[2]")
  truth <- normal_truth(cov, list(c(1, 5), 3))
  expect_true_information(block_information(fit, groups), truth, 0.2)
  found <- block_information(coda::as.mcmc.list(fit), groups)
  expect_identical(found$block, names(groups))
  expect_true_information(found, truth, 0.25)
})

for (name in c("discrete", "bimodal", "skewed", "exponentiated")) {
  test_that(paste("draws alone serve:", name), {
    case <- information_cases[[name]]()
    found <- block_information(coda::as.mcmc.list(case$fit()))
    expect_true_information(found, case$truth, max(0.2, case$truth[1] / 10))
  })
}

test_that("draws that are not normal in many dimensions give only a bound", {
  case <- one_way_case()
  found <- block_information(coda::as.mcmc.list(case$fit()))
  expect_identical(found$mi, rep(NA_real_, 3))
  expect_identical(found$mi_upper, rep(Inf, 3))
  expect_true(all(found$mi_lower < case$truth[, "mi"]))
  expect_true(all(found$mi_lower > case$truth[, "mi"] / 5))

  # Only two of 20 columns depend on each other, and they are uncorrelated.
  x <- with_seed(1, matrix(rnorm(80000), 4000))
  x[, 1] <- x[, 2]^2 + 0.3 * x[, 1]
  found <- block_information(plain_draws(x), list(a = "var1"))
  expect_identical(found$mi_upper, Inf)
  expect_gt(found$mi_lower, 0.5)
})

test_that("a block that the rest determines has infinite information", {
  blocks <- list(
    a ~ normal(0, 1),
    b ~ normal(0, 1),
    twice ~ custom(2 * a),
    positive ~ custom(as.numeric(b > 0))
  )
  init <- list(a = 0, b = 0, twice = 0, positive = 0)
  found <- block_information(quiet_gibbs(blocks, init))
  expect_identical(found$mi[1:3], c(Inf, NA, Inf))
  expect_identical(found$mi_upper[2], Inf)
  expect_equal(found$mi[4], log(2), tolerance = 0.01)
  found <- block_information(quiet_gibbs(blocks, init, keep = c("a", "b")))
  expect_identical(found$mi, c(0, 0))

  x <- with_seed(1, matrix(rnorm(3000), 1000))
  x <- cbind(a = x[, 1], b = x[, 2], sum = x[, 1] + x[, 2], free = x[, 3])
  found <- block_information(plain_draws(cbind(x, fixed = 0.5)))
  expect_identical(found$mi[c(1:3, 5)], c(Inf, Inf, Inf, 0))
  expect_lt(found$mi_upper[4], 0.2)
})

test_that("a point mass leaves the information, and no entropy", {
  # b is zero unless z is one, and then a is centred on it.
  fit <- quiet_gibbs(
    list(
      b ~ custom({
        slab <- runif(1) < plogis(a^2 / 4 - log(2) / 2)
        slab * rnorm(1, a / 2, sqrt(0.5))
      }),
      a ~ normal(b, 1)
    ),
    list(b = 0, a = 0)
  )
  density <- function(a) (dnorm(a) + dnorm(a, 0, sqrt(2))) / 2
  h <- integrate(function(a) -density(a) * log(density(a)), -20, 20)$value
  found <- block_information(fit)
  expect_within_error((found$mi - h + normal_entropy(1)) / found$mi_se)
  expect_identical(is.na(found$h), c(TRUE, FALSE))
  expect_identical(is.na(found$h_rest), c(FALSE, TRUE))
})

test_that("draws that underflow have no entropy", {
  found <- block_information(quiet_gibbs(x ~ gamma(1e-3, 1), list(x = 1)))
  expect_identical(c(found$mi, found$h), c(0, NA))
})

test_that("blocks that bound each other need no product support", {
  blocks <- list(a ~ slice(0, 0, b), b ~ slice(0, a, 1))
  init <- list(a = 0.3, b = 0.6)
  h <- rep(0.5 - log(2), 2)
  truth <- true_table(h, h, -log(2))
  found <- block_information(quiet_gibbs(blocks, init, log_joint = ~0))
  expect_true_information(found, truth, 0.2)
  found <- block_information(quiet_gibbs(blocks, init))
  expect_match(found$method, "draws only")
  expect_true_information(found, truth, 0.3)
})

test_that("conditionals that cannot be trusted are not used as they stand", {
  truth <- bivariate_case(0.8)$truth
  init <- list(a = 0, b = 0)
  collapsed <- list(a ~ normal(0 * b, 1), b ~ normal(0.8 * a, 0.6))
  found <- block_information(quiet_gibbs(collapsed, init, check = FALSE))
  expect_true_information(found, truth, 0.2)
  expect_output(print(found), "only the draws were used|fail the check")

  no_constant <- list(
    a ~ custom(rnorm(1, 0.8 * b, 0.6), -(a - 0.8 * b)^2 / 0.72),
    b ~ normal(0.8 * a, 0.6)
  )
  fit <- quiet_gibbs(no_constant, init)
  expect_warning(found <- block_information(fit), "`a` does not integrate")
  expect_true_information(found, truth, 0.2)
})

test_that("merging the blocks that it names speeds the sampler up", {
  cov <- diag(4)
  cov[2, 4] <- cov[4, 2] <- 0.98
  cov[1, 3] <- cov[3, 1] <- 0.5
  slow <- normal_case(cov, rep(1, 4))$fit()
  found <- block_information(slow, effort = 0.1)
  expect_identical(attr(found, "merge")$blocks, c("x2", "x4"))
  expect_output(print(found), "Merge `x2`, `x4`")

  quick <- normal_case(cov[c(1, 3, 2, 4), c(1, 3, 2, 4)], c(1, 1, 2))$fit()
  least <- function(fit) min(coda::effectiveSize(fit))
  gain <- least(quick) / least(slow)
  expect_gt(gain, 10)
  expect_lt(abs(log(attr(found, "merge")$gain / gain)), log(2))
  expect_null(attr(block_information(quick, effort = 0.1), "merge"))
})

test_that("the result prints, plots and subsets, and leaves the generator", {
  fit <- bivariate_case(0.8)$fit()
  set.seed(1)
  before <- .Random.seed
  found <- block_information(fit)
  expect_identical(.Random.seed, before)
  expect_identical(block_information(fit), found)
  expect_output(print(found), "H\\(a\\) - H\\(a \\| rest\\) = 1.4. - 0.9.\n")
  expect_output(print(found[c("block", "mi")]), "block +mi")
  drawn <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(drawn, plot(found), compress = FALSE, useKerning = FALSE)
  expect_match(
    readLines(drawn, warn = FALSE),
    "I = 0.5",
    all = FALSE,
    useBytes = TRUE
  )
})

test_that("what cannot be answered is refused with its cause", {
  case <- bivariate_case(0.5)
  fit <- case$fit()
  expect_refusal(block_information(case$fit(keep = "a")), "did not store `b`")
  expect_refusal(block_information(case$fit(draws = 10)), "at least 200 draws")
  expect_refusal(block_information(fit, list(x = "c")), "`c`, which is no")
  expect_refusal(block_information(fit, list(x = "a", y = "a")), "two blocks")
  expect_refusal(block_information(fit, list("a")), "a name for every")
  expect_refusal(block_information(fit, efort = 2), "use `effort`")
  expect_refusal(block_information(cars), "not a data.frame")
  expect_refusal(block_information(plain_draws(c(NA, 1:300))), "finite")
})
