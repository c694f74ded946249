growth <- short_fit(weight ~ Time * Diet + (Time | Chick), chicks, draws = 50)
flock <- transform(chicks, n = seq_along(Time) %% 7, late = Time > 10)

plain_means <- function(draws, weights, by) {
  unname(t(rowsum(t(draws) * weights, by) / c(rowsum(weights, by))))
}

test_that("poststratify() gives weighted means of the predictions", {
  all <- drawn(growth, flock)
  expect_equal(
    poststratify(growth, flock, n),
    plain_summary(plain_means(all, flock$n, rep(1, 578)))
  )
  means <- plain_means(all, flock$n, interaction(flock$late, flock$Diet))
  groups <- data.frame(Diet = gl(4, 2), late = c(FALSE, TRUE))
  expect_equal(
    poststratify(growth, flock, n, c("Diet", "late"), level = 0.5),
    cbind(groups, plain_summary(means, 0.5))
  )
  colnames(means) <- paste(groups$Diet, groups$late, sep = ":")
  expect_equal(
    poststratify(growth, flock, n, ~ Diet + late, summary = FALSE),
    means
  )
})

test_that("weights and groups can be spelled in several ways", {
  expected <- poststratify(growth, flock, n, Diet)
  name <- "Diet"
  pass <- function(...) poststratify(growth, flock, ...)
  local_weights <- function() {
    own <- 3 * flock$n
    pass(own, by = name)
  }
  expect_equal(pass("n", ~Diet), expected)
  expect_equal(pass(flock$n, flock["Diet"]), expected)
  expect_equal(local_weights(), expected)
  expect_equal(pass(n, c(Diet, late)), pass(n, ~ Diet + late))
  expect_equal(pass(n, as.character(flock$Diet))[-1], expected[-1])
  expect_equal(pass(), pass(rep(2, 578)))
})

test_that("equal rows are merged, and chunks and cores change nothing", {
  census <- flock[rep(seq_len(578), flock$n), ]
  expect_equal(
    poststratify(growth, census, by = Diet, re.form = NA, cores = 1),
    poststratify(growth, flock, n, by = Diet, re.form = NA, cores = 2)
  )
  fit <- short_fit(weight ~ Time + (1 | Chick), chicks, draws = 10)
  rows <- 4e5
  new <- data.frame(Time = seq_len(rows) / rows, Chick = c("new", "1"), w = 1:5)
  new$by <- seq_len(rows) %/% 3
  all <- drawn(fit, new, allow.new.levels = TRUE, seed = 1)
  found <- function(...) {
    poststratify(fit, new, w, ..., allow.new.levels = TRUE, seed = 1)
  }
  expect_equal(found(by)$estimate, colMeans(plain_means(all, new$w, new$by)))
  expect_equal(c(found(summary = FALSE)), c(all %*% new$w) / sum(new$w))
})

test_that("new responses are drawn for each row, equal or not", {
  fit <- short_fit(weight ~ 1, chicks, draws = 500)
  new <- data.frame(row = rep(1, 400))
  means <- poststratify(
    fit,
    new,
    type = "prediction",
    summary = FALSE,
    seed = 1
  )
  expect_standard((means - as.matrix(fit)[, 1]) / as.matrix(fit)[, 2] * 20)
})

test_that("rows without weight are left out, and their groups are NA", {
  new <- transform(
    flock,
    n = n * (Diet != 2),
    Time = ifelse(Diet == 2, NA, Time)
  )
  found <- poststratify(growth, new, n, Diet)
  expect_equal(found[-2, ], poststratify(growth, flock, n, Diet)[-2, ])
  expect_true(all(is.na(found[2, -1])))
  draws <- poststratify(growth, new, n, Diet, summary = FALSE)
  expect_equal(unname(colMeans(draws)), found$estimate)
  expect_refusal(poststratify(growth, new), "missing values.*rows 221")
})

test_that("bad weights and groups are refused", {
  with <- function(...) poststratify(growth, flock, ...)
  expect_refusal(with(n - 1), "`weights` is negative in rows 7")
  expect_refusal(with(replace(n, 3, NA)), "is missing in row 3")
  expect_refusal(with(0 * n), "zero in every row")
  expect_refusal(with(1:3), "one value for each of the 578 rows")
  expect_refusal(with(Diet), "`Diet` must be numeric")
  expect_refusal(with(no_such_column), "Cannot evaluate `weights`")
  expect_refusal(with(n, "region"), "no column `region`")
  expect_refusal(with(n, replace(Diet, 2, NA)), "`by` is missing in row 2")
  expect_refusal(poststratify(lm(weight ~ 1, chicks), flock), "not a lm")
})
