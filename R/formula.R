# Splits an lme4 formula into its coefficients' part and its group terms. All of
# it works on language objects; nothing is deparsed and parsed again.

#' Split a formula
#' @param formula The user's formula.
#' @param dot A character vector: the variables that `.` may stand for.
#' @return A list of `formula` (with any `.` spelled out), `fixed` (the terms
#'   of the coefficients) and `bars`. Each bar has `terms` (of its columns),
#'   `correlated`, `by` (a list of the grouping expressions) and `group` (their
#'   name).
#' @noRd
split_formula <- function(formula, dot) {
  parts <- extract_bars(formula[[3]])
  fixed <- parts$fixed %||% 1
  if ("." %in% all.vars(fixed)) {
    grouping <- lapply(parts$bars, function(bar) all.vars(bar[[3]]))
    dot <- setdiff(dot, c(all.vars(formula[[2]]), unlist(grouping)))
    fixed <- spell_out_dot(fixed, dot)
    formula[[3]] <- add_up(c(fixed, lapply(parts$bars, in_parentheses)))
  }
  refuse_too_many_terms(fixed)
  refuse_misplaced_offsets(fixed)
  lapply(c(fixed, lapply(parts$bars, `[[`, 2)), refuse_idle_powers)
  env <- environment(formula)
  check_special_calls(list(
    formula = formula,
    fixed = terms_of(fixed, env),
    bars = flatten(lapply(parts$bars, expand_bar, env))
  ))
}

check_formula <- function(formula) {
  if (is.list(formula)) {
    refuse("`formula` must be one formula; a list of them is not supported.")
  }
  if (!inherits(formula, "formula") || length(formula) != 3) {
    refuse(
      "`formula` must be a formula with a response, such as y ~ x + (1 | g)",
      if (is.character(formula)) "; convert text with as.formula()",
      "."
    )
  }
  if (is_call_to(formula[[2]], "|")) {
    refuse(
      "The response cannot contain `|`. Use the `weights` or `se` argument, ",
      "or cbind(successes, failures)."
    )
  }
  formula
}

is_call_to <- function(x, names) {
  is.call(x) && is.name(x[[1]]) && as.character(x[[1]]) %in% names
}

is_bar <- function(x) is_call_to(x, c("|", "||"))

in_parentheses <- function(x) call("(", x)

flatten <- function(lists) as.list(unlist(lists, recursive = FALSE))

add_up <- function(parts) Reduce(function(a, b) call("+", a, b), parts)

#' The name of a variable or an expression, without backticks around a name
#' @noRd
label_of <- function(x) if (is.name(x)) as.character(x) else deparse1(x)

#' Take the group terms out of a right-hand side
#' @return A list of `fixed`, which is `NULL` if nothing is left, and `bars`.
#' @noRd
extract_bars <- function(x) {
  if (!has_bar(x)) {
    return(list(fixed = x, bars = list()))
  }
  if (is_call_to(x, "(")) {
    return(if (is_bar(x[[2]])) list(bars = c(x[[2]])) else extract_bars(x[[2]]))
  }
  parts <- summands(x)
  if (identical(parts$terms, list(x))) {
    refuse_misplaced_bar(x)
  }
  fixed <- bars <- NULL
  for (i in seq_along(parts$terms)) {
    term <- parts$terms[[i]]
    if (parts$signs[i] > 0) {
      found <- extract_bars(term)
      fixed <- add_up(c(fixed, found$fixed))
      bars <- c(bars, found$bars)
    } else if (has_bar(term)) {
      refuse_misplaced_bar(call("-", term))
    } else {
      fixed <- call("-", fixed %||% 1, term)
    }
  }
  list(fixed = fixed, bars = bars)
}

