# Posteriors whose entropies are known. Each case has `fit(seed, ...)`, and
# `truth`: a matrix with a row for each block, and a column for each quantity.
# Some also have `logml`.

true_table <- function(h, h_rest, joint) {
  cbind(
    mi = h + h_rest - joint,
    h = h,
    h_given_rest = joint - h_rest,
    h_rest = h_rest,
    h_rest_given = joint - h
  )
}

normal_entropy <- function(cov) {
  c(determinant(2 * pi * exp(1) * as.matrix(cov))$modulus) / 2
}

normal_truth <- function(cov, blocks) {
  entropy <- function(j) normal_entropy(cov[j, j])
  true_table(
    sapply(blocks, entropy),
    sapply(blocks, function(j) entropy(-j)),
    normal_entropy(cov)
  )
}

information_case <- function(blocks, init, truth, log_joint, logml = NULL) {
  fit <- function(seed = 1, joint = TRUE, ...) {
    suppressWarnings(
      gibbs(blocks, init, log_joint = if (joint) log_joint, seed = seed, ...),
      classes = "hgibbs_convergence"
    )
  }
  list(fit = fit, truth = truth, logml = logml)
}

# A normal with zero mean, in blocks `x1`, `x2`, ...; or its exponential.
normal_case <- function(cov, sizes, exponentiated = FALSE) {
  places <- split(seq_len(sum(sizes)), rep(seq_along(sizes), sizes))
  names(places) <- paste0("x", seq_along(sizes))
  precision <- solve(cov)
  joined <- function(names) {
    x <- as.call(lapply(c("c", names), as.name))
    if (exponentiated) call("log", x) else x
  }
  conditional <- function(name) {
    j <- places[[name]]
    own <- precision[j, j, drop = FALSE]
    slopes <- -solve(own, precision[j, -j, drop = FALSE])
    root <- chol(own)
    others <- joined(setdiff(names(places), name))
    x <- as.name(name)
    if (exponentiated) {
      eval(bquote(
        .(x) ~ custom(
          exp(drop(slopes %*% .(others)) + backsolve(root, rnorm(length(j)))),
          dnorm(drop(root %*% (log(.(x)) - slopes %*% .(others))), log = TRUE) +
            log(diag(root) / .(x))
        )
      ))
    } else if (length(j) == 1) {
      eval(bquote(.(x) ~ normal(sum(c(slopes) * .(others)), 1 / root[1])))
    } else {
      eval(bquote(.(x) ~ multi_normal(slopes %*% .(others), precision = own)))
    }
  }
  all <- joined(names(places))
  information_case(
    lapply(names(places), conditional),
    lapply(places, function(j) rep(1, length(j))),
    normal_truth(cov, places), # the logarithms have mean zero
    eval(bquote(
      ~ -sum(.(all) * (precision %*% .(all))) / 2 - exponentiated * sum(.(all))
    )),
    normal_entropy(cov) - nrow(cov) / 2
  )
}

bivariate_case <- function(rho) {
  sd <- sqrt(1 - rho^2)
  information_case(
    list(a ~ normal(rho * b, sd), b ~ normal(rho * a, sd)),
    list(a = 0, b = 0),
    normal_truth(matrix(c(1, rho, rho, 1), 2), 1:2),
    ~ dnorm(a, log = TRUE) + dnorm(b, rho * a, sd, log = TRUE),
    0
  )
}

# Equal blocks whose kth elements are correlated, seen through rotations.
rotated_case <- function(size, count, rho, exponentiated = FALSE) {
  turn <- matrix(0, size * count, size * count)
  for (k in seq_len(count)) {
    j <- (k - 1) * size + seq_len(size)
    turn[j, j] <- qr.Q(qr(matrix(sin(k * seq_len(size^2)^2), size)))
  }
  cov <- turn %*% kronecker(diag(1 - rho, count) + rho, diag(size)) %*% t(turn)
  normal_case((cov + t(cov)) / 2, rep(size, count), exponentiated)
}

inv_gamma_entropy <- function(shape, scale) {
  shape + log(scale) + lgamma(shape) - (1 + shape) * digamma(shape)
}

student_entropy <- function(df, scale) {
  log(scale * sqrt(df) * beta(df / 2, 0.5)) +
    (df + 1) / 2 * (digamma((df + 1) / 2) - digamma(df / 2))
}

