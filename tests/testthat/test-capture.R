# What a fit copies from the place where it was made.

# The value of `code` in a copy that has been saved, with the size of that copy.
through_copy <- function(code, masked = character()) {
  code <- substitute(code)
  saved <- serialize(capture_objects(list(code), parent.frame(), masked), NULL)
  list(value = eval(code, unserialize(saved)), bytes = length(saved))
}

test_that("only what is reached is copied", {
  used <- 1
  unused <- 2
  column <- 3
  nothing <- NULL
  record <- list(unused = 4)
  code <- expression(used + column + record$unused + length(nothing) + base::pi)
  captured <- capture_objects(as.list(code), environment(), masked = "column")
  expect_setequal(names(captured), c("used", "record", "nothing"))
})

test_that("functions bring what they reach, and leave their frames behind", {
  ballast <- numeric(1e6)
  offset <- 10
  is_even <- function(n) n == 0 || is_odd(n - 1)
  is_odd <- function(n) n != 0 && is_even(n - 1)
  shift <- function(x, by = offset) x + by
  multiplier <- function(offset) function(x) x * offset
  triple <- multiplier(3)
  tools <- list(inner = list(shift = shift), formula = ~offset)
  found <- through_copy(c(
    is_even(6),
    shift(1),
    triple(2),
    tools$inner$shift(2),
    eval(tools$formula[[2]], environment(tools$formula)),
    (function(x = offset) x)()
  ))
  expect_identical(found$value, c(1, 11, 6, 12, 10, 10))
  expect_lt(found$bytes, length(ballast) / 10)
})

test_that("functions made by a package's factories still work", {
  line <- stats::approxfun(0:1, c(0, 4))
  both <- Vectorize(function(x, y) sum(x, y))
  expect_identical(through_copy(c(line(0.5), both(1:2, 3)))$value, c(2, 4, 5))
})

test_that("a variable does not hide the function that has its name", {
  c <- 2
  sd <- 3
  expect_identical(through_copy(c(c, sd * sd(1:3)))$value, base::c(2, 3))
})

test_that("missing arguments and very long expressions are no trouble", {
  caller <- function(absent) through_copy(if (FALSE) absent else diag(2)[, 1])
  expect_identical(caller()$value, c(1, 0))
  terms <- paste0("x", 1:3000)
  long <- Reduce(function(a, b) call("+", a, b), lapply(terms, as.name))
  expect_setequal(names_reached(list(long))$variables, terms)
})

test_that("an S4 generic is called, and keeps its methods", {
  skip_if_not_installed("Matrix")
  mean <- Matrix::mean
  rowSums <- Matrix::rowSums # nolint: object_name_linter.
  listed <- list(centre = Matrix::mean)
  found <- through_copy(c(mean(1:3), rowSums(Matrix::Diagonal(2, 5))))
  expect_equal(found$value, c(2, 5, 5))
  expect_lt(found$bytes, 5000)
  expect_equal(through_copy(listed$centre(1:3))$value, 2)

  fit <- short_fit(weight ~ I(Time - mean(Time)) + (1 | Chick), chicks)
  centred <- transform(chicks, Time = Time - base::mean(Time))
  expect_same_draws(fit, short_fit(weight ~ Time + (1 | Chick), centred))
  expect_equal(predict(fit, chicks[1:2, ]), predict(fit)[1:2, ])
  expect_same_draws(without_convergence(update(fit, . ~ .)), fit)
})
