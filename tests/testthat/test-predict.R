slopes <- short_fit(weight ~ Time + Diet + (Time | Chick), chicks, draws = 500)

test_that("predictions are the coefficients plus the group effects", {
  x <- model.matrix(~ Time + Diet, chicks)
  eta <- plain_predictor(slopes, x, Chick = list(chicks$Chick, x[, 1:2]))
  expect_equal(drawn(slopes), eta)
  expect_equal(drawn(slopes, type = "link"), eta)
  expect_equal(drawn(slopes, re.form = NA), plain_predictor(slopes, x))
  expect_equal(drawn(slopes, re.form = ~0), plain_predictor(slopes, x))
  expect_equal(predict(slopes, level = 0.8), plain_summary(eta, 0.8))
  expect_equal(unname(fitted(slopes, summary = FALSE)), eta)
  expect_equal(unname(fitted(slopes)), colMeans(eta))
  expect_equal(unname(residuals(slopes)), chicks$weight - colMeans(eta))
  expect_equal(
    unname(residuals(slopes, summary = FALSE)),
    t(chicks$weight - t(eta))
  )
})

test_that("summaries equal R's, for any shape and number of draws", {
  withr::local_seed(1)
  for (count in c(2, 3, 41, 384, 4001)) {
    draws <- cbind(
      rnorm(count, 1e9),
      rcauchy(count),
      rpois(count, 0.1),
      seq_len(count),
      rep_len(c(-1e3, rnorm(count %/% 96)[-1]), count) + runif(count),
      7
    )
    for (level in c(1e-9, 0.5, 0.95, 1 - 1e-12)) {
      expect_equal(summarise_draws(draws, level), plain_summary(draws, level))
    }
  }
  expect_equal(summarise_draws(matrix(3), 0.9)$upper, 3)
})

test_that("any subset of the fitted rows has its fitted draws", {
  knots <- c(5, 12)
  centre <- function(x) x - 10
  data <- transform(
    chicks,
    day = as.Date("2020-01-01") + Time,
    age = as.difftime(Time, units = "days"),
    late = Time > 10,
    diet = letters[Diet],
    grade = ordered(Diet),
    number = as.integer(Diet)
  )
  data$both <- cbind(a = data$Time, b = sqrt(data$Time))
  formulas <- list(
    weight ~ splines::ns(Time, 3) + (poly(Time, 2) | Chick),
    weight ~ splines::bs(Time, knots = knots) + (1 | Chick),
    weight ~ scale(poly(Time, 2)) + (scale(Time)[, 1] || Chick),
    weight ~ I((Time - mean(Time)) / sd(Time)) + centre(Time^2),
    weight ~ cut(Time, quantile(Time), include.lowest = TRUE) + (1 | Diet),
    weight ~ poly(Time, number, degree = 2) + (1 | factor(number)),
    weight ~ day * late + diet + (1 | Diet:Chick),
    weight ~ age + grade + (late | Chick),
    weight ~ both + relevel(factor(diet), "c") + (0 + Time | Chick),
    weight ~ as.numeric(Diet) + C(Diet, sum):Time + offset(log(Time + 1)),
    weight ~ 0 + (1 | Chick)
  )
  for (formula in formulas) {
    fit <- suppressMessages(short_fit(formula, data, draws = 3, warmup = 0))
    all <- drawn(fit)
    for (rows in list(578, c(300, 5, 5, 461))) {
      new <- droplevels(data[rows, ])
      expect_equal(drawn(fit, new), all[, rows, drop = FALSE], info = formula)
    }
  }
})

test_that("a term that depends on other rows is refused by name", {
  for (term in c(quote(rank(Time)), quote(cumsum(Time)))) {
    fit <- short_fit(eval(bquote(weight ~ .(term))), chicks)
    expect_refusal(predict(fit, chicks[5:6, ]), "\\(Time\\)` cannot be eval")
  }
  fit <- short_fit(chicks$weight ~ chicks$Time)
  expect_refusal(predict(fit, chicks), "no column `chicks`")
})

