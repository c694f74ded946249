growth <- short_fit(weight ~ Time + (Time | Chick), chicks)

# Plots to a PDF, and gives its count of pages and its pieces of text.
plotted <- function(...) {
  file <- withr::local_tempfile()
  withr::with_pdf(
    file,
    compress = FALSE,
    useKerning = FALSE,
    width = 5,
    height = 4,
    {
      kept <- c("mfrow", "mar", "oma", "cex", "las")
      before <- par(kept)
      plot(...)
      testthat::expect_identical(par(kept), before)
    }
  )
  lines <- iconv(readLines(file, warn = FALSE), "latin1", "UTF-8")
  text <- sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines[endsWith(lines, " Tj")])
  list(
    pages = sum(grepl("/Type /Page ", lines, fixed = TRUE)),
    text = gsub("\\", "", text, fixed = TRUE)
  )
}

test_that("each plot names what it shows, and restores the device", {
  expect_true(all(c("b_Time", "sigma") %in% plotted(growth)$text))
  shown <- plotted(growth, "intervals", c("sd", "b_Time"))$text
  expect_identical(
    intersect(shown, coda::varnames(growth)),
    c("sd_Chick__Intercept", "sd_Chick__Time", "b_Time")
  )
  shown <- plotted(growth, "effects")$text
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
    expect_equal(shown$pages, 1)
    expect_lt(max(nchar(shown$text)), 60)
  }
})

test_that("a plot that cannot be made is refused", {
  expect_refusal(plot(growth, "pairs"), "`type` must be one of")
  expect_refusal(plot(growth, parameters = "tau"), "must be among.*`b_Time`")
  expect_refusal(plot(short_fit(weight ~ 1, chicks), "effects"), "no group")
})
