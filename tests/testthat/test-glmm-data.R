model <- weight ~ Time + (1 | Chick)
clean <- short_fit(model, chicks)

changed <- function(column, value, rows = TRUE) {
  chicks[[column]][rows] <- value
  chicks
}

test_that("a column's storage class changes nothing", {
  same <- function(...) {
    expect_same_draws(
      short_fit(model, replace(chicks, ...names(), list(...))),
      clean
    )
  }
  labelled <- function(x) {
    structure(x, labels = c(none = 0), class = c("haven_labelled", "double"))
  }
  same(weight = as.integer(chicks$weight), Chick = as.character(chicks$Chick))
  same(
    weight = scale(chicks$weight, FALSE, FALSE),
    Chick = as.integer(chicks$Chick)
  )
  same(Time = as.Date(chicks$Time, origin = "1970-01-01"))
  same(weight = as.difftime(chicks$weight, units = "secs"))
  same(Time = labelled(chicks$Time), Chick = labelled(as.double(chicks$Chick)))
  same(Chick = factor(chicks$Chick, c("unused", levels(chicks$Chick))))
  same(Chick = 1e15 + as.integer(chicks$Chick))
  expect_same_draws(short_fit(model, as.list(chicks)), clean)
  expect_same_draws(
    short_fit(scale(weight) ~ Time, chicks),
    short_fit(c(scale(weight)) ~ Time, chicks)
  )
  skip_if_not_installed("tibble")
  expect_same_draws(short_fit(model, tibble::as_tibble(chicks)), clean)
  skip_if_not_installed("data.table")
  expect_same_draws(short_fit(model, data.table::as.data.table(chicks)), clean)
})

test_that("awkward levels stay distinct, and keep their labels", {
  labels <- c("A B", "A_B", "A,B]", "A.B", "\u732b", "stop('!')")
  data <- data.frame(y = sin(1:30), g = factor(labels, labels))
  fit <- short_fit(y ~ (1 | g), data)
  expect_equal(rownames(ranef(fit)$g), labels)
  effects <- coda::varnames(coda::as.mcmc.list(fit, effects = TRUE))[-(1:3)]
  expect_length(unique(effects), 6)
  expect_match(effects, "^r_g\\[[^][, ]+,Intercept\\]$")
})

test_that("an interaction has only the combinations that occur", {
  data <- data.frame(
    y = sin(1:20000),
    a = 1:10000,
    b = 10000:1,
    c = 1:10000 * 2
  )
  fit <- short_fit(y ~ (1 | a:b:c), data, warmup = 0, draws = 1)
  expect_equal(nrow(ranef(fit)$`a:b:c`), 10000)
  data <- data.frame(y = sin(1:8), a = c("x:y", "x"), b = c("z", "y:z"))
  expect_equal(nrow(ranef(short_fit(y ~ (1 | a:b), data))[[1]]), 2)
})

test_that("incomplete rows are dropped together, and counted", {
  data <- transform(chicks, w = 1 + Time / 10, o = Time)
  holed <- data
  holed$weight[1] <- holed$w[2] <- holed$o[3] <- holed$Chick[4] <- NA
  expect_message(
    fit <- short_fit(model, holed, weights = w, offset = o),
    "Dropped 4 rows.*`weight`, `Chick`, `weights`, `offset`"
  )
  expect_same_draws(
    fit,
    short_fit(model, data[-(1:4), ], weights = w, offset = o)
  )
  expect_equal(nobs(fit), nrow(data) - 4)
  expect_refusal(short_fit(model, holed, na.action = na.fail), "`weight`")
  expect_refusal(short_fit(model, holed, na.action = "na.pass"), "left missing")
})

test_that("subset and zero weights drop rows and their levels", {
  kept <- chicks$Diet != 1
  expected <- short_fit(model, chicks[kept, ])
  expect_same_draws(short_fit(model, chicks, subset = Diet != 1), expected)
  expect_same_draws(short_fit(model, chicks, weights = kept + 0), expected)
})