# s2 is inverse gamma (2, 3), and mu is N(0, s2), before four observations.
normal_inv_gamma_case <- function() {
  y <- c(0.3, -1.1, 2.4, 1.6)
  shape <- 2 + 4 / 2
  scale <- 3 + (sum(y^2) - sum(y)^2 / 5) / 2
  h <- c(
    student_entropy(2 * shape, sqrt(scale / shape / 5)),
    inv_gamma_entropy(shape, scale)
  )
  joint <- h[2] + normal_entropy(1 / 5) + (log(scale) - digamma(shape)) / 2
  case <- information_case(
    list(
      mu ~ normal(sum(y) / 5, sqrt(s2 / 5)),
      s2 ~ inv_gamma(4.5, 3 + (mu^2 + sum((y - mu)^2)) / 2)
    ),
    list(mu = 0, s2 = 1),
    true_table(h, rev(h), joint),
    ~ sum(dnorm(y, mu, sqrt(s2), log = TRUE)) +
      dnorm(mu, 0, sqrt(s2), log = TRUE) +
      dgamma(1 / s2, 2, 3, log = TRUE) -
      2 * log(s2),
    lgamma(shape) + 2 * log(3) - shape * log(scale) - log(5 * (2 * pi)^4) / 2
  )
  c(case, list(centre = sum(y) / 5, shape = shape, scale = scale))
}

# The truth for an array of masses, with a dimension for each block, on a grid
# whose cells have the log volumes `steps`.
grid_truth <- function(mass, steps = 0) {
  mass <- mass / sum(mass)
  axes <- seq_along(dim(mass))
  steps <- rep_len(steps, length(axes))
  entropy <- function(j) {
    p <- if (all(axes %in% j)) {
      mass
    } else {
      rowSums(aperm(mass, c(j, axes[-j])), dims = length(j))
    }
    sum(steps[j]) - sum(p[p > 0] * log(p[p > 0]))
  }
  rest <- sapply(axes, function(j) entropy(axes[-j]))
  true_table(sapply(axes, entropy), rest, entropy(axes))
}

discrete_case <- function() {
  grid <- expand.grid(a = 0:1, b = 1:3, n = 0:4)
  energy <- function(a, b, n) 1.2 * a * b + 0.8 * n * (b - 2) - 0.7 * a * n
  mass <- exp(energy(grid$a, grid$b, grid$n)) * choose(4, grid$n)
  information_case(
    list(
      a ~ bernoulli(plogis(1.2 * b - 0.7 * n)),
      b ~ categorical(log_prob = energy(a, 1:3, n)),
      n ~ binomial(4, plogis(0.8 * (b - 2) - 0.7 * a))
    ),
    list(a = 0, b = 1, n = 0),
    grid_truth(array(mass, c(2, 3, 5))),
    ~ energy(a, b, n) + dbinom(n, 4, 0.5, log = TRUE),
    log(sum(mass) / 16)
  )
}

independent_case <- function() {
  h <- c(normal_entropy(4), inv_gamma_entropy(3, 2), log(2))
  information_case(
    list(a ~ normal(1, 2), b ~ inv_gamma(3, 2), z ~ bernoulli(0.5)),
    list(a = 0, b = 1, z = 0),
    true_table(h, sum(h) - h, sum(h)),
    ~ dnorm(a, 1, 2, log = TRUE) - 4 * log(b) - 2 / b,
    log(2 * gamma(3) / 2^3)
  )
}

# Each is gamma given the other. The quadrature is over their logarithms.
skewed_case <- function() {
  step <- 0.05
  x <- exp(seq(-14, 5, step))
  mass <- outer(x, x, function(a, b) (a * b)^1.5 * exp(-0.3 * (a + b) - a * b))
  mean_log <- sum(log(x) * rowSums(mass)) / sum(mass)
  information_case(
    list(a ~ gamma(1.5, 0.3 + b), b ~ gamma(1.5, 0.3 + a)),
    list(a = 1, b = 1),
    grid_truth(mass, log(step) + mean_log),
    ~ 0.5 * log(a * b) - 0.3 * (a + b) - a * b,
    log(sum(mass) * step^2)
  )
}

