# Evaluates a model's variables on new data, as they were on the fitted data.

#' The values of an expression on new data
#' @param expression A language object: a variable of the formula, or an
#'   argument such as `weights`.
#' @param env The environment of the objects that it reaches.
#' @param model A model.
#' @param newdata A value of `plain_data()`, with rows.
#' @noRd
evaluate_anew <- function(expression, env, model, newdata) {
  old <- row_variables(expression, env, model)
  require_columns(newdata, names(old), expression)
  if (is.name(expression)) {
    return(newdata[[names(old)]])
  }
  env <- with_fitted_data(expression, env, model)
  rows <- NROW(old[[1]])
  fitted <- suppressWarnings(eval(expression, env))
  # The fitted rows go along: they keep levels in place, and show whether a
  # row's value depends on the others.
  joined <- Map(join_columns, newdata[names(old)], old, names(old))
  value <- refuse_on_error(
    eval(freeze(expression, env, rows), joined, env),
    paste0("Cannot evaluate `", label_of(expression), "` on `newdata`: ")
  )
  new <- seq_len(nrow(newdata))
  if (!same_values(rows_of(value, -new), fitted)) {
    refuse(
      "`",
      label_of(expression),
      "` cannot be evaluated on `newdata`, because ",
      "a row's value depends on the other rows. Make it a column of the data, ",
      "and fit again."
    )
  }
  rows_of(value, new)
}

#' A child of `env` that holds the columns of the data that an expression uses
#' @noRd
with_fitted_data <- function(expression, env, model) {
  data <- as.list(model$arguments$data)
  list2env(data[names(data) %in% all.vars(expression)], parent = env)
}

#' Those of an expression's variables that had a value for each row of the data
#' @inheritParams evaluate_anew
#' @return A named list of the values, before any row was dropped.
#' @noRd
row_variables <- function(expression, env, model) {
  data <- model$arguments$data
  names <- names_reached(list(expression))$variables
  values <- lapply(stats::setNames(nm = names), function(name) {
    data[[name]] %||% env[[name]]
  })
  rows <- data_rows(model)
  Filter(function(x) !is.function(x) && NROW(x) == rows, values)
}

data_rows <- function(model) {
  given <- model$arguments
  if (is.data.frame(given$data)) {
    return(nrow(given$data))
  }
  NROW(eval(given$formula[[2]], given$data, environment(given$formula)))
}

require_columns <- function(newdata, names, expression) {
  absent <- setdiff(names, names(newdata))
  if (length(absent) > 0) {
    refuse(
      "`newdata` has no column ",
      enumerate(absent),
      if (!is.name(expression)) paste0(", for `", label_of(expression), "`"),
      "."
    )
  }
  if (length(names) == 0) {
    refuse(
      "`",
      label_of(expression),
      "` uses no column of the data, so it has no ",
      "values for `newdata`. Make it a column, and fit again."
    )
  }
  repeated <- intersect(names(newdata)[duplicated(names(newdata))], names)
  if (length(repeated) > 0) {
    refuse(
      "`newdata` has more than one column named ",
      enumerate(repeated),
      "."
    )
  }
}

#' Fix what an expression learns from the data, at any depth
#'
#' A summary such as `mean(x)` becomes its value, and a basis such as
#' `poly(x, 2)` gains its coefficients.
#' @param env An environment that holds the fitted data.
#' @param rows A whole number: the rows of those data.
#' @noRd
freeze <- function(expression, env, rows) {
  value <- tryCatch(suppressWarnings(eval(expression, env)), error = \(e) NULL)
  if (!is.atomic(value) || is.null(value)) {
    return(expression)
  }
  if (NROW(value) != rows) {
    return(value)
  }
  for (i in which(vapply(expression, is.call, NA))) {
    expression[[i]] <- freeze(expression[[i]], env, rows)
  }
  # scale() leaves the class of what it scaled.
  expression <- stats::makepredictcall(unclass(value), expression)
  stats::makepredictcall(value, expression)
}

rows_of <- function(x, rows) {
  if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]
}

same_values <- function(a, b) {
  if (is_text(a) || is_text(b)) {
    return(identical(labels_like(a, b), as.character(b)))
  }
  a <- as.double(unclass(a))
  b <- as.double(unclass(b))
  slack <- 1e-7 * diff(range(b, if (!any(is.finite(b))) 0, finite = TRUE))
  length(a) == length(b) &&
    identical(is.na(a), is.na(b)) &&
    all(a == b | abs(a - b) <= slack, na.rm = TRUE)
}

#' The new values of a column and then the old, in the old one's class
#' @noRd
join_columns <- function(new, old, name) {
  if (is_text(old)) {
    joined <- c(labels_like(new, old), as.character(old))
    levels <- union(levels(old), joined[!is.na(joined)])
    return(if (is.factor(old)) factor_like(joined, old, levels) else joined)
  }
  new <- numbers_like(new, old, name)
  if (is.matrix(old)) rbind(new, old) else as_class_of(c(new, old), old)
}

factor_like <- function(labels, old, levels = base::levels(old)) {
  structure(match(labels, levels), levels = levels, class = class(old))
}

as_class_of <- function(x, old) {
  kept <- attributes(old)
  `attributes<-`(x, kept[names(kept) %in% c("class", "units", "tzone")])
}

#' New values as the plain numbers, or logicals, that the fitted column held
#' @noRd
numbers_like <- function(new, old, name) {
  if (NCOL(new) != NCOL(old) || is.list(new)) {
    refuse(
      "`",
      name,
      "` must have ",
      count_of(NCOL(old), "column"),
      " of values in `newdata`, as it had in the fit."
    )
  }
  kind <- function(x) {
    c(intersect(class(x), c("Date", "POSIXct", "difftime")), "numeric")[1]
  }
  if (kind(new) != kind(old) && !all(is.na(new))) {
    refuse(
      "`",
      name,
      "` was ",
      kind(old),
      " in the fit, but is ",
      class(new)[1],
      " in `newdata`."
    )
  }
  if (inherits(new, "difftime")) {
    units(new) <- units(old)
  }
  numbers <- read_values(new, is.logical(old), name)
  if (is.matrix(old)) {
    dim(numbers) <- c(NROW(new), ncol(old))
    colnames(numbers) <- colnames(old)
  }
  numbers
}

read_values <- function(x, logical, name) {
  x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  values <- suppressWarnings(if (logical) as.logical(x) else as.double(x))
  unread <- is.na(values) & !is.na(x)
  if (logical && is.numeric(x)) {
    unread <- !is.na(x) & x != values
  }
  if (any(unread)) {
    refuse(
      "`",
      name,
      "` was ",
      if (logical) "logical" else "numeric",
      " in the fit, but `newdata` has ",
      enumerate(unique(x[unread]), "\"", 3),
      "."
    )
  }
  if (is.integer(x) && !logical) x else values
}

#' New values as a column of the model frame
#' @param old The fitted frame's column.
#' @noRd
frame_column <- function(new, old, name) {
  if (!is_text(old)) {
    return(numbers_like(new, old, name))
  }
  old <- as.factor(old)
  labels <- labels_like(new, old)
  column <- factor_like(labels, old)
  unseen <- is.na(column) & !is.na(labels)
  if (any(unseen)) {
    refuse(
      "`",
      name,
      "` has levels in `newdata` that were not fitted: ",
      enumerate(unique(labels[unseen]), "\""),
      ". The fit has ",
      enumerate(levels(old), "\""),
      ".",
      name_near_misses(unique(labels[unseen]), levels(old))
    )
  }
  column
}