test_that("levels are matched by label, with the fitted contrasts", {
  fit <- withr::with_options(
    list(contrasts = c("contr.sum", "contr.poly")),
    short_fit(weight ~ Diet + (1 | Chick), chicks)
  )
  rows <- c(578, 1, 300)
  new <- chicks[rows, ]
  expected <- drawn(fit)[, rows]
  for (as in list(as.character, forwards = \(x) factor(x, rev(levels(x))))) {
    changed <- transform(new, Diet = as(Diet), Chick = as(Chick))
    expect_equal(drawn(fit, changed), expected)
  }
  numbers <- lapply(new, function(x) as.numeric(as.character(x)))
  expect_equal(drawn(fit, numbers), expected)
  expect_identical(rownames(predict(fit, new)), rownames(new))
  expect_refusal(
    predict(fit, transform(new, Diet = "9"), allow.new.levels = TRUE),
    "`Diet` has levels.*\"9\""
  )
})

test_that("labels that look alike stay apart", {
  data <- data.frame(
    y = chicks$weight[1:40],
    a = c("p:q", "p"),
    b = c("r", "q:r"),
    id = rep(c(1e5, 0.1 + 0.2, 0.3, 2^53), each = 10)
  )
  fit <- short_fit(y ~ (1 | a:b) + (1 | id), data)
  expect_equal(drawn(fit, data[40:1, ]), drawn(fit)[, 40:1])
  for (label in c("100000", "1e+05")) {
    expect_equal(
      drawn(fit, transform(data[1:2, ], id = label)),
      drawn(fit)[, 1:2]
    )
  }
})

test_that("groups may be times", {
  data <- transform(chicks, hour = .POSIXct(3600 * Time, "UTC"))
  fit <- short_fit(weight ~ (1 | hour), data)
  expect_equal(c(drawn(fit, data[1, ])), drawn(fit)[, 1])
})

test_that("terms() and model.matrix() describe the coefficients", {
  fit <- short_fit(log(weight) ~ poly(Time, 2) + (1 | Chick), chicks)
  plain <- lm(log(weight) ~ poly(Time, 2), chicks)
  expect_equal(model.matrix(fit), model.matrix(plain), ignore_attr = TRUE)
  expect_equal(attr(terms(fit), "predvars"), attr(terms(plain), "predvars"))
  expect_equal(drawn(fit, re.form = formula(fit)), drawn(fit))
})

test_that("columns keep their units, and a wrong class is named", {
  data <- transform(chicks, age = as.difftime(Time, units = "days"))
  fit <- short_fit(weight ~ age, data)
  hours <- data.frame(age = as.difftime(48, units = "hours"))
  expect_equal(c(drawn(fit, hours)), drawn(fit)[, 2])
  expect_refusal(predict(fit, data.frame(age = 2)), "`age` was difftime")
  new <- chicks[1:2, ]
  expect_equal(
    drawn(slopes, transform(new, Time = factor(Time))),
    drawn(slopes, new)
  )
  expect_refusal(predict(slopes, transform(new, Time = "1,5")), "`Time`.*1,5")
  expect_refusal(predict(slopes, transform(new, Time = Inf)), "`Time` is inf")
})

test_that("offsets are evaluated on the new data", {
  data <- transform(chicks, base = sqrt(Time))
  new <- data.frame(Time = 3, base = 100)
  outside <- data$base
  for (fit in list(
    short_fit(weight ~ Time + offset(2 * base), data),
    short_fit(weight ~ Time, data, offset = 2 * base)
  )) {
    expect_equal(drawn(fit, new), plain_predictor(fit, cbind(1, 3)) + 200)
    base <- 1 # not this one
    expect_refusal(predict(fit, new[1]), "no column `base`")
  }
  fit <- short_fit(weight ~ Time, data, offset = outside)
  expect_refusal(predict(fit, data), "no column `outside`")
})

