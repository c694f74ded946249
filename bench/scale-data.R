# Simulated data for bench/scale.R. A case is a list of `data`, `formula`,
# `family` and `truth`, the parameters by their column names.

# A code for each row. Every level occurs, and their sizes are log-normal.
skewed <- function(rows, levels) {
  rest <- sample.int(levels, rows - levels, TRUE, stats::rlnorm(levels))
  sample(c(seq_len(levels), rest))
}

# `groups` is a named list of codes, and `sds` has an sd for each. The first
# `slopes` predictors vary over the first group too, with an sd of 0.3.
simulate_case <- function(groups, sds, family, coefficients = 10, slopes = 0) {
  rows <- length(groups[[1]])
  x <- paste0("x", seq_len(coefficients - 1))
  b <- seq(-1, 1, length.out = length(x)) / sqrt(length(x))
  data <- list2DF(c(
    groups,
    sapply(x, \(j) stats::rnorm(rows), simplify = FALSE)
  ))
  vary <- function(codes, sd) stats::rnorm(max(codes), 0, sd)[codes]
  eta <- 0.5
  for (j in seq_along(x)) {
    slope <- b[j] + if (j <= slopes) vary(groups[[1]], 0.3) else 0
    eta <- eta + slope * data[[x[j]]]
  }
  for (f in seq_along(groups)) {
    eta <- eta + vary(groups[[f]], sds[f])
  }
  data$y <- switch(
    family,
    gaussian = stats::rnorm(rows, eta),
    binomial = stats::rbinom(rows, 1, stats::plogis(eta))
  )
  varying <- rep("1", length(groups))
  varying[1] <- paste(c("1", x[seq_len(slopes)]), collapse = " + ")
  bars <- paste0("(", varying, " | ", names(groups), ")")
  list(
    data = data,
    formula = stats::reformulate(c(x, bars), "y", env = globalenv()),
    family = family,
    truth = c(
      stats::setNames(c(0.5, b), paste0("b_", c("Intercept", x))),
      stats::setNames(sds, paste0("sd_", names(groups), "__Intercept")),
      if (family == "gaussian") c(sigma = 1)
    )
  )
}

ratings <- function(rows, family, ...) {
  groups <- list(
    user = skewed(rows, rows / 50),
    item = skewed(rows, rows / 500)
  )
  simulate_case(groups, c(0.7, 0.5), family, ...)
}

shapes <- list(
  wide = function(rows, family) ratings(rows, family, coefficients = 300),
  pairs = function(rows, family) {
    simulate_case(list(pair = rep(seq_len(rows / 2), 2)), 1, family, 2)
  },
  terms = function(rows, family) {
    levels <- round(exp(seq(log(10), log(rows / 50), length.out = 15)))
    groups <- lapply(levels, skewed, rows = rows)
    simulate_case(stats::setNames(groups, letters[1:15]), rep(0.3, 15), family)
  },
  covariance = function(rows, family) {
    simulate_case(list(g = skewed(rows, rows / 100)), 0.7, family, slopes = 9)
  },
  nested = function(rows, family) {
    groups <- Reduce(
      function(codes, i) skewed(max(codes), ceiling(max(codes) / 5))[codes],
      1:4,
      skewed(rows, rows / 10),
      accumulate = TRUE
    )
    simulate_case(stats::setNames(groups, letters[1:5]), rep(0.4, 5), family)
  }
)
