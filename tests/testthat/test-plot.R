growth <- short_fit(weight ~ Time + (Time | Chick), chicks)

# Plots to a PDF, and gives its count of pages, its pieces of text, and those of
# them that pass the edge of the page.
plotted <- function(..., inches = c(5, 4)) {
  file <- withr::local_tempfile()
  withr::with_pdf(
    file,
    compress = FALSE,
    useKerning = FALSE,
    width = inches[1],
    height = inches[2],
    {
      kept <- c("mfrow", "mar", "oma", "cex", "las")
      before <- par(kept)
      plot(...)
      testthat::expect_identical(par(kept), before)
    }
  )
  lines <- iconv(readLines(file, warn = FALSE), "latin1", "UTF-8")
  placed <- lines[endsWith(lines, " Tj")]
  text <- sub("^[^(]*\\((.*)\\) Tj$", "\\1", placed)
  text <- gsub("\\", "", text, fixed = TRUE)
  # Each piece has a matrix: its direction and size, then its start, in points.
  at <- read.table(text = sub("^.* Tf (.*) Tm .*$", "\\1", placed))
  ems <- withr::with_pdf(NULL, strwidth(text, "inches") * 72 / 12)
  x <- cbind(at[[5]], at[[5]] + at[[1]] * ems) / 72
  y <- cbind(at[[6]], at[[6]] + at[[2]] * ems, at[[6]] + 0.7 * at[[4]]) / 72
  outside <- cbind(x < 0, x > inches[1], y < 0, y > inches[2])
  list(
    pages = sum(grepl("/Type /Page ", lines, fixed = TRUE)),
    text = text,
    clipped = text[rowSums(outside) > 0],
    lines = lines
  )
}

test_that("each plot names what it shows, and restores the device", {
  expect_true(all(c("b_Time", "sigma") %in% plotted(growth)$text))
  shown <- plotted(growth, "intervals", c("sd", "b_Time"))$text
  expect_identical(
    intersect(shown, coda::varnames(growth)),
    c("sd_Chick__Intercept", "sd_Chick__Time", "b_Time")
  )
  shown <- plotted(growth, "effects", inches = c(7, 7))$text
  expect_true(all(c("Chick: (Intercept)", "Chick: Time") %in% shown))
  top <- rownames(ranef(growth)$Chick)[which.max(ranef(growth)$Chick[, 1])]
  expect_identical(shown[shown %in% 1:50 & !shown %in% (1:5 * 10)][1], top)
  expect_true(all(c("weight", "observed") %in% plotted(growth, "check")$text))
})

test_that("the check suits the response", {
  check <- function(...) plotted(short_fit(..., data = chicks), "check")$text
  expect_true(
    "Fitted probability" %in% check(weight > 99 ~ Time, family = binomial)
  )
  expect_true(all(c("Frequency", "0") %in% check(Time ~ 1, family = poisson)))
  grades <- check(ordered(letters[Diet]) ~ Time, family = "cumulative")
  expect_true(all(letters[1:4] %in% grades))
})

test_that("many columns are cut down or paged", {
  fit <- without_convergence(
    gibbs(x ~ normal(0, 1), init = list(x = numeric(30)), draws = 20, seed = 1)
  )
  shown <- plotted(fit)
  expect_equal(shown$pages, 1)
  worst <- coda::varnames(fit)[order(summary(fit)$ess_bulk)[1:12]]
  expect_setequal(intersect(shown$text, coda::varnames(fit)), worst)
  shown <- plotted(fit, parameters = "x")
  expect_equal(shown$pages, 3)
  expect_true(all(coda::varnames(fit) %in% shown$text))
  expect_equal(plotted(fit, "intervals")$pages, 1)
  expect_refusal(plot(fit, "effects"), "gibbs_glmm")
})

test_that("one draw and long labels can be plotted", {
  data <- transform(chicks, Chick = paste0(strrep("long ", 50), Chick))
  fit <- short_fit(weight ~ (1 | Chick), data, draws = 1, chains = 1)
  for (type in c("trace", "intervals", "effects", "check")) {
    shown <- plotted(fit, type)
    expect_length(shown$clipped, 0)
  }
})

test_that("every group is labelled, and no text is clipped", {
  withr::local_seed(1)
  data <- data.frame(school = paste0("S", 1:148), x = rnorm(444))
  data$academy <- paste(data$school, strrep("Community Academy ", 4))
  data$household_income_before_taxes_and_transfers_in_dollars <-
    1e12 + 1e6 * rnorm(444)
  data$a_predictor_with_a_name_that_is_far_too_long <- data$x
  wide <- short_fit(
    household_income_before_taxes_and_transfers_in_dollars ~
      a_predictor_with_a_name_that_is_far_too_long + (1 | academy),
    data
  )
  schools <- short_fit(x ~ (1 | school), data)
  expect_equal(plotted(schools, "effects", inches = c(7, 7))$pages, 1)
  for (inches in list(c(7, 7), c(4, 3))) {
    shown <- plotted(schools, "effects", inches = inches)$text
    order <- order(ranef(schools)$school[, 1], decreasing = TRUE)
    expect_identical(
      shown[shown %in% data$school],
      rownames(ranef(schools)$school)[order]
    )
    shown <- plotted(wide, "effects", inches = inches)$text
    expect_length(unique(grep("^S\\d", shown, value = TRUE)), 148)
    for (type in c("trace", "intervals", "effects", "check")) {
      expect_length(plotted(wide, type, inches = inches)$clipped, 0)
    }
  }
})

test_that("the binary check has a diagonal", {
  fit <- short_fit(weight > 99 ~ Time, chicks, binomial)
  strokes <- grep(" m .* l +S$", plotted(fit, "check")$lines, value = TRUE)
  ends <- read.table(text = strokes)
  slanted <- ends[[4]] - ends[[1]] > 200 & ends[[5]] - ends[[2]] > 150
  expect_equal(sum(slanted), 1)
})

test_that("a plot that cannot be made is refused", {
  expect_refusal(plot(growth, "pairs"), "`type` must be one of")
  expect_refusal(plot(growth, parameters = "tau"), "must be among.*`b_Time`")
  expect_refusal(plot(short_fit(weight ~ 1, chicks), "effects"), "no group")
})
