# Random responses from R's own generators. Each is, or makes, a function of eta,
# the named columns of one draw, and the weights or trials.

random_responses <- list(
  gaussian = function(eta, own, weights) {
    stats::rnorm(length(eta), eta, own[["sigma"]] / sqrt(weights))
  },
  binomial = function(link) {
    inverse <- stats::make.link(link)$linkinv
    function(eta, own, trials) stats::rbinom(length(eta), trials, inverse(eta))
  },
  cumulative = function(noise) {
    function(eta, own, weights) {
      1 +
        findInterval(
          eta + noise(length(eta)),
          own[startsWith(names(own), "b_I")]
        )
    }
  },
  poisson = function(eta, own, weights) stats::rpois(length(eta), exp(eta)),
  negbinomial = function(eta, own, weights) {
    stats::rnbinom(length(eta), own[["shape"]], mu = exp(eta))
  },
  inflated = function(count) {
    function(eta, own, weights) {
      count(eta, own, weights) * (stats::runif(length(eta)) > own[["zi"]])
    }
  },
  gamma = function(eta, own, weights) {
    shape <- own[["shape"]] * weights
    stats::rgamma(length(eta), shape, shape / exp(eta))
  },
  student = function(eta, own, weights) {
    sigma <- c(own[names(own) == "sigma"], 1)[1]
    eta + sigma / sqrt(weights) * stats::rt(length(eta), own[["nu"]])
  }
)
