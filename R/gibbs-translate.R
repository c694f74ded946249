# Translates an R expression for C++ by evaluating it with nodes in place of the
# blocks. What depends on no block is computed here, once. Anything that is not
# known to mean the same in C++ raises an error, and the whole argument is then
# left to R.

#' A node, or a plain R value if `code` depends on no block
#' @param code An expression.
#' @param scope An environment, in which variables may hold nodes.
#' @param tape See R/gibbs-program.R.
#' @noRd
translate <- function(code, scope, tape) {
  if (is.symbol(code)) {
    name <- as.character(code)
    return(if (nzchar(name)) get(name, scope) else code)
  }
  if (!is.call(code)) {
    return(code)
  }
  tape$budget <- tape$budget - 1 # so that recursion ends
  if (tape$budget < 0) {
    stop("too long")
  }
  hint <- if (is.symbol(code[[1]])) as.character(code[[1]]) else ""
  f <- as_function(
    if (nzchar(hint)) hint else translate(code[[1]], scope, tape),
    scope
  )
  name <- known_name(f, hint)
  if (name %in% names(syntax_rules)) {
    return(syntax_rules[[name]](code, scope, tape))
  }
  arguments <- lapply(as.list(code)[-1], translate, scope, tape)
  translate_call(f, arguments, scope, tape, name)
}

as_function <- function(f, scope) {
  if (is_string(f)) {
    f <- get(f, scope, mode = "function")
  }
  stopifnot(is.function(f))
  f
}

#' The name of one of R's own functions that has a rule; or `""`
#' @param hint A string: the name by which the code called it.
#' @noRd
known_name <- function(f, hint = "") {
  if (is_users(f)) {
    return("")
  }
  is_named <- function(name) identical(f, get0(name, asNamespace("stats")))
  known <- c(
    names(syntax_rules),
    names(call_rules),
    names(mapping_rules),
    pure_functions
  )
  if (hint %in% known && is_named(hint)) hint else Find(is_named, known) %||% ""
}

is_users <- function(f) typeof(f) == "closure" && !isNamespace(environment(f))

translate_call <- function(f, arguments, scope, tape, name = known_name(f)) {
  if (is_users(f)) {
    return(inline(f, arguments, tape))
  }
  stopifnot(nzchar(name), !vapply(arguments, is.call, NA))
  if (name %in% names(mapping_rules)) {
    apply_to <- function(g, ...) {
      translate_call(as_function(g, scope), list(...), scope, tape)
    }
    return(do.call(mapping_rules[[name]](apply_to), arguments))
  }
  if (any(vapply(arguments, is_node, NA))) {
    return(do.call(call_rules[[name]], arguments))
  }
  # Their contents may change during the run.
  stopifnot(!vapply(arguments, typeof, "") %in% c("closure", "environment"))
  do.call(f, arguments)
}

#' Translate the body of a user's function
#' @noRd
inline <- function(f, arguments, tape) {
  stopifnot(!"..." %in% names(formals(f)))
  given <- as.list(match.call(f, as.call(c(quote(f), arguments))))[-1]
  frame <- list2env(given, parent = environment(f))
  lapply(setdiff(names(formals(f)), names(given)), function(name) {
    delayedAssign(
      name,
      translate(formals(f)[[name]], frame, tape),
      assign.env = frame
    )
  })
  translate(without_return(body(f)), frame, tape)
}

# return() means nothing more than its argument, at the very end of a function.
without_return <- function(code) {
  head <- if (is.call(code)) code[[1]]
  if (identical(head, quote(`{`)) && length(code) > 1) {
    code[[length(code)]] <- without_return(code[[length(code)]])
  }
  if (identical(head, quote(return))) code[[2]] else code
}

translate_assignment <- function(code, scope, tape) {
  stopifnot(is.symbol(code[[2]]))
  assign(as.character(code[[2]]), translate(code[[3]], scope, tape), scope)
}

# Calls whose arguments are not simply evaluated first.
syntax_rules <- list(
  `(` = function(code, scope, tape) translate(code[[2]], scope, tape),
  `{` = function(code, scope, tape) {
    lapply(as.list(code)[-1], translate, scope, tape)[[length(code) - 1]]
  },
  `<-` = translate_assignment,
  `=` = translate_assignment,
  `function` = function(code, scope, tape) eval(code, scope),
  `::` = function(code, scope, tape) eval(code, baseenv()),
  `$` = function(code, scope, tape) {
    code[[2]] <- translate(code[[2]], scope, tape)
    stopifnot(is.list(code[[2]]), !is_node(code[[2]]))
    eval(code, baseenv())
  },
  `if` = function(code, scope, tape) {
    test <- translate(code[[2]], scope, tape)
    stopifnot(!is_node(test))
    translate(if (test) code[[3]] else code[[4]], scope, tape)
  }
)