test_that("new groups have independent effects, which their rows share", {
  new <- data.frame(
    Time = c(0, 1),
    Diet = "1",
    Chick = rep(c("a", "b"), each = 2)
  )
  expect_refusal(predict(slopes, new), "`Chick`.*\"a\", \"b\".*allow.new")
  effect <- drawn(slopes, new, allow.new.levels = TRUE, seed = 1) -
    drawn(slopes, new, re.form = NA)
  p <- as.data.frame(as.matrix(slopes))
  whitened <- function(j) {
    a <- effect[, j] / p$sd_Chick__Intercept
    b <- (effect[, j + 1] - effect[, j]) / p$sd_Chick__Time
    r <- p$cor_Chick__Intercept__Time
    cbind(a, (b - r * a) / sqrt(1 - r^2))
  }
  z <- cbind(whitened(1), whitened(3))
  for (j in 1:4) {
    expect_standard(z[, j])
    for (k in seq_len(j - 1)) {
      expect_standard(z[, j] * z[, k])
    }
    expect_standard(z[-1, j] * z[-1000, j])
  }
  expect_warning(
    predict(slopes, transform(new, Chick = "1 "), allow.new.levels = TRUE),
    "case or spaces"
  )
})

test_that("a new group is the same in every chunk and on any cores", {
  fit <- short_fit(weight ~ (1 | Chick), chicks, draws = 2)
  new <- data.frame(Chick = rep(c("a", "b", "1"), length.out = 4e5))
  found <- predict(fit, new, allow.new.levels = TRUE, seed = 1)
  expect_identical(found$sd, rep_len(found$sd[1:3], 4e5))
  expect_length(unique(found$sd), 3)
  on <- function(cores) {
    drawn(slopes, type = "prediction", seed = 1, cores = cores)
  }
  expect_identical(on(1), on(2))
})

test_that("a new cask in a known batch keeps the batch's effect", {
  fit <- short_fit(weight ~ (1 | Diet / Chick), chicks, draws = 500)
  new <- data.frame(Diet = "4", Chick = "1") # chick 1 had diet 1
  fresh <- drawn(fit, new, allow.new.levels = TRUE, seed = 1) -
    drawn(fit, new[1], re.form = ~ (1 | Diet))
  expect_standard(fresh / as.matrix(fit)[, "sd_Diet:Chick__Intercept"])
  expect_equal(
    drawn(fit, re.form = ~ (1 | Diet)),
    plain_predictor(fit, matrix(1, 578), Diet = list(chicks$Diet, 1))
  )
  expect_equal(
    drawn(fit, re.form = ~ (1 | Chick:Diet) + (1 | Diet)),
    drawn(fit)
  )
})

test_that("re.form picks columns, and refuses what the model lacks", {
  fit <- short_fit(weight ~ 1 + (Time | Chick), chicks)
  expect_equal(
    drawn(fit, chicks["Chick"], re.form = ~ (1 | Chick)),
    plain_predictor(fit, matrix(1, 578), Chick = list(chicks$Chick, 1))
  )
  expect_refusal(predict(fit, re.form = ~ (1 | Diet)), "1 \\| Diet.*none")
  expect_refusal(predict(fit, re.form = ~ (Diet | Chick)), "matches none")
  expect_refusal(predict(fit, re.form = ~Chick), "must be NULL, NA")
  expect_refusal(predict(fit, re.form = "NA"), "must be NULL, NA")
})

test_that("new responses take weights and standard errors from the new data", {
  noise <- function(fit, new) {
    drawn(fit, new, "prediction", seed = 1) - drawn(fit, new)
  }
  data <- transform(chicks, w = 1 / (1 + Time))
  fit <- short_fit(weight ~ Time, data, weights = w, draws = 500)
  z <- noise(fit, data.frame(Time = 1, w = c(4, 0.01))) /
    as.matrix(fit)[, "sigma"]
  expect_standard(z[, 1] * 2)
  expect_standard(z[, 2] / 10)
  expect_standard(z[, 1] * z[, 2] / 5)
  expect_refusal(predict(fit, data["Time"], "prediction"), "no column `w`")
  fit <- short_fit(y ~ (1 | school), eight_schools, se = se, draws = 500)
  expect_standard(noise(fit, data.frame(school = "A", se = 3)) / 3)
})

test_that("a seed leaves the generator alone, and set.seed() works too", {
  withr::local_seed(1)
  before <- .Random.seed
  seeded <- drawn(slopes, chicks[1, ], "prediction", seed = 2)
  drawn(slopes, chicks[1, ])
  expect_identical(.Random.seed, before)
  set.seed(2)
  expect_identical(drawn(slopes, chicks[1, ], "prediction"), seeded)
  expect_false(identical(drawn(slopes, chicks[1, ], "prediction"), seeded))
})

