# Builds the model frame: the rows that are fitted, in plain columns.

#' The user's data, as a plain data frame or list of plain columns
#' @noRd
plain_data <- function(data) {
  if (is.null(data)) {
    return(list())
  }
  if (!is.list(data)) {
    refuse("`data` must be a data frame, not a ", class(data)[1], ".")
  }
  if (is.data.frame(data)) {
    data <- as.data.frame(data)
  }
  dressed <- vapply(data, inherits, NA, c("haven_labelled", "integer64"))
  if (any(dressed)) {
    data[dressed] <- lapply(data[dressed], plain_column)
  }
  data
}

# Labelled columns may declare their own missing values, and integer64 columns
# hide integers in doubles; only their own methods can read either.
plain_column <- function(x) {
  if (!inherits(x, "integer64")) {
    return(replace(as.vector(unclass(x)), is.na(x), NA))
  }
  text <- as.character(x)
  numbers <- as.double(text)
  if (any(abs(numbers) >= 2^53, na.rm = TRUE)) text else numbers
}

#' The model frame
#' @param terms The terms from `frame_terms()`.
#' @param data A value of `plain_data()`.
#' @param row_arguments A named list of values of `capture_row_argument()`.
#' @param na_action A function.
#' @noRd
model_frame <- function(terms, data, row_arguments, na_action) {
  refuse_repeated_columns(names(data), all.vars(terms))
  refuse_absent_columns(names(data), terms)
  values <- Map(
    evaluate_row_argument,
    row_arguments,
    names(row_arguments),
    list(data)
  )
  check_subset(values$subset, data)
  keep_rows <- function(frame) drop_rows(frame, na_action)
  single <- lengths(values) == 1 & names(values) != "subset"
  call <- as.call(c(
    quote(stats::model.frame),
    quote(terms),
    quote(data),
    values[!single],
    na.action = keep_rows
  ))
  frame <- refuse_on_error(eval(call), "Cannot build the model's variables: ")
  if (nrow(frame) == 0) {
    refuse(
      "No rows are left to fit, after `subset`, missing values and zero ",
      "weights."
    )
  }
  for (name in names(values)[single]) {
    value <- check_single_value(values[[name]], name)
    frame[[paste0("(", name, ")")]] <- rep(value, nrow(frame))
  }
  drop_unused_levels(frame)
}

# The response keeps its own: they say what a success is, or are categories.
drop_unused_levels <- function(frame) {
  for (j in seq_along(frame)[-1]) {
    x <- frame[[j]]
    if (is.factor(x) && any(tabulate(x, nlevels(x)) == 0)) {
      frame[[j]] <- x[, drop = TRUE]
      if (!is.null(attr(x, "contrasts"))) {
        warn(
          "`",
          names(frame)[j],
          "` has unused levels, so it loses its contrasts."
        )
      }
    }
  }
  frame
}

# A file that was read wrongly shows first as a missing variable.
refuse_absent_columns <- function(columns, terms) {
  variables <- vapply(Filter(is.name, variables_of(terms)), as.character, "")
  absent <- Filter(
    function(x) !exists(x, environment(terms)),
    setdiff(variables, columns)
  )
  if (length(absent) > 0 && length(columns) > 0) {
    refuse(
      enumerate(absent),
      " not found: `data` has ",
      enumerate(columns, most = 10),
      ".",
      if (
        length(columns) == 1 ||
          any(grepl("^X(\\.1)?$", columns, useBytes = TRUE))
      ) {
        " In a file, check the separator and any rows above the header."
      }
    )
  }
}

refuse_repeated_columns <- function(columns, used) {
  repeated <- intersect(columns[duplicated(columns)], used)
  if (length(repeated) > 0) {
    refuse("`data` has more than one column named ", enumerate(repeated), ".")
  }
}

#' A frame without its rows of zero weight, or with missing values
#' @return Under `na.exclude`, the attribute `excluded` has the places of both
#'   kinds, if there were any of the first.
#' @noRd
drop_rows <- function(frame, na_action) {
  weights <- frame[["(weights)"]]
  weightless <- if (is.numeric(weights)) which(weights == 0)
  if (length(weightless) == 0) {
    return(drop_missing(frame, na_action))
  }
  kept <- drop_missing(frame[-weightless, , drop = FALSE], na_action)
  missing <- attr(kept, "na.action")
  if (inherits(missing, "exclude") || identical(na_action, stats::na.exclude)) {
    rows <- sort(c(weightless, seq_len(nrow(frame))[-weightless][missing]))
    names(rows) <- attr(frame, "row.names")[rows]
    attr(kept, "excluded") <- structure(rows, class = "exclude")
  }
  kept
}

#' A value for each fitted row, with `NA` for the rows that `na.exclude` dropped
#' @param x A named vector.
#' @noRd
pad_excluded <- function(x, frame) {
  stats::naresid(attr(frame, "excluded") %||% attr(frame, "na.action"), x)
}

drop_missing <- function(frame, na_action) {
  incomplete <- vapply(frame, anyNA, NA)
  if (!any(incomplete)) {
    return(frame)
  }
  columns <- enumerate(column_label(names(frame)[incomplete]))
  kept <- refuse_on_error(
    na_action(frame),
    paste0("`na.action` refused the missing values in ", columns, ": ")
  )
  if (anyNA(kept)) {
    refuse("`na.action` left missing values in ", columns, "; use na.omit.")
  }
  dropped <- paste0(
    count_of(nrow(frame) - nrow(kept), "row"),
    " with missing values in ",
    columns
  )
  if (nrow(kept) == 0) {
    refuse("No rows are left after dropping ", dropped, ".")
  }
  inform("Dropped ", dropped, ".")
  kept
}

#' A frame's column names as the user wrote them
#' @noRd
column_label <- function(names) {
  sub("^\\((weights|offset|se|trials)\\)$", "\\1", names)
}

#' The positions in a frame of a list of variables
#' @noRd
frame_positions <- function(frame, variables) {
  known <- variables_of(attr(frame, "terms"))
  # Hashing the names keeps a wide formula from comparing every pair.
  name_of <- function(x) if (is.name(x)) as.character(x) else NA_character_
  names <- vapply(variables, name_of, "")
  positions <- as.double(match(names, vapply(known, name_of, "")))
  for (i in which(is.na(names))) {
    positions[i] <- Position(function(y) identical(variables[[i]], y), known)
  }
  stats::setNames(positions, names(variables))
}

#' The sum of a frame's offsets; zero if it has none
#' @noRd
frame_offset <- function(frame) {
  positions <- c(
    attr(attr(frame, "terms"), "offset"),
    which(names(frame) == "(offset)")
  )
  Reduce(`+`, lapply(positions, numeric_column, frame = frame), 0)
}
