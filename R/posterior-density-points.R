# Reads `at`, the points at which posterior_density() is wanted.

point_labels <- function(at) if (is.matrix(at)) colnames(at) else names(at)

#' `at` as a matrix with a row for each point, and the target's `columns`
#' @param in_order `TRUE` or `FALSE`: may its values do without names?
#' @noRd
read_points <- function(at, target, columns, in_order) {
  wanted <- target$names[columns]
  at <- as_point_rows(at, target, columns)
  if (!is.numeric(at) || anyNA(at)) {
    refuse("`at` must hold numbers, none of them missing.")
  }
  plain <- is.null(colnames(at)) && (in_order || length(wanted) == 1)
  if (plain && ncol(at) == length(wanted)) {
    colnames(at) <- wanted
  }
  absent <- setdiff(wanted, colnames(at))
  if (length(absent) > 0) {
    refuse("`at` has no value for ", enumerate(absent), ".")
  }
  at[, wanted, drop = FALSE] + 0
}

as_point_rows <- function(at, target, columns) {
  if (is.data.frame(at)) {
    return(as.matrix(at[intersect(names(at), target$names)]))
  }
  if (is.list(at)) {
    at <- check_named_list(at, "at")
    return(t(unlist(unname(Map(named_elements, at, names(at), list(target))))))
  }
  if (!is.atomic(at) || is.null(at)) {
    refuse("`at` must be a matrix, a data frame, a vector or a named list.")
  }
  if (is_whole_value(at, target, columns)) {
    t(named_elements(at, target$variables[columns[1]], target))
  } else if (is.matrix(at)) {
    unclass(at)
  } else if (length(columns) == 1 && !target$names[columns] %in% names(at)) {
    matrix(at)
  } else {
    t(at)
  }
}

# A whole symmetric matrix or simplex has more elements than it has columns.
is_whole_value <- function(at, target, columns) {
  name <- target$variables[columns[1]]
  shape <- target$shapes[[match(name, names(target$shapes))]]
  length(columns) > 1 &&
    length(shape) > length(columns) &&
    identical(extent(at), extent(shape))
}

#' A value of a block or a column, with the names of its elements
#' @noRd
named_elements <- function(value, name, target) {
  labels <- target$names[columns_named(name, target, "at")]
  shape <- target$shapes[[match(name, names(target$shapes))]]
  if (length(value) == length(shape)) {
    labels <- element_names(list(name = name, shape = shape))
  }
  if (length(value) != length(labels)) {
    refuse(
      "`at` must give `",
      name,
      "` ",
      count_of(length(labels), "value"),
      "."
    )
  }
  stats::setNames(c(as.matrix(value)), labels)
}
