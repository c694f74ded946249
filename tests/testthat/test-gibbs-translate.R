# An argument must mean in C++ what it means in R.

blocks <- list(
  a = 0.7,
  v = c(first = 1.5, second = -2, third = 0.25),
  z = c(2, 1, 2, 3, 2),
  m = matrix(c(1, 4, 2, 8, 5, 7), 2),
  long = sin(1:1001)
)

# The value that gibbs() finds for `code`, by way of its dimensions and then
# each element in turn, since a draw cannot be NA or infinite but a density can.
translated <- function(code, env) {
  expected <- suppressWarnings(eval(code, blocks, env))
  inputs <- lapply(names(blocks), function(name) {
    eval(bquote(.(as.name(name)) ~ custom(0)))
  })
  probe <- eval(bquote(i ~ custom(0, c(length(.(code)), .(code))[i])), env)
  state <- c(blocks, i = 0)
  target <- blocks_target(model_of(c(inputs, probe), state))
  list(
    value = target$log_conditional(6, state, 0:length(expected) + 1),
    expected = c(length(expected), expected),
    in_r = target$bound$calls_r[["i"]]
  )
}

expect_as_r <- function(codes, in_r = FALSE) {
  for (code in as.list(substitute(codes))[-1]) {
    found <- translated(code, parent.frame())
    testthat::expect_identical(found$in_r, in_r, label = deparse1(code))
    expect_close(found$value, found$expected, 1e-12, label = deparse1(code))
  }
}

odd <- c(-Inf, -2.5, -1, 0, 1e-300, 0.3, 1, 2, 17, Inf, NA)

test_that("arithmetic, comparisons and functions of one argument follow R", {
  grid <- expand.grid(x = odd, y = odd)
  one <- function(a) a / a
  expect_as_r(list(
    -v + a * 2 - v / a,
    m * c(1, -1),
    3L - m,
    long * rev(sin(1:1001)),
    v^2,
    2^v,
    (grid$x * one(a))^grid$y,
    grid$x * one(a) == grid$y,
    grid$x * one(a) != grid$y,
    grid$x * one(a) < grid$y,
    grid$x * one(a) >= grid$y,
    v > 0,
    0 <= v,
    !(odd * a),
    (grid$x * a) & grid$y,
    (grid$x * a) | grid$y,
    ifelse(odd * a > 0, 1:2, a),
    exp(odd * a),
    expm1(odd * a),
    log(odd * a),
    log1p(odd * a),
    sqrt(odd * a),
    abs(odd * a),
    plogis(odd * a),
    lgamma(odd * one(a)),
    lgamma(30 * long),
    lbeta(grid$x * one(a), grid$y),
    lbeta(a * 1e12, 3),
    numeric() * a
  ))
})

test_that("densities follow R, at their edges too", {
  g <- expand.grid(x = odd, p = odd, q = odd)
  finite <- g[is.finite(g$p) & is.finite(g$q) & g$q != 0, ]
  one <- function(a) a / a
  expect_as_r(list(
    dnorm(v),
    dnorm(long, a, 2, log = TRUE),
    dnorm(odd, sd = a, mean = Inf),
    dnorm(g$x * one(a), g$p, g$q, log = TRUE),
    dgamma(finite$x * one(a), finite$p, abs(finite$q) + 1e-5, log = TRUE),
    dgamma(z, 2, scale = a),
    dgamma(z, 2, -a),
    dexp(odd, a),
    dbeta(g$x * one(a), g$p, g$q, log = TRUE),
    dpois(g$x * one(a), g$p, TRUE),
    dbinom(finite$x * one(a), finite$p, finite$q, log = TRUE)
  ))
})

test_that("sums, joins and indices follow R", {
  g <- factor(c("b", "a", "c", "b"))
  expect_as_r(list(
    sum(long),
    sum(v, m, 1),
    sum(z == 2),
    mean(long),
    mean(v[v > 9]),
    cumsum(m),
    length(m),
    nrow(m) * ncol(m),
    seq_along(v),
    rowSums(m),
    colSums(m * m),
    tabulate(z, 2),
    tabulate(z * 1.4 - 2, length(v)),
    c(a, x = v, TRUE),
    rowSums(cbind(v, a, 1:3)),
    colSums(cbind(m, numeric(), 1:2)),
    v[z],
    v[g],
    v[-2],
    v[c(-1, 0, -9)],
    v[c(0, 2.9, 7, NA)],
    v[a],
    v[-a],
    m[5],
    z[z > 1],
    z[c(TRUE, FALSE)],
    v[z > 1],
    odd[odd * a > 0],
    v[logical()],
    v[(z == 2)[1:3]],
    m[m > 3],
    m[cbind(c(1, 2), z[1:2])],
    m[2, ],
    m[, 3],
    m[1, 2],
    colSums(outer(z, v)),
    rowSums(outer(z, v, "-")^2),
    outer(z, v, function(x, y) dnorm(x, y, a)),
    sapply(1:3, function(k) sum(long[1:5][z == k])),
    rowSums(sapply(1:3, function(k) v[k] * z))
  ))
})

test_that("local variables and the user's functions are followed", {
  shift <- 2
  sum <- function(x) x + shift # not R's own
  scaled <- function(x, by = length(x) + shift, twice = FALSE) {
    x <- x / by
    return(if (twice) 2 * x else x)
  }
  expect_as_r(list(
    sum(v),
    scaled(v),
    scaled(by = a, v, TRUE),
    stats::dnorm(v),
    base::sum(v),
    (function(a) a + 1)(v),
    v * solve(crossprod(matrix(1:4, 2)))[1, ][1],
    {
      shift <- 10
      scaled(v * shift)
    }
  ))
})

test_that("anything else is left to R", {
  countdown <- function(x, n) if (n == 0) x else countdown(x + 1, n - 1)
  early <- function(x) {
    if (TRUE) {
      return(x)
    }
    0
  }
  shared <- list2env(list(x = 2))
  expect_as_r(
    in_r = TRUE,
    list(
      sum(c(v, NA), na.rm = TRUE),
      mean(z, trim = 0.2),
      log(z, 2),
      v["second"],
      m %*% v,
      if (a > 0) 1 else 2,
      m[, 1:2],
      countdown(a, z[1]),
      early(a),
      shared$x * a,
      dgamma(z, 1, log = a > 0),
      as.numeric(.Date(0) + a),
      rowsum(z, z),
      tabulate(z),
      ifelse(v > 0, TRUE, 2)
    )
  )
})

test_that("what R would refuse or warn of is an error naming the argument", {
  expect_fails <- function(block, problem) {
    expect_refusal(one_cycle(block, list(x = c(1, 2))), problem)
  }
  expect_fails(x ~ normal(x + 1:3, 1), "`mean` failed: lengths 3 and 2")
  expect_fails(x ~ normal(0, cbind(x) + cbind(1, 2)), "`sd` failed: the dim")
  expect_fails(x ~ normal(x[c(-1, 1)], 1), "`mean` failed: an index mixes")
  expect_fails(x ~ normal(diag(2)[cbind(x, 3)], 1), "outside its matrix")
  expect_fails(x ~ normal(rowSums(x), 1), "need a matrix")
  expect_fails(x ~ normal(cbind(x, 1:3), 1), "cbind")
  expect_fails(x ~ normal(sapply(1:2, \(k) x[x >= k]), 1), "gives a list")
})
