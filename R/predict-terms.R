# Reads `re.form`: which group effects a prediction includes.

#' The group terms that `re.form` keeps
#' @param model A model.
#' @param re_form `NULL` for all, `NA` for none, or a formula of group terms.
#' @return A list of the model's terms. Each gains its `number`, its count of
#'   `levels`, `first_effect` (the count of effects before its own), `used` (a
#'   flag for each column) and `variables` (those that the used columns read).
#' @noRd
chosen_terms <- function(model, re_form) {
  levels <- vapply(model$terms, \(x) length(model$groups[[x$factor]]$labels), 1)
  sizes <- levels * lengths(lapply(model$terms, `[[`, "labels"))
  sources <- lapply(model$terms, column_sources, model$frame)
  used <- lapply(sources, function(x) rep(is.null(re_form), length(x)))
  for (bar in re_form_bars(re_form)) {
    used <- Map(`|`, used, columns_of_bar(bar, model, sources))
  }
  terms <- lapply(seq_along(used), function(i) {
    c(
      model$terms[[i]],
      list(
        number = i,
        levels = levels[i],
        first_effect = sum(sizes[seq_len(i - 1)]),
        used = used[[i]],
        variables = unique(flatten(sources[[i]][used[[i]]]))
      )
    )
  })
  Filter(function(x) any(x$used), terms)
}

re_form_bars <- function(re_form) {
  if (is.null(re_form) || identical(re_form, NA)) {
    return(list())
  }
  parts <- if (inherits(re_form, "formula")) {
    extract_bars(re_form[[length(re_form)]])
  }
  # A model's whole formula is accepted, but ~ g is a slip for ~ (1 | g).
  if (
    is.null(parts) ||
      (length(re_form) == 2 && length(all.vars(parts$fixed)) > 0)
  ) {
    refuse(
      "`re.form` must be NULL, NA, or a formula of group terms such as ",
      "~ (1 | g)."
    )
  }
  flatten(lapply(parts$bars, expand_bar, baseenv()))
}

#' For the intercept and then each term of a formula, a list of its variables
#' @noRd
term_sources <- function(terms) {
  uses <- attr(terms, "factors")
  own <- lapply(seq_along(attr(terms, "term.labels")), function(j) {
    variables_of(terms)[uses[, j] > 0]
  })
  c(list(list()), own)
}

#' For each column of a group term, a list of the variables that it reads
#' @noRd
column_sources <- function(term, frame) {
  recipe <- term$recipe
  sources <- term_sources(recipe$terms)
  if (length(sources) == 1) {
    return(sources)
  }
  x <- stats::model.matrix(
    recipe$terms,
    frame[1, , drop = FALSE],
    recipe$contrasts
  )
  sources[attr(x, "assign")[recipe$kept] + 1]
}

#' For each of the model's terms, a flag for the columns that a bar names
#' @noRd
columns_of_bar <- function(bar, model, sources) {
  key <- function(variables) deparse1(sort(vapply(variables, label_of, "")))
  wanted <- vapply(term_sources(bar$terms), key, "")
  if (attr(bar$terms, "intercept") == 0) {
    wanted <- wanted[-1]
  }
  found <- lapply(seq_along(sources), function(i) {
    by <- model$groups[[model$terms[[i]]$factor]]$by
    keys <- vapply(sources[[i]], key, "")
    ifelse(key(by) == key(bar$by) & keys %in% wanted, keys, NA)
  })
  if (!all(wanted %in% unlist(found))) {
    refuse(
      "`re.form` has the term `(",
      label_of(bar$terms[[2]]),
      " | ",
      bar$group,
      ")`, which matches none in the model."
    )
  }
  lapply(found, Negate(is.na))
}
