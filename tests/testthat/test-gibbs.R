# gibbs() as a user meets it: order, chains, columns, errors and saved fits.

numbers <- function(fit) lapply(fit, as.vector)

# One block of each kind that needs no compiler, with R's generator among them.
mixed_fit <- function(...) {
  quiet_gibbs(
    list(
      a ~ normal(0.5 * b, 1),
      b ~ custom(rnorm(1, 0.5 * a)),
      s ~ slice(-s^2, lower = 0),
      w ~ dirichlet(1:3)
    ),
    function(chain) list(a = chain, b = rnorm(1), s = c(1, 2), w = 1:3 / 6),
    warmup = 30,
    ...
  )
}

test_that("each block sees those before it new, and those after it old", {
  blocks <- list(a ~ custom(b + c), b ~ custom(10 * a + c), c ~ custom(b - a))
  in_r <- list(
    a ~ custom(max(b + c)),
    b ~ custom(max(10 * a + c)),
    c ~ custom(max(b - a))
  )
  for (each in list(blocks, in_r)) {
    fit <- quiet_gibbs(
      each,
      list(c = 2, a = 99, b = 1),
      chains = 1,
      draws = 2,
      warmup = 0
    )
    expect_identical(
      as.matrix(fit),
      cbind(a = c(3, 61), b = c(32, 639), c = c(29, 578)),
      ignore_attr = "dimnames"
    )
    expect_identical(coda::varnames(fit), c("a", "b", "c"))
  }
})

test_that("a random cycle is K independent uniform picks", {
  fit <- quiet_gibbs(
    list(a ~ custom(a + 1), b ~ custom(b + 1), c ~ custom(c + 1)),
    list(a = 0, b = 0, c = 0),
    scan = "random",
    chains = 1,
    draws = 20000,
    warmup = 0
  )
  picks <- diff(as.matrix(fit))
  expect_true(all(rowSums(picks) == 3))
  for (j in 1:3) {
    expect_counts_follow(picks[, j], \(q) pbinom(q, 3, 1 / 3))
  }
})

test_that("warm-up and thinning count true cycles", {
  fit <- quiet_gibbs(
    n ~ custom(n + 1),
    list(n = 0),
    warmup = 101,
    thin = 7,
    draws = 70
  )
  expect_identical(coda::mcpar(fit[[2]]), c(108, 591, 7))
  expect_identical(as.vector(fit[[2]]), seq(108, 591, by = 7))
  single <- one_cycle(x ~ normal(0, 1), list(x = 0))
  expect_identical(dim(single[[1]]), c(1L, 1L))
  expect_output(print(single), "x ~ normal")
})

test_that("draws depend on the seed, not on cores or the check", {
  pumps <- pumps_model()
  expect_identical(
    numbers(fit_model(pumps, cores = 1)),
    numbers(fit_model(pumps, cores = 2, check = FALSE))
  )
  fit <- mixed_fit(cores = 1)
  expect_identical(numbers(fit), numbers(mixed_fit(cores = 2, check = FALSE)))
  expect_identical(numbers(fit)[1:2], numbers(mixed_fit(chains = 2)))
  expect_false(identical(numbers(fit), numbers(mixed_fit(seed = 2))))
})

test_that("each chain has a stream of R's generator to itself", {
  fit <- quiet_gibbs(u ~ custom(runif(1)), list(u = 0), draws = 5000)
  u <- do.call(cbind, numbers(fit))
  expect_uniform(c(u))
  expect_within_error(cor(u)[upper.tri(diag(4))] * sqrt(5000))
})

test_that("a seed leaves the caller's generator, and set.seed() works too", {
  withr::local_seed(5)
  before <- .Random.seed
  mixed_fit()
  try(one_cycle(x ~ custom(stop(runif(1))), list(x = 0)), silent = TRUE)
  expect_identical(.Random.seed, before)
  first <- mixed_fit(seed = NULL)
  expect_false(identical(numbers(first), numbers(mixed_fit(seed = NULL))))
  set.seed(5)
  expect_identical(numbers(first), numbers(mixed_fit(seed = NULL)))
})

