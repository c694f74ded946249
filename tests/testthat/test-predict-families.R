counts <- withr::with_seed(1, {
  x <- rnorm(150)
  n <- rep(c(3, 10, 40), 50)
  data.frame(
    x,
    n,
    g = rep(letters[1:5], 30),
    w = rep(c(0.5, 2, 2), 50),
    real = x + rt(150, 4),
    size = rgamma(150, 3, exp(-x)),
    k = rbinom(150, n, plogis(x)),
    count = rnbinom(150, 2, mu = exp(1 + x)) * rbinom(150, 1, 0.7),
    yes = runif(150) < plogis(x),
    grade = cut(
      x + rlogis(150),
      c(-Inf, -1, 0, 2, Inf),
      c("d", "c", "b", "a"),
      ordered_result = TRUE
    )
  )
})

inflated <- function(y, zi, density) log(zi * (y == 0) + (1 - zi) * density)

# Each has a response, a family, and functions of `y`, `eta` and the columns of
# the fit and the data, in R's own distributions.
binomial_case <- function(link) {
  list(
    quote(cbind(k, n - k)),
    binomial(link),
    density = quote(w * dbinom(k, n, mu, log = TRUE)),
    mean = quote(mu),
    scale = quote(n),
    variance = quote(n * mu * (1 - mu))
  )
}
cases <- list(
  list(
    quote(real),
    gaussian(),
    density = quote(dnorm(real, mu, sigma / sqrt(w), log = TRUE)),
    variance = quote(sigma^2 / w)
  ),
  list(
    quote(real),
    "student",
    density = quote(
      dt((real - mu) * sqrt(w) / sigma, nu, log = TRUE) + log(sqrt(w) / sigma)
    ),
    cdf = quote(pt((y - mu) * sqrt(w) / sigma, nu))
  ),
  binomial_case("logit"),
  binomial_case("probit"),
  binomial_case("cloglog"),
  list(
    quote(count),
    poisson(),
    density = quote(w * dpois(count, mu, log = TRUE)),
    variance = quote(mu)
  ),
  list(
    quote(count),
    "negbinomial",
    density = quote(w * dnbinom(count, shape, mu = mu, log = TRUE)),
    variance = quote(mu + mu^2 / shape)
  ),
  list(
    quote(count),
    "zero_inflated_poisson",
    density = quote(w * inflated(count, zi, dpois(count, mu))),
    mean = quote((1 - zi) * mu),
    variance = quote((1 - zi) * mu * (1 + zi * mu))
  ),
  list(
    quote(count),
    "zero_inflated_negbinomial",
    density = quote(w * inflated(count, zi, dnbinom(count, shape, mu = mu))),
    mean = quote((1 - zi) * mu),
    variance = quote((1 - zi) * mu * (1 + mu * (zi + 1 / shape)))
  ),
  list(
    quote(size),
    Gamma("log"),
    density = quote(dgamma(size, shape * w, shape * w / mu, log = TRUE)),
    variance = quote(mu^2 / shape / w)
  )
)

log_lik <- function(...) unname(rstantools::log_lik(...))

test_that("every family's densities, means and draws are R's own", {
  skip_if_not_installed("rstantools")
  for (case in cases) {
    formula <- eval(bquote(.(case[[1]]) ~ x + (1 | g)))
    fit <- short_fit(formula, counts, case[[2]], weights = w, draws = 100)
    eta <- plain_predictor(fit, cbind(1, counts$x), g = list(counts$g, 1))
    known <- c(
      lapply(counts, rep, each = 200),
      as.data.frame(as.matrix(fit)),
      list(mu = family(fit)$linkinv(eta))
    )
    expected <- function(name, otherwise) {
      matrix(eval(case[[name]] %||% otherwise, known), 200, 150)
    }
    mean <- expected("mean", quote(mu))
    expect_equal(drawn(fit, type = "link"), eta)
    expect_equal(
      unname(rstantools::posterior_linpred(fit, transform = TRUE)),
      known$mu
    )
    expect_equal(drawn(fit, counts[c("x", "g")]), mean)
    expect_equal(log_lik(fit), expected("density"), tolerance = 1e-7)
    expect_equal(log_lik(fit, counts[c(140, 2), ]), log_lik(fit)[, c(140, 2)])
    known$y <- drawn(fit, counts, "prediction", seed = 1)
    expect_identical(known$y, drawn(fit, type = "prediction", seed = 1))
    expect_standard(
      if (is.null(case$cdf)) {
        (known$y - mean * expected("scale", 1)) / sqrt(expected("variance"))
      } else {
        qnorm(expected("cdf"))
      }
    )
  }
})

