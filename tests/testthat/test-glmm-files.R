# Files as people and spreadsheets save them, read by read.csv() and fitted.

trial <- data.frame(
  score = round(1500 + 200 * sin((1:24)^2), 1),
  dose = round(5 + 4 * cos(1:24), 1),
  arm = rep(c("drug", "placebo"), each = 12),
  site = rep_len(c("Lake", "Hill", "North Bay", "Lake", "Hill"), 24)
)
header <- "score,dose,arm,site"
lines_of <- function(data) c(header, do.call(paste, c(data, sep = ",")))
lines <- lines_of(trial)

fit_file <- function(lines, end = "\n", ...) {
  path <- withr::local_tempfile()
  writeBin(charToRaw(paste0(lines, end, collapse = "")), path)
  short_fit(score ~ dose + arm + (1 | site), utils::read.csv(path, ...))
}

fit_cells <- function(column, value, rows = 3) {
  trial[[column]][rows] <- value
  fit_file(lines_of(trial))
}

test_that("line ends, padding and empty cells at the edges change nothing", {
  clean <- short_fit(score ~ dose + arm + (1 | site), trial)
  expect_clean <- function(...) expect_same_draws(fit_file(...), clean)
  expect_clean(lines, "\r\n")
  expect_clean(lines, stringsAsFactors = TRUE)
  expect_clean(paste0(lines, ", ,"))
  expect_clean(gsub(",", ", ", lines))
  expect_message(
    expect_clean(c(lines, ", , ,", "36000, , ,")),
    "Dropped 2 rows"
  )
  skip_if_not(l10n_info()[["UTF-8"]])
  expect_clean(replace(lines, 1, paste0("\ufeff", header)))
  expect_clean(gsub("placebo", "plac\xe9bo", lines, useBytes = TRUE))
})

test_that("a file that was read wrongly gets a message with the cause", {
  expect_refusal(fit_file(chartr(",", ";", lines)), "`score.dose.*separator")
  expect_refusal(fit_file(c("Results, , ,", lines)), "above the header")
  expect_refusal(fit_file(sub("score", "Score", lines)), "not found.*`Score`")
  expect_refusal(fit_file(c(lines, lines)), "`dose`.*as text.*\"dose\"")
  expect_refusal(fit_file(append(lines, "points,mg, ,", 1)), "`dose`.*\"mg\"")
})

test_that("cells that are not plain numbers are named", {
  expect_refusal(fit_cells("score", "\"1,234.5\""), "`score`.*\"1,234.5\"")
  expect_refusal(fit_cells("dose", "#N/A"), "`dose`.*\"#N/A\"")
  expect_refusal(fit_cells("dose", paste0(1:24, "%"), TRUE), "`dose`.*\"1%\"")
  days <- as.Date("2020-01-01") + 1:12
  for (text in list(
    paste(1:12 / 2, "mg"),
    paste0(1:12, ":30"),
    format(days),
    format(days, "%d/%m/%Y 09:00")
  )) {
    expect_warning(fit_cells("dose", text, TRUE), "`dose`.*as categories")
  }
  expect_no_warning(fit_cells("dose", c("5 mg", "10 mg", "20 mg"), TRUE))
  expect_no_warning(fit_cells("dose", paste0(1:12, "0-", 1:12, "9"), TRUE))
})

test_that("labels that are slips or stand for no value are named", {
  expect_warning(fit_cells("arm", "Drug"), "`arm`.*case or spaces")
  expect_warning(fit_cells("arm", "drug."), "`arm`.*punctuation.*\"drug.\"")
  expect_warning(fit_cells("site", "."), "`site`.*make them NA")
  expect_warning(fit_cells("arm", "#N/A"), "`arm`.*\"#N/A\".*make them NA")
  expect_warning(fit_cells("site", "n/a"), "`site`.*\"n/a\".*make them NA")
  expect_warning(fit_file(c(lines, "36000,120, ,Total")), "`arm`.*blank")
  skip_if_not(l10n_info()[["UTF-8"]])
  expect_warning(fit_cells("site", "North\u00a0Bay"), "case or spaces")
})
