# Checks of text and factors, for the faults that files and spreadsheets leave.

text_remedy <- "Convert it to numbers, or use factor() if it holds categories."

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
    check_numbers_as_text(labels[!is.na(labels)], name, is.factor(x))
    if (!is.factor(x)) check_measures_as_text(labels, name)
  }
  check_similar_labels(labels, name)
}

reads_as_number <- function(labels) is.finite(read_numbers(labels))

check_numbers_as_text <- function(labels, name, is_factor) {
  tidy <- tidy_labels(labels)
  number <- reads_as_number(labels)
  # Such as 1,5 and 1 200 and (7) and 5% and a currency sign, or a long minus.
  written <- grepl(
    "^[-+(\\x{2212}]?\\p{Sc}?\\h?\\d[\\d.,'\\h]*(e[-+]?\\d+)?[%)\\p{Sc}-]?$",
    c(tidy, "\u20ac"), # the sign puts the pattern in Unicode mode
    perl = TRUE
  )[seq_along(tidy)]
  blank <- is_placeholder(tidy) | grepl("^#", tidy)
  numeric <- number | written
  mostly <- sum(numeric) >= 10 && mean(numeric) >= 0.8
  if (!mostly && !(any(numeric) && all(numeric | blank))) {
    return()
  }
  if (!all(number)) {
    (if (is_factor) warn else refuse)(
      "`",
      name,
      "` looks like numbers that were read as text, because of ",
      enumerate(labels[!number], "\"", 3),
      ". ",
      text_remedy
    )
  } else if (!is_factor) {
    warn(
      "`",
      name,
      "` holds numbers as text, so it is fitted as categories. ",
      text_remedy
    )
  }
}

# A few such labels are doses or visits, and are meant as categories.
check_measures_as_text <- function(labels, name) {
  date <- "\\d+([-/.])\\w+\\1\\d+([ t].*)?"
  time <- "\\d+(:\\d\\d){1,2}( ?[ap]m)?"
  with_unit <- "-?\\d[\\d.,]* [^\\d ]{1,5}"
  pattern <- paste0("^(?:", date, "|", time, "|", with_unit, ")$")
  measure <- grepl(pattern, tidy_labels(labels), perl = TRUE)
  if (sum(measure) >= 10 && mean(measure) >= 0.8) {
    warn(
      "`",
      name,
      "` holds dates, times or numbers with units as text, such as ",
      enumerate(labels[measure][1], "\""),
      ", so it is fitted as categories. ",
      text_remedy
    )
  }
}

check_similar_labels <- function(labels, name) {
  tidy <- tidy_labels(labels)
  if (anyDuplicated(tidy)) {
    warn(
      "`",
      name,
      "` has labels that differ only in ",
      slight_differences,
      ", such as ",
      enumerate(labels[tidy %in% tidy[anyDuplicated(tidy)]], "\""),
      ". They are fitted as different levels; if they are one, spell it so."
    )
  }
  # Not every placeholder, since "NA", "-" and "null" are also real categories.
  errors <- c("#n/a", "#div/0!", "#name?", "#num!", "#ref!", "#value!")
  blank <- c("", ".", "?", "n/a", "n.a", "<na>", errors)
  if (any(blank %in% tidy)) {
    warn(
      "`",
      name,
      "` has the blank label ",
      enumerate(labels[tidy %in% blank], "\""),
      ", which is fitted as a level. If those values are missing, make them NA."
    )
  }
}
