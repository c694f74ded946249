# Reads the `weights` and `by` of poststratify().

#' The columns that an argument stands for: a named list, or `NULL`
#' @param expression The argument, unevaluated.
#' @param calls A list from `calls_through_dots()`.
#' @noRd
table_argument <- function(expression, name, newdata, calls) {
  if (lists_columns(expression, newdata)) {
    return(as.list(newdata)[all.vars(expression)])
  }
  env <- Find(
    function(x) has_argument(x$call, expression),
    calls,
    nomatch = calls[[1]]
  )$env
  context <- paste0("Cannot evaluate `", name, "`: ")
  value <- refuse_on_error(eval(expression, newdata, env), context)
  from_table <- any(
    names_reached(list(expression))$variables %in% names(newdata)
  )
  if (inherits(value, "formula")) {
    return(refuse_on_error(
      as.list(stats::model.frame(value, newdata, na.action = NULL)),
      context
    ))
  }
  if (!from_table && names_columns(value, newdata)) {
    require_columns(newdata, value, as.name(name))
    return(as.list(newdata)[value])
  }
  if (is.null(value) || is.list(value)) {
    return(value)
  }
  label <- if (is.name(expression)) as.character(expression) else name
  stats::setNames(list(value), label)
}

lists_columns <- function(expression, newdata) {
  is_column <- function(x) is.name(x) && as.character(x) %in% names(newdata)
  is_call_to(expression, c("c", "list")) &&
    is.null(names(expression)) &&
    all(vapply(as.list(expression)[-1], is_column, NA))
}

names_columns <- function(x, newdata) {
  is.character(x) && (length(x) != nrow(newdata) || all(x %in% names(newdata)))
}

#' Columns as a data frame like `newdata`, or a refusal if they do not fit it
#' @noRd
per_row_table <- function(columns, name, newdata) {
  fits <- function(x) is.atomic(x) && length(x) == nrow(newdata)
  if (!all(vapply(columns, fits, NA))) {
    refuse(
      "`",
      name,
      "` must have one value for each of the ",
      count_of(nrow(newdata), "row"),
      " of `newdata`."
    )
  }
  labels <- names(columns) %||% character(length(columns))
  names(columns) <- make.unique(replace(labels, labels == "", name))
  table <- list2DF(plain_data(as.list(columns)))
  table <- structure(table, row.names = attr(newdata, "row.names"))
  for (j in seq_along(table)) {
    refuse_rows(is.na(table[[j]]), table, j, "is missing")
  }
  table
}

population_weights <- function(columns, newdata) {
  if (is.null(columns)) {
    return(rep(1, nrow(newdata)))
  }
  if (length(columns) != 1) {
    refuse("`weights` must be one column.")
  }
  table <- per_row_table(columns, "weights", newdata)
  weights <- numeric_column(table, 1)
  refuse_rows(weights < 0, table, 1, "is negative")
  if (all(weights == 0)) {
    refuse("`weights` is zero in every row.")
  }
  weights
}

#' The groups of `by`
#' @return A list of `codes`, one for each row, and `table`, a data frame with
#'   a row for each group, in order.
#' @noRd
strata_of <- function(columns, newdata) {
  if (length(columns) == 0) {
    return(list(codes = rep(1L, nrow(newdata)), table = list2DF(nrow = 1)))
  }
  table <- per_row_table(columns, "by", newdata)
  runs <- equal_runs(table)
  codes <- replace(runs$order, runs$order, cumsum(runs$starts))
  table <- list2DF(lapply(table, `[`, runs$order[runs$starts]))
  clash <- names(table) %in% summary_columns
  names(table)[clash] <- paste0("by_", names(table)[clash])
  list(codes = codes, table = table)
}
