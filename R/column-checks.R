# Checks of a model frame's columns, for faults that would give a wrong fit in
# silence or an obscure error later. Each looks at a column's range first, which
# copies nothing.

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
  if (min(x) < 1e-100) {
    refuse_rows(x <= 0, frame, column, "is not positive")
    refuse_rows(x < 1e-100, frame, column, "is below the limit of 1e-100")
  }
  x
}

#' Refuse what is not a count, and round away any error of arithmetic
#' @param x A numeric vector or matrix, from `column` of `frame`.
#' @noRd
check_counts <- function(x, frame, column) {
  whole <- round(x)
  if (min(whole) >= 0 && max(whole) <= 1e12 && identical(whole, x)) {
    return(x)
  }
  refuse_rows(whole < 0, frame, column, "is a negative count")
  refuse_rows(whole > 1e12, frame, column, "is past the limit of 1e12")
  fractional <- abs(x - whole) > 1e-7 + 1e-14 * whole
  refuse_rows(fractional, frame, column, "is not a whole number")
  whole
}

#' Check the predictors of a frame, and make factors of those that are text
#' @param frame A model frame.
#' @param variables A list of language objects.
#' @noRd
check_predictors <- function(frame, variables) {
  for (column in frame_positions(frame, variables)) {
    variable <- attr(attr(frame, "terms"), "variables")[[column + 1]]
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