test_that("new counts have the whole of their distribution", {
  withr::local_seed(1)
  expect_uniform <- function(y, cdf) {
    u <- runif(length(y), cdf(y - 1), cdf(y))
    expect_gt(chisq.test(tabulate(ceiling(200 * u), 200))$p.value, 1e-4)
  }
  new <- data.frame(x = 0, n = rep(c(1, 3, 24, 25, 300), 1001))
  fit <- short_fit(cbind(k, n - k) ~ 1, counts, binomial)
  expect_uniform(drawn(fit, new, "prediction"), function(y) {
    pbinom(y, new$n[col(y)], drawn(fit, new))
  })
  fit <- short_fit(count ~ offset(log(n)), counts, poisson)
  new$n <- new$n * c(0.1, 1, 8)[seq_along(new$n) %% 3 + 1]
  expect_uniform(drawn(fit, new, "prediction"), function(y) {
    ppois(y, drawn(fit, new))
  })
})

test_that("known standard errors enter the density", {
  skip_if_not_installed("rstantools")
  fit <- short_fit(y ~ (1 | school), eight_schools, se = se)
  expected <- with(eight_schools, t(dnorm(y, t(drawn(fit)), se, log = TRUE)))
  expect_equal(log_lik(fit), expected)
  expect_equal(log_lik(fit, eight_schools[8:7, ]), expected[, 8:7])
})

test_that("ordinal probabilities follow the thresholds", {
  skip_if_not_installed("rstantools")
  for (link in c("logit", "probit")) {
    family <- gibbs_family("cumulative", link)
    fit <- short_fit(grade ~ x + (1 | g), counts, family, draws = 100)
    eta <- plain_predictor(fit, cbind(0, 0, 0, counts$x), g = list(counts$g, 1))
    cuts <- cbind(-Inf, as.matrix(fit)[, 1:3], Inf)
    below <- function(k) {
      switch(link, logit = plogis, probit = pnorm)(cuts[, k] - eta)
    }
    p <- vapply(1:4, function(k) below(k + 1) - below(k), eta)
    expect_equal(drawn(fit, type = "link"), eta)
    expect_equal(drawn(fit), p)
    y <- rep(as.integer(counts$grade), each = 200)
    expect_equal(c(log_lik(fit)), log(p[cbind(c(row(eta)), c(col(eta)), y)]))
    one <- transform(counts[9, ], grade = as.character(grade))
    expect_equal(c(log_lik(fit, one)), log_lik(fit)[, 9])
    top <- drawn(fit, type = "prediction", seed = 1) == 3
    expect_standard((top - p[, , 3]) / sqrt(p[, , 3] * (1 - p[, , 3])))
  }
  labels <- levels(counts$grade)
  expect_identical(dimnames(predict(fit, one, summary = FALSE))[[3]], labels)
  expect_equal(
    predict(fit, counts[1:2, ]),
    cbind(
      data.frame(row = 1:2, category = gl(4, 2, labels = labels)),
      plain_summary(matrix(p[, 1:2, ], 200))
    )
  )
  expect_equal(unname(fitted(fit)), colMeans(p))
  expect_equal(
    unname(residuals(fit)),
    as.integer(counts$grade) - c(colMeans(p) %*% 1:4)
  )
  expect_equal(colMeans(residuals(fit, summary = FALSE)), residuals(fit))
  shares <- rowsum(colMeans(p) * counts$n, counts$g) /
    c(rowsum(counts$n, counts$g))
  expect_equal(poststratify(fit, counts, n, g)$estimate, c(shares))
  draws <- poststratify(fit, counts, n, g, summary = FALSE)
  expect_equal(colMeans(draws), `colnames<-`(shares, labels))
  expect_identical(levels(simulate(fit)$sim_1), labels)
  expect_refusal(log_lik(fit, transform(one, grade = "e")), "not fitted: \"e\"")
})

test_that("numbered categories keep their meaning in new data", {
  skip_if_not_installed("rstantools")
  data <- transform(counts, stars = 10 * as.integer(grade))
  fit <- short_fit(stars ~ 1, data, "cumulative")
  expect_equal(c(log_lik(fit, data[9, ])), log_lik(fit)[, 9])
  expect_setequal(simulate(fit, seed = 1)$sim_1, 1:4 * 10)
  expect_refusal(log_lik(fit, data.frame(stars = 15)), "not fitted: \"15\"")
})