test_that("missing values give missing predictions", {
  new <- chicks[1:4, ]
  new$Time[2] <- new$Chick[3] <- NA
  expected <- drawn(slopes)[, 1:4]
  expected[, 2:3] <- NA
  expect_equal(drawn(slopes, new), expected)
  expect_equal(predict(slopes, new)$estimate, colMeans(expected))
  expect_true(all(is.na(predict(slopes, new[2:3, ], "prediction"))))
  expect_true(all(is.na(drawn(slopes, new[2:3, ]))))
})

test_that("na.exclude lines fitted values up with the data", {
  data <- chicks
  data$weight[c(2, 578)] <- NA
  fit <- suppressMessages(
    short_fit(weight ~ Time + (1 | Chick), data, na.action = na.exclude)
  )
  expected <- replace(predict(fit, data)$estimate, c(2, 578), NA)
  expect_equal(fitted(fit), setNames(expected, 1:578))
  expect_equal(colMeans(fitted(fit, summary = FALSE)), fitted(fit))
  expect_equal(residuals(fit), data$weight - fitted(fit))
  expect_equal(nrow(predict(fit)), 576)
})

test_that("a row that the data cannot estimate is flagged", {
  data <- warpbreaks[1:45, ]
  fit <- suppressMessages(short_fit(breaks ~ wool * tension, data))
  expect_equal(expect_silent(drawn(fit, data)), drawn(fit))
  expect_warning(predict(fit, warpbreaks[45:46, ]), "rows 46 .*woolB:tensionH")
})

test_that("predictions use the draws that stored their effects", {
  full <- short_fit(weight ~ Time + (1 | Chick), chicks)
  thinned <- withr::with_options(
    list(hgibbs.effects_budget = 0.005),
    suppressMessages(update(full) |> without_convergence())
  )
  expect_equal(drawn(thinned), drawn(full)[seq(1, 40, by = 4), ])
  none <- without_convergence(update(full, keep_effects = FALSE))
  expect_refusal(predict(none), "keep_effects")
  expect_equal(drawn(none, re.form = NA), drawn(full, re.form = NA))
  expect_equal(simulate(none, seed = 1), simulate(full, seed = 1))
})

test_that("bad arguments are refused", {
  expect_refusal(predict(slopes, chicks[0, ]), "no rows")
  expect_refusal(predict(slopes, as.matrix(chicks)), "must be a data frame")
  expect_refusal(predict(slopes, chicks[-2]), "no column `Time`")
  expect_refusal(predict(slopes, cbind(chicks, Time = 1)), "more than one")
  expect_refusal(predict(slopes, type = "mean"), "`type` must be one of")
  expect_refusal(predict(slopes, level = 95), "`level`")
  expect_refusal(predict(slopes, new_data = chicks), "use `newdata`")
  withr::local_options(hgibbs.memory_limit = 0.001)
  expect_refusal(drawn(slopes), "1,000 draws of 578 rows would need")
})

test_that("simulate() redraws the group effects unless told to keep them", {
  fit <- short_fit(weight ~ Time + (1 | Chick), chicks, draws = 500)
  p <- as.data.frame(as.matrix(fit))
  gap <- function(...) {
    sims <- t(as.matrix(simulate(fit, 1000, seed = 1, ...)))
    own <- function(chick) rowMeans(sims[, chicks$Chick == chick])
    own("35") - own("24")
  }
  sd <- sqrt(mean(2 * p$sd_Chick__Intercept^2 + 2 * p$sigma^2 / 12))
  expect_standard(gap() / sd)
  effects <- ranef(fit)$Chick
  expect_equal(
    mean(gap(re.form = NULL)),
    effects["35", 1] - effects["24", 1],
    tolerance = 0.02
  )
  sims <- simulate(fit, 2, seed = 3, newdata = chicks[7:9, -1])
  expect_identical(dimnames(sims), list(c("7", "8", "9"), c("sim_1", "sim_2")))
  sims <- simulate(fit)
  withr::local_preserve_seed()
  assign(".Random.seed", attr(sims, "seed"), globalenv())
  expect_identical(simulate(fit), sims)
  expect_refusal(simulate(slopes, re.form = ~ (1 | Chick)), "all of a corr")
})
