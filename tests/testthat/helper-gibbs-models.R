# Seven models whose posteriors can be drawn from without a Markov chain. Each
# has the arguments of gibbs(), and:
#   exact   a function that gives one independent draw of all the blocks
#   slips   wrong conditionals that no joint density has beside the others
#   hidden  wrong conditionals that belong to another model

draw_cell <- function(log_density) {
  cumulative <- cumsum(exp(log_density - max(log_density)))
  cumulative <- cumulative / max(cumulative)
  cells <- integer()
  used <- 0
  function() {
    if (used %% 1000 == 0) {
      cells <<- findInterval(runif(1000), cumulative) + 1
    }
    used <<- used + 1
    cells[(used - 1) %% 1000 + 1]
  }
}

correlated_model <- function() {
  list(
    blocks = list(a ~ normal(0.8 * b, 0.6), b ~ normal(0.8 * a, 0.6)),
    init = list(a = 5, b = -5),
    data = list(),
    log_joint = ~ -(a^2 - 1.6 * a * b + b^2) / 0.72,
    exact = function() {
      a <- rnorm(1)
      list(a = a, b = rnorm(1, 0.8 * a, 0.6))
    },
    slips = list(variance_for_sd = b ~ normal(0.8 * a, 0.36)),
    hidden = list(wrong_constant = a ~ normal(0.8 * b + 0.1, 0.6))
  )
}

# mu | s2 is N(0, s2 / 2), and s2 is inverse gamma (3, 4).
normal_model <- function() {
  y <- sleep$extra
  n <- length(y)
  centre <- sum(y) / (n + 2)
  list(
    blocks = list(
      mu ~ normal(sum(y) / (n + 2), sqrt(s2 / (n + 2))),
      s2 ~ inv_gamma(3.5 + n / 2, 4 + mu^2 + sum((y - mu)^2) / 2)
    ),
    init = list(mu = 0, s2 = 1),
    data = list(),
    log_joint = ~ sum(dnorm(y, mu, sqrt(s2), log = TRUE)) +
      dnorm(mu, 0, sqrt(s2 / 2), log = TRUE) -
      4 * log(s2) -
      4 / s2,
    exact = function() {
      s2 <- 1 / rgamma(1, 3 + n / 2, 4 + (sum(y^2) - sum(y) * centre) / 2)
      list(mu = rnorm(1, centre, sqrt(s2 / (n + 2))), s2 = s2)
    },
    slips = list(
      variance_for_sd = mu ~ normal(sum(y) / (n + 2), s2 / (n + 2)),
      rate_for_scale = s2 ~ inv_gamma(
        3.5 + n / 2,
        1 / (4 + mu^2 + sum((y - mu)^2) / 2)
      ),
      missing_prior = s2 ~ inv_gamma(3.5 + n / 2, 4 + sum((y - mu)^2) / 2)
    ),
    hidden = list(
      n_for_half = s2 ~ inv_gamma(3.5 + n, 4 + mu^2 + sum((y - mu)^2) / 2),
      missing_prior = s2 ~ inv_gamma(3.5 + n / 2, mu^2 + sum((y - mu)^2) / 2)
    )
  )
}

# The exact draws take beta from its marginal, on a fine grid.
pumps_model <- function() {
  y <- c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22)
  t <- c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
  grid <- seq(0.001, 12, by = 0.001)
  cell <- draw_cell(
    17.01 * log(grid) - grid - drop(log(outer(grid, t, "+")) %*% (y + 1.8))
  )
  list(
    blocks = list(
      lambda ~ gamma(shape = y + 1.8, rate = t + beta),
      beta ~ gamma(shape = 0.01 + 18, rate = 1 + sum(lambda))
    ),
    init = list(lambda = rep(1, 10), beta = 1),
    data = list(y = y, t = t),
    log_joint = ~ sum(dpois(y, lambda * t, log = TRUE)) +
      sum(dgamma(lambda, 1.8, beta, log = TRUE)) +
      dgamma(beta, 0.01, 1, log = TRUE),
    exact = function() {
      beta <- grid[cell()]
      list(lambda = rgamma(10, y + 1.8, t + beta), beta = beta)
    },
    slips = list(scale_for_rate = lambda ~ gamma(y + 1.8, 1 / (t + beta))),
    hidden = list(
      missing_prior = beta ~ gamma(18.01, sum(lambda)),
      missing_vague_prior = beta ~ gamma(18, 1 + sum(lambda))
    )
  )
}