test_that("a factor that loses a level says that it loses its contrasts", {
  contrasts(chicks$Diet) <- contr.sum(4)
  expect_warning(short_fit(weight ~ Diet, chicks[-(1:220), ]), "`Diet`.*contr")
  expect_named(fixef(short_fit(weight ~ Diet, chicks))[2], "Diet1")
})

test_that("weights are precisions", {
  fit <- short_fit(model, chicks, weights = rep(100, nrow(chicks)))
  expect_equal(sigma(fit), 10 * sigma(clean))
  expect_equal(fixef(fit), fixef(clean))
})

test_that("weights are found in the caller's frame", {
  wrapper <- function(formula, mine) {
    without_convergence(gibbs_glmm(formula, chicks, weights = mine, draws = 5))
  }
  expect_equal(nobs(wrapper(model, as.double(chicks$Time > 0))), 528)
})

test_that("impossible values are refused, with their term and rows", {
  zero <- changed("weight", 0, c(3, 9))
  expect_refusal(
    short_fit(log(weight) ~ 1, zero),
    "`log\\(weight\\)`.*rows 3, 9"
  )
  expect_refusal(
    short_fit(Time ~ offset(log(weight)), zero),
    "offset.*rows 3, 9"
  )
  expect_refusal(short_fit(Time ~ log(weight), zero), "infinite in rows 3, 9")
  expect_refusal(short_fit(model, changed("Time", 1e200, 2)), "limit.*row 2")
  expect_refusal(
    short_fit(model, chicks, weights = Time - 1),
    "`weights`.*rows 1,"
  )
  expect_refusal(short_fit(model, chicks, se = Time), "`se` is not positive")
  expect_refusal(
    short_fit(model, chicks, se = weight, weights = weight),
    "not both"
  )
  expect_refusal(short_fit(model, chicks, subset = Time < 0), "No rows")
  expect_refusal(short_fit(model, chicks, subset = c(TRUE, FALSE)), "2 values")
  expect_refusal(short_fit(model, changed("weight", NA)), "No rows.*`weight`")
  expect_refusal(short_fit(model, as.matrix(chicks)), "data frame")
  expect_refusal(short_fit(model, cbind(chicks, Time = 1)), "more than one")
})

test_that("a response without a residual is refused", {
  expect_refusal(short_fit(model, changed("weight", 0.1)), "constant")
  expect_refusal(
    short_fit(model, changed("weight", 2 * chicks$Time)),
    "exactly"
  )
  expect_refusal(
    short_fit(model, changed("weight", sin(as.integer(chicks$Chick)))),
    "constant within each level of `Chick`"
  )
})

test_that("numbers read as text are named", {
  expect_refusal(
    short_fit(model, changed("weight", "n/a", 5)),
    "`weight`.*\"n/a\""
  )
  for (text in c("n/a", "1,5", "", "<2", "$3")) {
    expect_refusal(
      short_fit(model, changed("Time", text, 5)),
      "`Time`.*as text"
    )
  }
  as_factor <- transform(changed("Time", "1,5", 5), Time = factor(Time))
  expect_warning(short_fit(model, as_factor), "`Time`.*\"1,5\"")
  expect_warning(short_fit(model, changed("Time", "0", 1)), "as categories")
  children <- transform(chicks, Time = c("0", "1", "2", "3+")[Diet])
  expect_no_warning(short_fit(model, children))
})

test_that("labels that differ only in case or spaces are named", {
  data <- data.frame(y = sin(1:20), g = c("a", "b", "c", "d"))
  with_label <- function(x) short_fit(y ~ (1 | g), within(data, g[1] <- x))
  expect_warning(with_label("A"), "`g`.*case or spaces")
  expect_warning(with_label("a "), "\"a \"")
  expect_warning(with_label(""), "blank")
})

test_that("what cannot be told apart is said", {
  data <- transform(chicks, row = seq_along(Time), one = "a", copy = Chick)
  expect_refusal(short_fit(weight ~ (1 | row), data), "`row`.*residual")
  expect_refusal(short_fit(weight ~ (1 | one), data), "`one`.*intercept")
  expect_refusal(short_fit(weight ~ one, data), "`one`.*intercept")
  expect_refusal(
    short_fit(weight ~ (1 | Chick) + (1 | copy), data),
    "same groups"
  )
})
