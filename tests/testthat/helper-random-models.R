# Random formulas over awkward data frames, for the property tests.

pick <- function(x) x[[sample(length(x), 1)]]

awkward_labels <- c(
  "A B",
  "A_B",
  "A,B]",
  "[1]",
  "\u00e9t\u00e9",
  "\u6771",
  "%s",
  "a:b",
  "1e5",
  "NA.",
  "x`y",
  "TRUE"
)

random_frame <- function(rows = pick(c(37, 64, 90))) {
  labels <- function(count) {
    sample(awkward_labels, count)[sample(c(
      1:count,
      sample(count, rows - count, TRUE)
    ))]
  }
  data <- data.frame(
    x = stats::rnorm(rows) * pick(c(1e-5, 1, 1e6)),
    t = sample(2000:2020, rows, TRUE),
    f = factor(labels(3)),
    flag = rep_len(c(TRUE, FALSE, FALSE), rows),
    g = factor(labels(7)),
    h = factor(labels(4)),
    o = stats::runif(rows, -0.3, 0.3),
    row.names = paste("row", sample(rows))
  )
  data$signal <- stats::rnorm(7, 0, 0.6)[data$g] +
    0.4 * data$x / stats::sd(data$x) +
    stats::rnorm(rows)
  data
}

random_response <- function(family, signal) {
  counts <- stats::rpois(length(signal), exp(0.7 + signal / 2))
  switch(
    family,
    gaussian = ,
    student = 1e3 + signal,
    binomial = as.double(signal > stats::median(signal)),
    Gamma = exp(signal / 2),
    cumulative = as.double(cut(rank(signal), 3)),
    counts
  )
}

# A list of `data`, `family`, and the text of the `fixed` and group `terms`.
random_model <- function(seed) {
  withr::with_seed(seed, {
    data <- random_frame()
    family <- names(families())[seed %% length(families()) + 1]
    data$y <- random_response(family, data$signal)
    list(
      data = data,
      family = family,
      fixed = sample(c("x", "f", "flag", "poly(t, 2)", "x:flag"), sample(3, 1)),
      terms = pick(list(
        "(1 | g)",
        "(x | g)",
        c("(1 | g)", "(1 | h)"),
        c("(1 | h)", "(1 | h:g)"),
        c("(flag || g)", "(1 | h)"),
        c("(1 | g)", "(0 + x | g)"),
        c("(scale(t) | h)", "(1 | g)")
      ))
    )
  })
}

fit_random <- function(model, ..., fit = short_fit) {
  formula <- stats::reformulate(
    c(model$fixed, model$terms),
    model$response %||% "y"
  )
  suppressMessages(fit(formula, model$data, model$family, ...))
}
