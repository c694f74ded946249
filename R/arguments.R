# Checks of users' arguments. Each takes the value `x` and the string `name`,
# and gives the value back in its plain form or refuses.

`%||%` <- function(x, y) if (is.null(x)) y else x

is_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

is_whole <- function(x) !is.double(x) || all(x == trunc(x))

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

check_number <- function(x, name) {
  if (!is_number(x)) {
    refuse("`", name, "` must be one finite number.")
  }
  as.double(x)
}

check_positive <- function(x, name) {
  if (!is_number(x) || x <= 0) {
    refuse("`", name, "` must be one finite number above zero.")
  }
  as.double(x)
}

check_count <- function(x, name, least = 1, most = .Machine$integer.max) {
  if (!is_number(x) || x != round(x) || x < least || x > most) {
    refuse(
      "`",
      name,
      "` must be one whole number from ",
      count_of(least),
      " to ",
      count_of(most),
      "."
    )
  }
  as.double(x)
}

check_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) {
    refuse("`", name, "` must be TRUE or FALSE.")
  }
  isTRUE(x)
}

check_level <- function(x, name = "level") {
  if (!is_number(x) || x <= 0 || x >= 1) {
    refuse("`", name, "` must be one number between 0 and 1.")
  }
  as.double(x)
}

check_choice <- function(x, name, choices) {
  if (!is_string(x) || !x %in% choices) {
    refuse("`", name, "` must be one of ", enumerate(choices, "\"", Inf), ".")
  }
  x
}

#' The same for an argument whose default lists its choices, the first preferred
#' @noRd
check_option <- function(x, name) {
  choices <- eval(formals(sys.function(sys.parent()))[[name]])
  if (identical(x, choices)) x[1] else check_choice(x, name, choices)
}

check_named_list <- function(x, name) {
  labels <- names(x) %||% character(length(x))
  if (!is.list(x) || anyNA(labels) || !all(nzchar(labels))) {
    refuse("`", name, "` must be a list with a name for every element.")
  }
  if (anyDuplicated(labels)) {
    twice <- unique(labels[duplicated(labels)])
    refuse("`", name, "` names ", enumerate(twice), " more than once.")
  }
  x
}
