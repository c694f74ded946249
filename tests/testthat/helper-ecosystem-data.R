# Data for the tests of other packages' tables and means: twelve groups, with
# counts over an exposure `e`, and successes in `n` trials that follow `b`.
survey_rows <- withr::with_seed(1, {
  rows <- expand.grid(a = gl(2, 1), b = gl(3, 1), g = gl(12, 1), copy = 1:3)
  size <- nrow(rows)
  rows$x <- rnorm(size)
  eta <- with(rows, (a == 2) - 0.8 * (b != 1) + 0.3 * x + rnorm(12, 0, 0.5)[g])
  rows$e <- exp(rnorm(size, 1, 1))
  rows$n <- c(40, 5, 5)[rows$b]
  rows$y <- 10 + eta + rnorm(size)
  rows$count <- rpois(size, rows$e * exp(eta))
  rows$k <- rbinom(size, rows$n, plogis(eta))
  rows$grade <- ordered(findInterval(eta + rlogis(size), c(-2, -0.5, 0.5, 2)))
  rows
})

survey_fit <- function(formula, ..., data = survey_rows, draws = 100) {
  short_fit(formula, data, ..., draws = draws, warmup = 100)
}
