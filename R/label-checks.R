# Checks of text and factors, for the faults that files and spreadsheets leave.

check_categories <- function(x, variable) {
  name <- label_of(variable)
  labels <- distinct_labels(x)
  if (length(labels) < 2) {
    refuse(
      "`",
      name,
      "` has one level, ",
      enumerate(labels, "\""),
      ", so its ",
      "effect cannot be told apart from the intercept."
    )
  }
  # A call, such as factor(x), says that categories are meant.
  if (is.name(variable)) {
    check_numbers_as_text(labels, name, is.factor(x))
  }
  check_similar_labels(labels, name)
}

is_text <- function(x) is.character(x) || is.factor(x)

distinct_labels <- function(x) if (is.factor(x)) levels(x) else unique(c(x))

#' Labels without case or odd spaces; any in a broken encoding stay as bytes
#' @noRd
tidy_labels <- function(labels) {
  valid <- iconv(enc2utf8(labels), "UTF-8", "UTF-8", sub = "byte")
  tolower(trimws(gsub("[\\h\\v]+", " ", valid, perl = TRUE)))
}

reads_as_number <- function(labels) {
  is.finite(suppressWarnings(as.double(tidy_labels(labels))))
}

check_numbers_as_text <- function(labels, name, is_factor) {
  tidy <- tidy_labels(labels)
  number <- reads_as_number(labels)
  # Such as 1,5 and 1 200 and (7) and 5% and a currency sign, or a long minus.
  written <- grepl(
    "^[-+(\\x{2212}]?\\p{Sc}?\\h?\\d[\\d.,'\\h]*(e[-+]?\\d+)?[%)\\p{Sc}-]?$",
    c(tidy, "\u20ac"), # the sign puts the pattern in Unicode mode
    perl = TRUE
  )[seq_along(tidy)]
  blank <- grepl("^(|[-.?*]+|n[./]?a\\.?|nan|null|missing|#.*)$", tidy)
  numeric <- number | written
  mostly <- sum(numeric) >= 10 && mean(numeric) >= 0.8
  if (!mostly && !(any(numeric) && all(numeric | blank))) {
    return()
  }
  remedy <- "Convert it to numbers, or use factor() if it holds categories."
  if (!all(number)) {
    (if (is_factor) warn else refuse)(
      "`",
      name,
      "` looks like numbers that were read as text, because of ",
      enumerate(labels[!number], "\"", 3),
      ". ",
      remedy
    )
  } else if (!is_factor) {
    warn(
      "`",
      name,
      "` holds numbers as text, so it is fitted as categories. ",
      remedy
    )
  }
}

check_similar_labels <- function(labels, name) {
  tidy <- tidy_labels(labels)
  if (anyDuplicated(tidy)) {
    warn(
      "`",
      name,
      "` has labels that differ only in case or spaces, such ",
      "as ",
      enumerate(labels[tidy %in% tidy[anyDuplicated(tidy)]], "\""),
      ". They are fitted as different levels."
    )
  }
  if ("" %in% tidy) {
    warn(
      "`",
      name,
      "` has a blank label, which is fitted as a level. If those ",
      "values are missing, make them NA."
    )
  }
}