#' The `terms` of a sum, and their `signs`
#'
#' This and `formula_parts()` loop: a long formula is too deep for recursion.
#' @noRd
summands <- function(x) {
  terms <- list()
  signs <- numeric()
  while (is_call_to(x, c("+", "-"))) {
    signs[length(signs) + 1] <- if (is_call_to(x, "+")) 1 else -1
    terms[length(signs)] <- list(x[[length(x)]])
    if (length(x) == 2) {
      return(list(terms = rev(terms), signs = rev(signs)))
    }
    x <- x[[2]]
  }
  list(terms = c(list(x), rev(terms)), signs = c(1, rev(signs)))
}

# A bar inside an ordinary function, such as I(), is R's own operator.
has_bar <- function(x) {
  is_group_term <- function(x) is_bar(x) || is_covariance_structure(x)
  any(c("|", "||") %in% all.names(x)) &&
    !is.null(Find(is_group_term, formula_parts(x)))
}

#' A list of `x`, and of the operands of its formula operators at any depth
#' @noRd
formula_parts <- function(x) {
  parts <- list(x)
  i <- 0
  while ((i <- i + 1) <= length(parts)) {
    if (is_call_to(parts[[i]], formula_operators)) {
      operands <- as.list(parts[[i]])[-1]
      parts[length(parts) + seq_along(operands)] <- operands
    }
  }
  parts
}

formula_operators <- c("+", "-", "*", "/", ":", "^", "(", "%in%")

refuse_misplaced_bar <- function(x) {
  if (is_covariance_structure(x)) {
    refuse(
      "The covariance structure in `",
      label_of(x),
      "` is not supported. Write (x | g) for an unstructured covariance or ",
      "(x || g) for a diagonal one, or give a known covariance in `cov`. For ",
      "a logical or, use I(a | b)."
    )
  }
  refuse(
    "In `",
    label_of(x),
    "`, a group term must stand in parentheses and be ",
    "added to the rest, as in x + (1 | g). For a logical or, use I(a | b)."
  )
}

spell_out_dot <- function(fixed, variables) {
  if (length(variables) == 0) {
    refuse("The formula has a `.`, but `data` has no other column for it.")
  }
  everything <- in_parentheses(add_up(lapply(variables, as.name)))
  do.call(substitute, list(fixed, list(. = everything)))
}

terms_of <- function(right, env, response = NULL) {
  formula <- as.call(c(quote(`~`), response, right))
  refuse_on_error(
    stats::terms(structure(formula, class = "formula", .Environment = env)),
    paste0("Cannot read `", label_of(right), "` in the formula: ")
  )
}

variables_of <- function(terms) as.list(attr(terms, "variables"))[-1]

#' One bar for each group that `(x | g/h)` names
#' @noRd
expand_bar <- function(bar, env) {
  columns <- terms_of(bar[[2]], env)
  groups <- terms_of(bar[[3]], env)
  uses <- attr(groups, "factors")
  empty <- length(attr(columns, "factors")) + attr(columns, "intercept") == 0
  fault <- if (has_bar(bar[[2]]) || has_bar(bar[[3]])) {
    "has more than one bar"
  } else if (length(c(attr(columns, "offset"), attr(groups, "offset"))) > 0) {
    "has an offset, which belongs outside it"
  } else if (length(uses) == 0) {
    "names no grouping variable"
  } else if (empty) {
    "has no columns"
  }
  if (!is.null(fault)) {
    refuse("The group term `(", label_of(bar), ")` ", fault, ".")
  }
  lapply(seq_len(ncol(uses)), function(j) {
    by <- variables_of(groups)[uses[, j] > 0]
    list(
      terms = columns,
      correlated = is_call_to(bar, "|"),
      by = by,
      group = paste(vapply(by, label_of, ""), collapse = ":")
    )
  })
}

#' The terms of a frame that has every variable of a split formula
#' @noRd
frame_terms <- function(parts) {
  in_bars <- lapply(parts$bars, function(bar) {
    c(variables_of(bar$terms), bar$by)
  })
  variables <- unique(c(variables_of(parts$fixed), unlist(in_bars)))
  terms_of(
    add_up(c(1, variables)),
    environment(parts$formula),
    parts$formula[[2]]
  )
}
