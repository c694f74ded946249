# Arguments such as `weights`, which are evaluated in the data. What the data
# lack is looked for where the argument was written, and then, as lm() would,
# where the formula was.

#' The call of the function that asks, and the calls that passed `...` to it
#' @return A list. Each element has a `call` and the `env` that made it.
#' @noRd
calls_through_dots <- function() {
  found <- list()
  for (n in seq_len(sys.nframe() - 1)) {
    call <- sys.call(sys.parent(n))
    found[[n]] <- list(call = call, env = parent.frame(n + 1))
    if (!has_argument(call, quote(...))) break
  }
  found
}

has_argument <- function(call, expression) {
  any(vapply(as.list(call)[-1], identical, NA, expression))
}

#' Tie an argument to the objects that it needs
#' @param expression The argument, unevaluated.
#' @param columns A character vector: the names in `data`.
#' @param calls A list from `calls_through_dots()`.
#' @param fallback The formula's environment.
#' @return A list of `expression` and `env`, or `NULL`.
#' @noRd
capture_row_argument <- function(expression, columns, calls, fallback) {
  # update() passes on what has been captured already.
  if (is.null(expression) || inherits(expression, "hgibbs_row_argument")) {
    return(expression)
  }
  env <- Find(function(x) has_argument(x$call, expression), calls)$env %||%
    fallback
  absent <- function(name) !exists(name, env) && exists(name, fallback)
  if (any(vapply(setdiff(all.vars(expression), columns), absent, NA))) {
    env <- fallback
  }
  env <- capture_objects(list(expression), env, columns)
  structure(
    list(expression = expression, env = env),
    class = "hgibbs_row_argument"
  )
}

evaluate_row_argument <- function(argument, name, data) {
  refuse_on_error(
    eval(argument$expression, data, argument$env),
    paste0("Cannot evaluate `", name, "`: ")
  )
}

#' The one value that `weights`, `offset` or `se` gives to every row
#' @noRd
check_single_value <- function(x, name) {
  if (!is_number(x)) {
    refuse(
      "`",
      name,
      "` must be one finite number, or have a value for each row.",
      if (is.character(x)) " Write a column's name without quotes.",
      if (is.logical(x) && name == "se") {
        " It gives the response's known standard errors, as in a meta-analysis."
      }
    )
  }
  as.double(x)
}

#' The values of a row argument on new data
#' @param given A value of `capture_row_argument()`.
#' @inheritParams evaluate_anew
#' @noRd
argument_anew <- function(given, name, model, newdata) {
  if (length(evaluate_row_argument(given, name, model$arguments$data)) == 1) {
    return(rep(model$frame[[paste0("(", name, ")")]][1], nrow(newdata)))
  }
  evaluate_anew(given$expression, given$env, model, newdata)
}

# R would recycle a short logical vector, and read a factor as row numbers.
check_subset <- function(subset, data) {
  if (mixes_signs(subset)) {
    refuse("`subset` mixes negative row numbers with others.")
  }
  if (
    is.factor(subset) ||
      !mode(subset) %in% c("NULL", "logical", "numeric", "character")
  ) {
    refuse("`subset` must be a logical vector, or row numbers or names.")
  }
  if (is.data.frame(data)) {
    check_subset_rows(subset, nrow(data))
  }
}

check_subset_rows <- function(subset, rows) {
  if (is.logical(subset) && !length(subset) %in% c(1, rows)) {
    refuse(
      "`subset` has ",
      count_of(length(subset), "value"),
      " for ",
      count_of(rows, "row"),
      "."
    )
  }
  if (is.numeric(subset)) {
    numbers <- subset[!is.na(subset)]
    is_column <- length(subset) == rows && rows > 1 && any(numbers == 0)
    if (is_column || !is_whole(numbers) || any(numbers > rows)) {
      refuse(
        "`subset` holds numbers, so they must be row numbers from 1 to ",
        count_of(rows),
        ". For a column of zeros and ones, write `subset = x == 1`."
      )
    }
  }
}

mixes_signs <- function(x) {
  is.numeric(x) && any(x < 0, na.rm = TRUE) && !isTRUE(all(x <= 0))
}