# p is beta (m k, (1 - m) k), m is uniform, and k is gamma (2, 0.2).
beta_binomial_model <- function() {
  y <- c(0, 1, 2, 4, 6, 9)
  n <- c(20, 19, 25, 20, 22, 24)
  grid <- expand.grid(m = seq(0.001, 0.999, 0.002), k = seq(0.05, 80, 0.1))
  a <- grid$m * grid$k
  b <- grid$k - a
  each <- mapply(function(y, n) lbeta(a + y, b + n - y), y, n) - lbeta(a, b)
  cell <- draw_cell(rowSums(each) + dgamma(grid$k, 2, 0.2, log = TRUE))
  groups <- function(p, m, k) sum(dbeta(p, m * k, (1 - m) * k, log = TRUE))
  list(
    blocks = list(
      p ~ beta(m * k + y, (1 - m) * k + n - y),
      m ~ slice(groups(p, m, k), lower = 0, upper = 1),
      k ~ slice(groups(p, m, k) + log(k) - 0.2 * k, lower = 0)
    ),
    init = list(p = rep(0.5, 6), m = 0.5, k = 1),
    data = list(),
    log_joint = ~ sum(dbinom(y, n, p, log = TRUE)) +
      groups(p, m, k) +
      dgamma(k, 2, 0.2, log = TRUE),
    exact = function() {
      i <- cell()
      list(p = rbeta(6, a[i] + y, b[i] + n - y), m = grid$m[i], k = grid$k[i])
    },
    slips = list(missing_prior = p ~ beta(1 + y, (1 - m) * k + n - y)),
    hidden = list(
      missing_prior = k ~ slice(groups(p, m, k), lower = 0, upper = 100),
      scale_for_rate = k ~ slice(groups(p, m, k) + log(k) - k / 0.2, lower = 0)
    )
  )
}

# Two components with sd 0.8, means from N(-1, 1) and N(1, 1), and uniform
# weights. The exact draws enumerate the labels.
mixture_model <- function() {
  y <- c(-2.1, -1.4, -0.9, -0.2, 0.3, 1.1, 1.6, 2.4)
  m0 <- c(-1, 1)
  labels <- unname(as.matrix(expand.grid(rep(list(1:2), 8))))
  precision <- function(z) 1 + tabulate(z, 2) / 0.64
  pull <- function(z) m0 + sapply(1:2, function(k) sum(y[z == k])) / 0.64
  cell <- draw_cell(apply(labels, 1, function(z) {
    sum(lfactorial(tabulate(z, 2)), (pull(z)^2 / precision(z)) / 2) -
      sum(log(precision(z))) / 2
  }))
  log_weights <- function(w, mu, sd) {
    sapply(1:2, function(k) log(w[k]) + dnorm(y, mu[k], sd, log = TRUE))
  }
  list(
    blocks = list(
      z ~ categorical(log_prob = log_weights(w, mu, 0.8)),
      w ~ dirichlet(1 + tabulate(z, 2)),
      mu ~ normal(pull(z) / precision(z), 1 / sqrt(precision(z)))
    ),
    init = list(z = rep(1, 8), w = c(0.5, 0.5), mu = c(0, 0)),
    data = list(),
    log_joint = ~ sum(log(w[z]), dnorm(y, mu[z], 0.8, log = TRUE)) +
      sum(dnorm(mu, m0, log = TRUE)),
    exact = function() {
      z <- labels[cell(), ]
      list(
        z = z,
        w = proportions(rgamma(2, 1 + tabulate(z, 2))),
        mu = rnorm(2, pull(z) / precision(z), 1 / sqrt(precision(z)))
      )
    },
    slips = list(
      variance_for_sd = z ~ categorical(log_prob = log_weights(w, mu, 0.64)),
      missing_weights = z ~ categorical(
        log_prob = log_weights(w^0, mu, 0.8)
      )
    ),
    hidden = list(missing_prior = w ~ dirichlet(0.5 + tabulate(z, 2)))
  )
}

