# Information, evidence and densities of regressions. test-information.R and
# test-evidence.R compare two of them with quadrature.

small_data <- function() {
  with_seed(1, {
    data <- expand.grid(g = factor(1:5), h = factor(1:4), copy = 1:2)
    data$x <- 2000 + 3 * rnorm(40)
    data$z <- rnorm(40)
    data$w <- runif(40, 0.5, 3)
    eta <- rnorm(5)[data$g] + 0.5 * rnorm(4)[data$h] + 0.3 * data$z
    data$y <- 50 + 10 * (eta + rnorm(40))
    data$count <- rpois(40, exp(1 + eta / 2)) * rbinom(40, 1, 0.8)
    data$grade <- cut(eta + rlogis(40), c(-Inf, -1, 0, 1, Inf), ordered = TRUE)
    data
  })
}

quiet_fit <- function(...) without_convergence(gibbs_glmm(..., seed = 1))

# The likelihood times the prior, as the package has it.
unnormalised <- function(fit, at) {
  posterior_density(fit, at, effort = 0.1) +
    marginal_likelihood(fit, effort = 0.1)$logml
}

log_normal <- function(x, cov) {
  -sum(x * solve(cov, x), determinant(2 * pi * cov)$modulus) / 2
}

some_draws <- function(fit) {
  as.matrix(coda::as.mcmc.list(fit, effects = TRUE))[c(10, 2000), ]
}

test_that("a Gaussian model has every constant, with effects or without", {
  data <- small_data()
  prior <- list(
    b_Intercept = prior_normal(40, 30),
    b = prior_student_t(4, 0, 2),
    sd = prior_exponential(0.1),
    cor = prior_lkj(2),
    sigma = prior_gamma(2, 0.1)
  )
  fit <- quiet_fit(y ~ z + (z | g) + (1 | h), data, prior = prior, weights = w)
  draws <- some_draws(fit)
  z <- cbind(model.matrix(~ 0 + g + g:z, data), model.matrix(~ 0 + h, data))
  truth <- apply(draws, 1, function(p) {
    sds <- p[c("sd_g__Intercept", "sd_g__z", "sd_h__Intercept")]
    cor <- p[["cor_g__Intercept__z"]]
    cov <- diag(sds[3]^2, 14)
    cov[1:10, 1:10] <- (tcrossprod(sds[1:2]) * c(1, cor, cor, 1)) %x% diag(5)
    r <- p[startsWith(names(p), "r_")]
    e <- data$y - p[1] - p[2] * data$z
    noise <- diag(p[["sigma"]]^2 / data$w)
    dnorm(p[[1]], 40, 30, TRUE) +
      log(dt(p[[2]] / 2, 4) / 2) +
      sum(dexp(sds, 0.1, TRUE)) +
      log(0.75 * (1 - cor^2)) +
      dgamma(p[["sigma"]], 2, 0.1, log = TRUE) +
      c(
        log_normal(e - z %*% r, noise) + log_normal(r, cov),
        log_normal(e, noise + z %*% cov %*% t(z))
      )
  })
  expect_lt(max(abs(unnormalised(fit, draws) - truth[1, ])), 0.04)
  columns <- draws[, coda::varnames(fit)]
  expect_lt(max(abs(unnormalised(fit, columns) - truth[2, ])), 0.04)
})

test_that("known covariances have their constants, a tree's too", {
  skip_if_not_installed("ape")
  data <- small_data()
  tree <- ape::read.tree(
    text = "((1:0.3,2:0.3):0.7,((3:0.1,4:0.1):0.4,5:0.5):0.5);"
  )
  k <- ape::vcv(tree)
  prior <- list(b_Intercept = prior_normal(0, 50), sd = prior_exponential(0.2))
  for (known in list(tree, k)) {
    formula <- y ~ (1 | g) + (1 | h)
    fit <- quiet_fit(
      formula,
      data,
      prior = prior,
      se = w,
      cov = list(g = known)
    )
    draws <- some_draws(fit)
    truth <- apply(draws, 1, function(p) {
      g <- p[paste0("r_g[", 1:5, ",Intercept]")]
      h <- p[startsWith(names(p), "r_h")]
      log_normal(g, p[[2]]^2 * k) +
        dnorm(p[[1]], 0, 50, TRUE) +
        sum(
          dnorm(data$y, p[1] + g[data$g] + h[data$h], data$w, TRUE),
          dnorm(h, 0, p[3], TRUE),
          dexp(p[2:3], 0.2, TRUE)
        )
    })
    expect_lt(max(abs(unnormalised(fit, draws) - truth)), 0.04)
    p <- draws[1, 1:3]
    cov <- p[2]^2 * k[data$g, data$g] + p[3]^2 * outer(data$h, data$h, "==")
    truth <- log_normal(data$y - p[1], cov + diag(data$w^2)) +
      sum(dnorm(p[1], 0, 50, TRUE), dexp(p[2:3], 0.2, TRUE))
    expect_lt(abs(unnormalised(fit, p) - truth), 0.04)
  }
  fit <- quiet_fit(count ~ (1 | g), data, poisson, prior, cov = list(g = tree))
  same <- quiet_fit(count ~ (1 | g), data, poisson, prior, cov = list(g = k))
  found <- lapply(list(fit, same), block_information, effort = 0.1)
  errors <- found[[1]]$mi_se + found[[2]]$mi_se
  expect_within_error((found[[1]]$mi - found[[2]]$mi) / errors)
})

