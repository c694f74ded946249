# The rows that a prediction is for. They are a list of:
#   frame     a model frame of the complete rows; columns that are not needed
#             repeat a fitted value
#   levels    for each grouping factor that is needed, each row's level
#   complete  for every row that was asked for, whether it is in `frame`
#   names     the row names of them all
#   response  in a prediction, the value of `prediction_response()`

fitted_rows <- function(model) {
  list(
    frame = model$frame,
    levels = lapply(model$groups, `[[`, "codes"),
    complete = rep(TRUE, nrow(model$frame)),
    names = attr(model$frame, "row.names")
  )
}

#' The rows of `newdata`
#' @param model A model.
#' @param terms A list from `chosen_terms()`.
#' @param allow_new `TRUE` or `FALSE`: accept levels that were not fitted?
#' @param extra A named list of further columns of the frame, already evaluated.
#' @noRd
new_rows <- function(model, newdata, terms, allow_new, extra = list()) {
  fixed <- variables_of(model$coefficients$recipe$terms)
  variables <- unique(c(fixed, flatten(lapply(terms, `[[`, "variables"))))
  columns <- c(
    new_columns(model, newdata, variables),
    new_argument(model, newdata, "offset"),
    extra
  )
  factors <- unique(vapply(terms, `[[`, 1, "factor"))
  grouping <- lapply(model$groups[factors], function(group) {
    lapply(group$by, new_values, model, newdata)
  })
  complete <- rep(TRUE, nrow(newdata))
  for (x in Filter(anyNA, c(columns, flatten(grouping)))) {
    complete <- complete & stats::complete.cases(x)
  }
  keep <- if (all(complete)) identity else function(x) rows_of(x, complete)
  names <- attr(newdata, "row.names")
  frame <- fill_frame(model$frame, lapply(columns, keep), keep(names))
  for (name in names(Filter(is.double, columns))) {
    refuse_rows(
      abs(frame[[name]]) > 1e100,
      frame,
      name,
      "is infinite, or past 1e100,"
    )
  }
  warn_unless_estimable(model, frame)
  levels <- vector("list", length(model$groups))
  levels[factors] <- Map(
    function(f, x) match_levels(f, model, lapply(x, keep), allow_new),
    factors,
    grouping
  )
  list(frame = frame, levels = levels, complete = complete, names = names)
}

check_newdata <- function(newdata) {
  if (is.list(newdata) && !is.data.frame(newdata)) {
    newdata <- refuse_on_error(list2DF(newdata), "`newdata` is not a table: ")
  }
  if (!is.data.frame(newdata)) {
    refuse("`newdata` must be a data frame, not a ", class(newdata)[1], ".")
  }
  if (nrow(newdata) == 0) {
    refuse("`newdata` has no rows.")
  }
  plain_data(newdata)
}

new_values <- function(variable, model, newdata) {
  evaluate_anew(variable, environment(model$arguments$formula), model, newdata)
}

#' Some of the formula's variables on new data, named as in the frame
#' @noRd
new_columns <- function(model, newdata, variables) {
  old <- .subset(model$frame, frame_positions(model$frame, variables))
  values <- lapply(variables, new_values, model, newdata)
  stats::setNames(Map(frame_column, values, old, names(old)), names(old))
}

#' The frame's column for an argument such as `offset`, in a list; or no column
#' @noRd
new_argument <- function(model, newdata, name) {
  given <- model$arguments$row_arguments[[name]]
  if (is.null(given)) {
    return(list())
  }
  column <- paste0("(", name, ")")
  values <- argument_anew(given, name, model, newdata)
  stats::setNames(
    list(numbers_like(values, model$frame[[column]], name)),
    column
  )
}

#' A frame like `old`, with these `columns` and row names
#' @noRd
fill_frame <- function(old, columns, row_names) {
  frame <- as.list(old)
  spare <- !names(frame) %in% names(columns)
  frame[spare] <- lapply(frame[spare], rows_of, rep(1L, length(row_names)))
  frame[names(columns)] <- columns
  structure(
    frame,
    na.action = NULL,
    row.names = row_names,
    class = "data.frame"
  )
}

#' Some of the complete rows, by position
#' @noRd
slice_rows <- function(rows, which) {
  names <- seq_along(which)
  list(
    frame = fill_frame(rows$frame, lapply(rows$frame, rows_of, which), names),
    levels = lapply(rows$levels, `[`, which),
    complete = rep(TRUE, length(which)),
    names = names
  )
}

#' The combinations of the coefficients' columns that were zero in every row
#' @return A matrix with a column for each dropped column, or `NULL`.
#' @noRd
aliases <- function(model) {
  recipe <- model$coefficients$recipe
  first <- model$frame[1, , drop = FALSE]
  if (ncol(full_matrix(recipe, first)) == length(recipe$kept)) {
    return(NULL)
  }
  x <- full_matrix(recipe, model$frame)
  dropped <- setdiff(seq_len(ncol(x)), recipe$kept)
  null <- diag(ncol(x))[, dropped, drop = FALSE]
  kept <- qr(x[, recipe$kept, drop = FALSE], tol = 0)
  null[recipe$kept, ] <- -qr.coef(kept, x[, dropped])
  `colnames<-`(null, colnames(x)[dropped])
}

full_matrix <- function(recipe, frame) {
  model_matrix(recipe$terms, frame, recipe$contrasts)
}

warn_unless_estimable <- function(model, frame) {
  null <- aliases(model)
  if (is.null(null)) {
    return()
  }
  outside <- unlist(lapply(row_chunks(nrow(frame), nrow(null)), function(i) {
    x <- full_matrix(model$coefficients$recipe, frame[i, , drop = FALSE])
    rowSums(abs(x %*% null) > 1e-6 * (1 + abs(x) %*% abs(null))) > 0
  }))
  if (any(outside)) {
    warn(
      "The fitted data say nothing about rows ",
      enumerate(rownames(frame)[outside], ""),
      " of `newdata`: their predictions take the dropped ",
      enumerate(colnames(null)),
      " as zero.",
      class = "hgibbs_not_estimable"
    )
  }
}

#' Consecutive runs of rows, each of which fills about 16 MB at this width
#' @noRd
row_chunks <- function(rows, width) {
  size <- max(1, 2^21 %/% width)
  starts <- seq(1, by = size, length.out = ceiling(rows / size))
  lapply(starts, function(start) start:min(rows, start + size - 1))
}

#' The rows of the data that were fitted, before any transformation
#' @noRd
fitted_data <- function(model) {
  given <- model$arguments
  data <- given$data
  formula <- given$formula
  known <- attr(data, "row.names") %||%
    rownames(as.matrix(eval(formula[[2]], data, environment(formula)))) %||%
    seq_len(data_rows(model))
  names <- attr(model$frame, "row.names")
  rows <- match(names, known)
  # A `subset` that repeats a row numbers the copies.
  rows[is.na(rows)] <- match(sub("[.][0-9]+$", "", names[is.na(rows)]), known)
  columns <- if (is.data.frame(data)) as.list(data) else list()
  written <- list(expression = formula, env = environment(formula))
  for (x in c(list(written), given$row_arguments)) {
    found <- row_variables(x$expression, x$env, model)
    columns[names(found)] <- found
  }
  columns <- lapply(columns, rows_of, rows)
  structure(columns, row.names = names, class = "data.frame")
}