# Counts whose rate changes after the kth; both rates are gamma (2, 0.5).
change_point_model <- function() {
  y <- c(4, 5, 4, 1, 3, 4, 2, 3, 1, 2, 0, 1, 2, 0, 1)
  n <- length(y)
  before <- cumsum(y)[-n]
  shapes <- cbind(2 + before, 2 + sum(y) - before)
  rates <- 0.5 + cbind(1:(n - 1), (n - 1):1)
  cell <- draw_cell(rowSums(lgamma(shapes) - shapes * log(rates)))
  list(
    blocks = list(
      rate ~ gamma(2 + c(before[k], sum(y) - before[k]), 0.5 + c(k, n - k)),
      k ~ categorical(
        log_prob = before *
          log(rate[1] / rate[2]) -
          seq_len(n - 1) * (rate[1] - rate[2])
      )
    ),
    init = list(rate = c(1, 1), k = 1),
    data = list(),
    log_joint = ~ sum(dpois(y, rate[1 + (1:n > k)], log = TRUE)) +
      sum(dgamma(rate, 2, 0.5, log = TRUE)),
    exact = function() {
      k <- cell()
      list(rate = rgamma(2, shapes[k, ], rates[k, ]), k = k)
    },
    slips = list(
      missing_term = k ~ categorical(log_prob = before * log(rate[1] / rate[2]))
    ),
    hidden = list(
      scale_for_rate = rate ~ gamma(
        2 + c(before[k], sum(y) - before[k]),
        2 + c(k, n - k)
      )
    )
  )
}

# mu | s is N(0, s), and s is inverse Wishart (5, I).
covariance_model <- function() {
  y <- unname(scale(as.matrix(trees))[1:12, ])
  n <- nrow(y)
  centre <- colSums(y) / (n + 1)
  scatter <- function(mu) crossprod(sweep(y, 2, mu)) + tcrossprod(mu)
  inverse_scale <- solve(diag(3) + scatter(centre))
  list(
    blocks = list(
      mu ~ multi_normal(centre, s / (n + 1)),
      s ~ inv_wishart(6 + n, diag(3) + scatter(mu))
    ),
    init = list(mu = numeric(3), s = diag(3)),
    data = list(),
    log_joint = ~ -(n + 10) /
      2 *
      log(det(s)) -
      sum(solve(s) * (diag(3) + scatter(mu))) / 2,
    exact = function() {
      s <- solve(rWishart(1, 5 + n, inverse_scale)[, , 1])
      list(mu = centre + drop(rnorm(3) %*% chol(s / (n + 1))), s = s)
    },
    slips = list(
      precision_for_cov = mu ~ multi_normal(centre, precision = s / (n + 1))
    ),
    hidden = list(
      half_for_n = s ~ inv_wishart(6 + n / 2, diag(3) + scatter(mu)),
      missing_prior = s ~ inv_wishart(6 + n, scatter(mu))
    )
  )
}

exact_models <- list(
  correlated = correlated_model,
  normal = normal_model,
  pumps = pumps_model,
  beta_binomial = beta_binomial_model,
  mixture = mixture_model,
  change_point = change_point_model,
  covariance = covariance_model
)

fit_model <- function(model, ..., init = model$init, seed = 1) {
  suppressWarnings(
    gibbs(model$blocks, init, model$data, ..., seed = seed),
    classes = "hgibbs_convergence"
  )
}

# The model, with one block's formula replaced.
with_block <- function(model, formula) {
  same <- vapply(model$blocks, function(x) identical(x[[2]], formula[[2]]), NA)
  model$blocks[same] <- list(formula)
  model
}