other_families <- list(
  student = list(
    formula = y ~ z + (1 | g),
    prior = list(sigma = prior_gamma(2, 0.1), nu = prior_exponential(0.1)),
    density = function(data, eta, p) {
      sum(log(dt((data$y - eta) / p[["sigma"]], p[["nu"]]) / p[["sigma"]])) +
        dgamma(p[["sigma"]], 2, 0.1, log = TRUE) +
        dexp(p[["nu"]] - 1, 0.1, TRUE)
    }
  ),
  Gamma = list(
    formula = y ~ z + (1 | g),
    prior = list(shape = prior_exponential(0.1)),
    density = function(data, eta, p) {
      shape <- p[["shape"]]
      sum(
        dgamma(data$y, shape, shape / exp(eta), log = TRUE),
        dexp(shape, 0.1, TRUE)
      )
    }
  ),
  zero_inflated_negbinomial = list(
    formula = count ~ z + offset(log(w)) + (1 | g),
    prior = list(shape = prior_exponential(0.1), zi = prior_beta(2, 3)),
    density = function(data, eta, p) {
      counts <- dnbinom(data$count, p[["shape"]], mu = data$w * exp(eta))
      sum(log(p[["zi"]] * (data$count == 0) + (1 - p[["zi"]]) * counts)) +
        dexp(p[["shape"]], 0.1, TRUE) +
        dbeta(p[["zi"]], 2, 3, log = TRUE)
    }
  ),
  cumulative = list(
    formula = grade ~ z + (1 | g),
    density = function(data, eta, p) {
      cuts <- c(-Inf, p[1:3], Inf)
      k <- as.integer(data$grade)
      log(6) + sum(log(plogis(cuts[k + 1] - eta) - plogis(cuts[k] - eta)))
    }
  )
)

for (name in names(other_families)) {
  test_that(paste("the density has every constant:", name), {
    data <- small_data()
    family <- other_families[[name]]
    prior <- c(
      family$prior,
      list(
        b_Intercept = prior_normal(1, 40),
        b = prior_normal(1, 40),
        sd = prior_exponential(0.5)
      )
    )
    fit <- quiet_fit(family$formula, data, name, prior)
    draws <- some_draws(fit)
    truth <- apply(draws, 1, function(p) {
      r <- p[startsWith(names(p), "r_")]
      sd <- p[["sd_g__Intercept"]]
      eta <- sum(p[names(p) == "b_Intercept"]) + p[["b_z"]] * data$z + r[data$g]
      family$density(data, eta, p) +
        dexp(sd, 0.5, TRUE) +
        sum(
          dnorm(p[startsWith(names(p), "b_")], 1, 40, TRUE),
          dnorm(r, 0, sd, TRUE)
        )
    })
    expect_lt(max(abs(unnormalised(fit, draws) - truth)), 0.08)

    # Its entropies agree with those of the draws alone.
    blocks <- list(b = "b", last = utils::tail(coda::varnames(fit), 1))
    found <- block_information(fit, blocks, effort = 0.1)
    columns <- grep("^b_", coda::varnames(fit), value = TRUE)
    plain <- vapply(
      list(columns, blocks$last),
      function(j) {
        unlist(block_information(fit[, j, drop = FALSE], list(x = j))[c(
          "h",
          "h_se"
        )])
      },
      c(1, 1)
    )
    expect_within_error((found$h - plain[1, ]) / (found$h_se + plain[2, ]))
  })
}

test_that("default priors integrate to one, and are named in a warning", {
  data <- small_data()
  for (response in c("y", "grade")) {
    formula <- reformulate(c("x", "(x + z | g)"), response)
    family <- if (response == "y") "gaussian" else "cumulative"
    fit <- quiet_fit(formula, data, family, prior_only = TRUE)
    found <- with_seed(1, require_evidence(posterior_target(fit, 1), 0.005))
    rows <- if (response == "y") 40 * log(glmm_model(fit)$unit) else 0
    expect_within_error((found$logml + rows) / found$se)
  }
  expect_refusal(marginal_likelihood(fit), "no likelihood")
  fit <- quiet_fit(y ~ (1 | g), data, prior = list(sd = prior_exponential(1)))
  expect_warning(
    marginal_likelihood(fit),
    "`b_Intercept`, `sigma`",
    class = "hgibbs_default_priors"
  )
})