test_that("trials come from the new data, however they were written", {
  data <- transform(counts, lost = n - k, share = k / n, of_three = pmin(k, 3))
  new <- data.frame(x = 0, n = c(0, 1000), k = 0, lost = c(0, 1000))
  fits <- list(
    n = short_fit(cbind(k, n - k) ~ x, data, binomial),
    lost = short_fit(cbind(k, lost) ~ x, data, binomial),
    n = short_fit(share ~ x, data, binomial, weights = n)
  )
  needs <- list("n", c("k", "lost"), "n")
  for (i in 1:3) {
    found <- predict(fits[[i]], new[c("x", needs[[i]])], "prediction", seed = 1)
    p <- predict(fits[[i]], new["x"])$estimate
    expect_equal(found$estimate, new$n * p, tolerance = 0.03)
    expect_refusal(predict(fits[[i]], new["x"], "prediction"), names(fits)[i])
    expect_equal(residuals(fits[[i]]), data$share - fitted(fits[[i]]))
  }
  expect_refusal(
    predict(fits[[3]], transform(new, n = 0.5), "prediction"),
    "`trials` is not a whole number"
  )
  fit <- short_fit(cbind(of_three, 3 - of_three) ~ 1, data, binomial)
  expect_equal(max(drawn(fit, new["x"], "prediction", seed = 1)), 3)
  expect_equal(rowSums(simulate(fits[[1]])$sim_1), data$n)
  successes <- simulate(fits[[3]])$sim_1 * data$n
  expect_equal(successes, round(successes))
})

test_that("R squared counts a row as often as its weight says", {
  skip_if_not_installed("rstantools")
  fit <- short_fit(count ~ x, counts, poisson, weights = n)
  rows <- rep(1:150, counts$n)
  explained <- apply(fitted(fit, summary = FALSE)[, rows], 1, var)
  left <- apply(residuals(fit, summary = FALSE)[, rows], 1, var)
  expect_equal(rstantools::bayes_R2(fit), explained / (explained + left))
})

test_that("a binary response keeps its labels", {
  skip_if_not_installed("rstantools")
  spellings <- list(
    counts$yes,
    factor(counts$yes, labels = c("z", "a")),
    c("No", "yes")[1 + counts$yes]
  )
  expected <- simulate(short_fit(+yes ~ x, counts, binomial), seed = 1)$sim_1
  for (y in spellings) {
    data <- data.frame(y, x = counts$x)
    fit <- suppressMessages(short_fit(y ~ x, data, binomial))
    labels <- y[match(c(FALSE, TRUE), counts$yes)]
    expect_identical(simulate(fit, seed = 1)$sim_1, labels[1 + expected])
    row <- which(counts$yes)[1]
    expect_equal(
      c(log_lik(fit, droplevels(data[row, ]))),
      log(drawn(fit)[, row])
    )
  }
})

test_that("emmeans gives probabilities, rates and ordinal scales", {
  skip_if_not_installed("emmeans")
  draws_of <- function(fit, specs, ...) {
    means <- emmeans::emmeans(fit, specs, at = list(x = 1), ...)
    unname(as.matrix(coda::as.mcmc.list(means)))
  }
  at <- data.frame(x = 1)
  fit <- short_fit(yes ~ x + (1 | g), counts, binomial)
  expect_equal(
    draws_of(fit, ~x, regrid = "response"),
    drawn(fit, at, re.form = NA)
  )
  fit <- short_fit(count ~ x, counts, "zero_inflated_poisson")
  expect_equal(draws_of(fit, ~x, mode = "response"), drawn(fit, at))
  fit <- short_fit(grade ~ x, counts, "cumulative")
  p <- drawn(fit, at)[, 1, ]
  expect_equal(draws_of(fit, ~x), as.matrix(fit) %*% c(-1, -1, -1, 3) / 3)
  expect_equal(draws_of(fit, ~grade, mode = "prob"), p)
  expect_equal(draws_of(fit, ~x, mode = "mean.class"), p %*% 1:4)
})

test_that("ordinal categories reach marginaleffects, tidybayes and augment()", {
  fit <- short_fit(grade ~ x, counts, "cumulative")
  p <- drawn(fit, counts[1:2, ])
  skip_if_not_installed("generics")
  added <- generics::augment(fit, counts[1:2, ])
  expect_equal(added$.fitted[added$.category == "b"], colMeans(p[, , 3]))
  skip_if_not_installed("tidybayes")
  long <- tidybayes::add_epred_draws(counts[1:2, ], fit)
  expect_equal(long$.epred[long$.category == "b" & long$.row == 2], p[, 2, 3])
  skip_without_marginaleffects()
  found <- marginaleffects::avg_predictions(fit, newdata = counts[1:2, ])
  expect_equal(found$estimate[found$group == "b"], median(rowMeans(p[, , 3])))
})