# Gelman and Meng's (1991) two modes with normal conditionals.
bimodal_case <- function() {
  step <- 0.04
  x <- seq(-5, 11, step)
  energy <- function(a, b) -(a^2 * b^2 + a^2 + b^2) / 2 + 3 * (a + b)
  mass <- exp(outer(x, x, energy))
  information_case(
    list(
      a ~ normal(3 / (1 + b^2), 1 / sqrt(1 + b^2)),
      b ~ normal(3 / (1 + a^2), 1 / sqrt(1 + a^2))
    ),
    list(a = 1, b = 1),
    grid_truth(mass, log(step)),
    ~ energy(a, b),
    log(sum(mass) * step^2)
  )
}

# Five means with unit errors; mu is N(0, 9), and tau is gamma (4, 2). Given
# tau all is normal, and theta matters only through its mean and its spread.
# With `deviations`, the truth is for theta - mu, as a regression reports it.
one_way_case <- function(deviations = FALSE) {
  y <- c(-2.6, -0.4, 0.7, 1.9, 3.8)
  tau <- exp(seq(log(0.03), log(15), length.out = 150))
  cell <- tau * log(tau[2] / tau[1])
  log_prior <- dgamma(tau, 4, 2, log = TRUE)
  scatter <- sum((y - mean(y))^2)
  mass <- cell *
    exp(
      log_prior -
        2 * log(2 * pi * (1 + tau^2)) -
        scatter / 2 / (1 + tau^2) +
        dnorm(sqrt(5) * mean(y), 0, sqrt(46 + tau^2), log = TRUE)
    )
  p <- mass / sum(mass)
  information_case(
    list(
      theta ~ normal((y * tau^2 + mu) / (1 + tau^2), tau / sqrt(1 + tau^2)),
      mu ~ normal(sum(theta) / (5 + tau^2 / 9), tau / sqrt(5 + tau^2 / 9)),
      tau ~ slice(
        sum(dnorm(theta, mu, tau, log = TRUE)) + 3 * log(tau) - 2 * tau,
        lower = 0
      )
    ),
    list(theta = y, mu = 0, tau = 1),
    one_way_truth(y, tau, p, -sum(p * log(p / cell)), deviations),
    ~ sum(dnorm(y, theta, log = TRUE), dnorm(theta, mu, tau, log = TRUE)) +
      dnorm(mu, 0, 3, log = TRUE) +
      dgamma(tau, 4, 2, log = TRUE),
    log(sum(mass))
  )
}

# Given tau, theta has a normal mean (`along`), and a spherical normal across
# it, whose centre lies on one line. So the entropies of the mixtures over tau
# are integrals in at most four dimensions, which a Halton sequence serves.
one_way_truth <- function(y, tau, p, h_tau, deviations) {
  shrink <- tau^2 / (1 + tau^2)
  pull <- 1 - shrink - deviations
  reach <- sqrt(sum((y - mean(y))^2))
  mu_var <- 1 / (1 / 9 + 5 / (1 + tau^2))
  mu_mean <- mu_var * 5 * mean(y) / (1 + tau^2)
  along_mean <- function(mu, k) {
    sqrt(5) * (shrink[k] * mean(y) + pull[k] * mu)
  }
  along_var <- shrink + 5 * pull^2 * mu_var
  u <- sapply(c(2, 3, 5, 7, 11), function(base) {
    digits <- outer(1:20000, base^(0:15), `%/%`) %% base
    drop(digits %*% base^-(1:16))
  })
  k <- findInterval(u[, 1], cumsum(p)) + 1
  mu <- qnorm(u[, 2], mu_mean[k], sqrt(mu_var[k]))
  along <- qnorm(u[, 3], along_mean(mu, k), sqrt(shrink[k]))
  line <- qnorm(u[, 4], reach * shrink[k], sqrt(shrink[k]))
  off <- shrink[k] * qchisq(u[, 5], 3)
  density <- list(mu = 0, theta = 0, both = 0)
  for (j in seq_along(tau)) {
    across <- p[j] *
      exp(-((line - reach * shrink[j])^2 + off) / 2 / shrink[j]) /
      (2 * pi * shrink[j])^2
    of_mu <- dnorm(mu, mu_mean[j], sqrt(mu_var[j]))
    density <- Map(
      `+`,
      density,
      list(
        p[j] * of_mu,
        across * dnorm(along, along_mean(mu_mean[j], j), sqrt(along_var[j])),
        across * of_mu * dnorm(along, along_mean(mu, j), sqrt(shrink[j]))
      )
    )
  }
  h <- sapply(density, function(x) -mean(log(x)))
  given_tau <- function(var) sum(p * log(2 * pi * exp(1) * var)) / 2
  true_table(
    c(h[["theta"]], h[["mu"]], h_tau),
    c(
      h_tau + given_tau(mu_var),
      h_tau + 4 * given_tau(shrink) + given_tau(along_var),
      h[["both"]]
    ),
    h_tau + given_tau(mu_var) + 5 * given_tau(shrink)
  )
}