test_that("an extended run equals one longer run", {
  for (scan in c("systematic", "random")) {
    short <- mixed_fit(draws = 40, thin = 3, scan = scan)
    longer <- without_convergence(extend_chains(short, 60))
    whole <- mixed_fit(draws = 100, thin = 3, scan = scan)
    expect_identical(as.mcmc.list(longer), as.mcmc.list(whole))
    expect_identical(block_draws(longer, "w"), block_draws(whole, "w"))
  }
})

test_that("names are found in blocks, then data, then the formula's home", {
  a <- 1
  b <- 1
  d <- 1
  beta <- function(x) 1000 * x
  fit <- one_cycle(
    list(a ~ custom(3), beta ~ custom(100 * a + 10 * b + d + beta(gamma(3)))),
    list(a = 0, beta = 0),
    data.frame(a = 2, b = 2)
  )
  expect_identical(as.vector(fit[[1]]), c(3, 2321))
})

test_that("an assignment in one evaluation is not seen by the next", {
  y <- 1
  fit <- quiet_gibbs(
    list(x ~ custom(max(y <- y + 1)), z ~ custom(max(x[1] <- 9))),
    list(x = 0, z = 0),
    chains = 1,
    draws = 3
  )
  expect_identical(as.vector(fit[[1]]), c(2, 2, 2, 9, 9, 9))
})

test_that("columns leave out what is implied, and block_draws() restores it", {
  labels <- list(c("p", "q"), c("p", "q"))
  fit <- quiet_gibbs(
    list(
      s ~ wishart(4, diag(2)),
      w ~ dirichlet(c(1, 1, 0.01)),
      m ~ normal(0, 1),
      `a b` ~ custom(s["p", "q"] + w[["u"]]),
      hidden ~ poisson(1),
      t ~ custom(2 * s, support = "symmetric")
    ),
    list(
      s = matrix(0, 2, 2, dimnames = labels),
      w = c(u = 1, v = 0, x = 0),
      m = matrix(0, 1, 2),
      `a b` = 0,
      hidden = 0,
      t = diag(2)
    ),
    keep = c("w", "s", "m", "a b", "t"),
    draws = 50
  )
  expect_identical(
    coda::varnames(fit),
    c(
      "s[1,1]",
      "s[1,2]",
      "s[2,2]",
      "w[1]",
      "w[2]",
      "m[1,1]",
      "m[1,2]",
      "a b",
      "t[1,1]",
      "t[1,2]",
      "t[2,2]"
    )
  )
  s <- block_draws(fit, "s")
  w <- block_draws(fit, "w")
  expect_identical(dim(s), c(200L, 2L, 2L))
  expect_identical(s[, "q", "p"] + w[, "u"], c(block_draws(fit, "a b")))
  expect_identical(c(2 * s), c(block_draws(fit, "t")))
  expect_equal(rowSums(w), rep(1, 200))
  expect_true(all(w > 0) && min(w[, "x"]) < 1e-30)
  late <- window(fit, start = 1041, thin = 2)
  expect_identical(block_draws(late, "w")[1:5, ], w[seq(41, 49, 2), ])
  expect_refusal(block_draws(fit, "hidden"), "did not store `hidden`")
  expect_refusal(block_draws(fit, "absent"), "`block` must be one of")
})

test_that("a block that fails is named, with its chain and cycle", {
  expect_failure_of <- function(block, problem) {
    for (cores in 1:2) {
      expect_refusal(
        gibbs(
          list(n ~ custom(n + 1), block),
          function(chain) list(n = if (chain == 3) 0 else -1e6, x = 0),
          cores = cores
        ),
        paste0("^Block `x`: ", problem, ".* \\(chain 3, cycle 25\\)$")
      )
    }
  }
  expect_failure_of(x ~ custom(c(1, NA)[1 + (n > 24)]), "`draw` must be finite")
  expect_failure_of(x ~ custom(rep(1, 1 + (n > 24))), "`draw` must have length")
  expect_failure_of(
    x ~ custom(if (n > 24) stop("100%s {x}") else 1),
    "`draw` failed: 100%s \\{x"
  )
  expect_failure_of(x ~ custom(if (n > 24) "1" else 1), "`draw` .* numeric")
  expect_refusal(
    gibbs(list(a ~ normal(b, -1), b ~ normal(a, 1)), list(a = 0, b = 0)),
    "^Block `a`: `sd` .* \\(chain 1, cycle 1 of the check\\)$"
  )
})