test_that("units move the entropies by their logarithms, and leave I alone", {
  data <- small_data()
  before <- block_information(quiet_fit(y ~ z + (z | g), data), effort = 0.2)
  data$y <- 1000 * data$y
  data$z <- data$z / 10
  after <- block_information(quiet_fit(y ~ z + (z | g), data), effort = 0.2)
  expect_identical(after$block, c("b", "r_g", "sd_g", "sigma"))
  expect_identical(after$dim, c(2L, 10L, 3L, 1L))
  expect_within_error((after$mi - before$mi) / (after$mi_se + before$mi_se))
  shift <- c(1, 5, 1, 0) * log(10) + c(2, 10, 2, 1) * log(1000)
  expect_within_error((after$h - before$h - shift) / (after$h_se + before$h_se))
})

test_that("both ways to eliminate crossed factors give one integral", {
  data <- small_data()
  for (family in c("gaussian", "poisson")) {
    fit <- quiet_fit(count ~ z + (z | g) + (z | h), data, family, draws = 100)
    model <- glmm_model(fit)
    stored <- regression_draws(fit, Inf, TRUE)
    points <- regression_points(model, stored$columns, stored$effects)
    source <- c(integrand_source(model, points), tries = 1)
    at <- sampler_values(source, points$values[rep(7, 2000), ])
    for (coefficients in c(TRUE, FALSE)) {
      weights <- with_seed(
        1,
        sapply(c(TRUE, FALSE), function(crossed) {
          plan <- elimination(source, 1L, 1:2, coefficients, crossed)
          weigh_effects(source, plan, points$effects, 7, at, own = FALSE)
        })
      )
      error <- sqrt(sum(apply(weights, 2, var)) / 2000 + 1e-16)
      expect_within_error(diff(colMeans(weights)) / error)
    }
  }
})

test_that("threads do not change an integral", {
  fit <- quiet_fit(
    weight ~ Time + (1 | Chick),
    ChickWeight,
    poisson,
    draws = 99
  )
  with_threads <- function(cores) {
    withr::local_options(mc.cores = cores)
    block_information(fit, "b", effort = 0.2)
  }
  expect_identical(with_threads(2), with_threads(1))
})

test_that("a coefficient has its own density and information", {
  data <- small_data()
  data$se <- 10
  prior <- list(b_Intercept = prior_normal(0, 100), b = prior_normal(0, 100))
  fit <- suppressMessages(quiet_fit(y ~ w, data, prior = prior, se = se))
  x <- cbind(1, data$w)
  cov <- solve(crossprod(x) / 100 + diag(1e-4, 2))
  mean <- cov %*% crossprod(x, data$y) / 100
  at <- mean[2] + c(-4, 0, 2)
  truth <- dnorm(at, mean[2], sqrt(cov[2, 2]), log = TRUE)
  expect_lt(max(abs(posterior_density(fit, at, "b_w") - truth)), 0.03)
  found <- block_information(fit, list(slope = "b_w"))
  expect_true_information(found, normal_truth(cov, list(2)))
  expect_identical(block_information(fit)$mi, 0)
})

test_that("an sd's density integrates to one, and needs no stored effects", {
  data <- small_data()
  fit <- quiet_fit(y ~ (1 | g), data, keep_effects = FALSE)
  density <- function(x) posterior_density(fit, x, "sd_g", log = FALSE)
  sd <- exp(seq(-4, 6, 0.2))
  expect_equal(sum(density(sd) * sd) * 0.2, 1, tolerance = 0.02)
  expect_identical(c(density(-1)), 0)
  expect_refusal(block_information(fit), "keep_effects = TRUE")
})

test_that("fits to different rows or responses are not compared", {
  data <- small_data()
  data$z[3] <- NA
  evidence <- function(...) {
    fit <- suppressMessages(quiet_fit(..., draws = 100))
    suppressWarnings(marginal_likelihood(fit), classes = "hgibbs_warning")
  }
  full <- evidence(count ~ (1 | g), data)
  with_z <- evidence(count ~ z + (1 | g), data)
  expect_refusal(compare_evidence(full, with_z), "different rows, 40 and 39")
  other <- evidence(count ~ (1 | g), data[-4, ])
  expect_refusal(compare_evidence(other, with_z), "different rows;")
  expect_refusal(compare_evidence(full, evidence(y ~ 1, data)), "or responses")
  counts <- evidence(count ~ (1 | g), data, poisson)
  expect_refusal(compare_evidence(full, counts), "a probability")
  same <- evidence(count ~ (1 | g), data[40:1, ][-38, ])
  expect_setequal(compare_evidence(same, with_z)$model, c("same", "with_z"))
})