information_cases <- list(
  normal = function() {
    cov <- 0.6^abs(outer(1:5, 1:5, "-")) * tcrossprod(c(1, 2, 0.5, 3, 1))
    normal_case(cov, c(1, 2, 1, 1))
  },
  normal_inv_gamma = normal_inv_gamma_case,
  discrete = discrete_case,
  independent = independent_case,
  skewed = skewed_case,
  bimodal = bimodal_case,
  one_way = one_way_case,
  correlated = function() bivariate_case(0.99),
  large = function() rotated_case(50, 2, 0.9),
  exponentiated = function() rotated_case(50, 2, 0.9, exponentiated = TRUE),
  three_large = function() rotated_case(50, 3, 0.85)
)

# How many standard errors each estimate lies from the truth. `slack` is for the
# truth's own error.
information_scores <- function(found, truth, slack = 0.003) {
  found <- as.data.frame(found)
  errors <- as.matrix(found[paste0(colnames(truth), "_se")])
  (as.matrix(found[colnames(truth)]) - truth) / sqrt(errors^2 + slack^2)
}

# The same model as a regression, whose blocks come in another order.
meta_analysis_case <- function() {
  case <- one_way_case(deviations = TRUE)
  data <- data.frame(y = c(-2.6, -0.4, 0.7, 1.9, 3.8), g = letters[1:5], se = 1)
  prior <- list(b_Intercept = prior_normal(0, 3), sd = prior_gamma(4, 2))
  list(
    fit = function(seed = 1, ...) {
      gibbs_glmm(y ~ (1 | g), data, prior = prior, se = se, seed = seed, ...)
    },
    truth = case$truth[c(2, 1, 3), ],
    logml = case$logml
  )
}

# Two binomial groups, by quadrature over b, both effects, and log(sd).
binomial_case <- function() {
  data <- data.frame(y = c(1, 9), n = c(12, 14), g = c("a", "b"))
  prior <- list(b_Intercept = prior_normal(0, 1.5), sd = prior_gamma(8, 8))
  b <- seq(-5, 5, 0.4)
  r <- seq(-7, 7, 0.35)
  sd <- exp(seq(-1.6, 1.4, 0.2))
  grid <- expand.grid(b = b, r = r, sd = sd)
  group <- function(j) {
    dbinom(data$y[j], data$n[j], plogis(grid$b + grid$r)) *
      dnorm(grid$r, 0, grid$sd)
  }
  shape <- c(length(b), length(r), length(sd))
  first <- group(1) * dnorm(grid$b, 0, 1.5) * dgamma(grid$sd, 8, 8) * grid$sd
  spread <- function(x, k) array(x, shape)[, k, ]
  mass <- spread(first, rep(seq_along(r), length(r))) *
    spread(group(2), rep(seq_along(r), each = length(r)))
  mean_log <- sum(log(sd) * colSums(mass, dims = 2)) / sum(mass)
  steps <- log(c(0.4, 0.35^2, 0.2))
  list(
    fit = function(seed = 1, ...) {
      gibbs_glmm(
        cbind(y, n - y) ~ (1 | g),
        data,
        binomial,
        prior,
        seed = seed,
        ...
      )
    },
    truth = grid_truth(mass, steps + c(0, 0, mean_log)),
    logml = log(sum(mass)) + sum(steps)
  )
}

information_cases$meta_analysis <- meta_analysis_case
information_cases$binomial <- binomial_case

expect_true_information <- function(found, truth, widest = 0.15) {
  expect_false(anyNA(found))
  expect_within_error(information_scores(found, truth), 4.5)
  expect_lt(max(found$mi_upper - found$mi_lower), widest)
  expect_equal(found$mi, found$h - found$h_given_rest, tolerance = 1e-8)
  expect_equal(found$mi, found$h_rest - found$h_rest_given, tolerance = 1e-8)
}

expect_evidence <- function(found, truth, slack = 0.001) {
  expect_lt(found$se, 0.02)
  expect_within_error((found$logml - truth) / sqrt(found$se^2 + slack^2), 4.5)
}