test_that("conditions other than errors pass through a block", {
  run <- function(block) one_cycle(block, list(x = 0))
  expect_warning(run(x ~ custom(nchar(warning("mind")))), "mind")
  expect_identical(tryCatch(run(x ~ custom(message())), message = \(m) 7), 7)
  caught <- run(x ~ custom(tryCatch(stop("inner"), error = \(e) 4)))
  expect_identical(as.vector(caught[[1]]), 4)
})

test_that("an improper slice ends with an error", {
  expect_refusal(gibbs(x ~ slice(0 * x), list(x = 0), warmup = 1e4), "improper")
})

test_that("bad arguments are refused with their cause", {
  x <- x ~ normal(0, 1)
  init <- list(x = 0)
  expect_refusal(gibbs(x), "needs `blocks`, and `init`")
  expect_refusal(gibbs(list(), init), "list of formulas")
  expect_refusal(gibbs(list(~ normal(0, 1)), init), "one name on its left")
  expect_refusal(gibbs(list(x, x), init), "`x` more than once")
  expect_refusal(gibbs(x ~ rnorm(1), init), "Block `x`: .* one of `normal`")
  expect_refusal(
    gibbs(x ~ gamma(1, scale = 2), init),
    "`gamma\\(shape, rate\\)`"
  )
  expect_refusal(gibbs(x ~ normal(0), init), "sd, lower = -Inf")
  expect_refusal(gibbs(x ~ categorical(1, log_prob = 0), init), "or `categor")
  expect_refusal(gibbs(x ~ custom(1, support = "odd"), init), "`support` must")
  expect_refusal(gibbs(x ~ normal(absent, 1), init), "`mean` failed: .*absent")
  expect_refusal(gibbs(x ~ dirichlet(1), init), "two or more")
  expect_refusal(gibbs(x ~ wishart(3, 1), list(x = 1:2)), "square matrix")
  expect_refusal(
    gibbs(x ~ custom(1:2, support = "simplex"), list(x = 1:2)),
    "sum to one"
  )
  expect_refusal(gibbs(x, list()), "no value for `x`")
  expect_refusal(gibbs(x, list(x = 0, y = 0)), "names `y`")
  expect_refusal(gibbs(x, list(x = NA)), "must be finite")
  expect_refusal(gibbs(x, list(x = "0")), "must be a number")
  expect_refusal(gibbs(x, \(i) list(x = 1:i)), "another shape in chain 2")
  expect_refusal(gibbs(x, init, data = 1), "`data` must be a list")
  expect_refusal(gibbs(x, init, keep = "y"), "`keep` must name")
  expect_refusal(gibbs(x, init, scan = "any"), "`scan` must be one of")
  expect_refusal(gibbs(x, init, iter = 10), "use `draws`")
  expect_refusal(gibbs(x, list(x = numeric(1e4)), draws = 1e6), "`keep`")
})

test_that("chains that have not converged warn, however long they are", {
  walk <- list(a ~ normal(0, 1), slow ~ custom(slow + a))
  for (draws in c(500, 20000)) {
    expect_warning(
      gibbs(walk, list(a = 0, slow = 0), draws = draws, seed = 1),
      "R-hat is above 1.01 for `slow`;",
      class = "hgibbs_convergence"
    )
  }
  expect_silent(gibbs(walk[1], list(a = 0), draws = 20000, seed = 1))
})

test_that("a fit made in a function saves small and extends in a new process", {
  skip_if_not_installed("callr")
  make_fit <- function(draws) {
    ballast <- runif(1e6)
    centre <- 3
    helpers <- list(draw = function(a) rnorm(1, a / 2 + centre))
    quiet_gibbs(
      list(a ~ normal(shrink(b), 1), b ~ custom(helpers$draw(a))),
      list(a = 0, b = 0),
      list(shrink = function(x) x / centre, unused = ballast),
      draws = draws
    )
  }
  fit <- make_fit(100)
  expect_lt(length(serialize(fit, NULL)), 50000)
  extended <- callr::r(
    function(fit) {
      as.matrix(suppressWarnings(hgibbs::extend_chains(fit, 100)))
    },
    list(fit)
  )
  expect_identical(extended, as.matrix(make_fit(200)))
})
