# Checks of a model frame's columns, for faults that would give a wrong fit in
# silence or an obscure error later.

#' Refuse the rows of a frame where `bad` is true
#' @param bad A logical vector, or a matrix with a row for each row.
#' @param frame A model frame.
#' @param column A column's position or name.
#' @param fault A string that follows the column's name.
#' @noRd
refuse_rows <- function(bad, frame, column, fault) {
  if (any(bad)) {
    rows <- rownames(frame)[if (is.matrix(bad)) rowSums(bad) > 0 else bad]
    refuse(
      "`",
      column_label(names(frame[column])),
      "` ",
      fault,
      " in ",
      if (length(rows) > 1) "rows " else "row ",
      enumerate(rows, ""),
      "."
    )
  }
}

# Larger numbers would overflow when they are multiplied together.
check_finite <- function(x, frame, column) {
  if (max(x) > 1e100 || min(x) < -1e100) {
    refuse_rows(is.infinite(x), frame, column, "is infinite")
    refuse_rows(abs(x) > 1e100, frame, column, "is past the limit of 1e100")
  }
}

#' A column that must hold one finite number for each row, as a plain vector
#' @inheritParams refuse_rows
#' @noRd
numeric_column <- function(frame, column) {
  x <- frame[[column]]
  name <- column_label(names(frame[column]))
  if (is_text(x)) {
    labels <- distinct_labels(x)
    refuse(
      "`",
      name,
      "` must be numeric, but it is ",
      if (is.factor(x)) "a factor" else "text",
      ", with values such as ",
      enumerate(labels[order(reads_as_number(labels))], "\"", 3),
      "."
    )
  }
  if (NCOL(x) > 1) {
    refuse("`", name, "` is a matrix of ", ncol(x), " columns; it must be one.")
  }
  if (is.complex(x) || is.raw(x)) {
    refuse("`", name, "` must be numeric, not ", typeof(x), ".")
  }
  x <- as.double(unclass(x))
  check_finite(x, frame, column)
  x
}

positive_column <- function(frame, column) {
  if (is.null(frame[[column]])) {
    return(NULL)
  }
  x <- numeric_column(frame, column)
  refuse_rows(x <= 0, frame, column, "is not positive")
  refuse_rows(x < 1e-100, frame, column, "is below the limit of 1e-100")
  x
}

#' Check the predictors of a frame, and make factors of those that are text
#' @param frame A model frame.
#' @param variables A list of language objects.
#' @noRd
check_predictors <- function(frame, variables) {
  for (variable in variables) {
    column <- frame_positions(frame, list(variable))
    x <- frame[[column]]
    if (is_text(x)) {
      check_categories(x, variable)
      if (is.character(x)) frame[[column]] <- factor(x)
    } else if (is.complex(x) || is.raw(x)) {
      refuse("`", label_of(variable), "` cannot be ", typeof(x), ".")
    } else {
      check_finite(unclass(x), frame, column)
    }
  }
  frame
}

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
