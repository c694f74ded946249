# A fit must work in a fresh process and must not hold its caller's frame, so it
# copies just the objects that its expressions reach.

#' Copy what some expressions reach into an environment of their own
#' @param expressions A list of language objects.
#' @param env The environment in which they were written.
#' @param masked A character vector of variables that are found elsewhere.
#' @param captured An environment to add to; what it holds is kept.
#' @return `captured`.
#' @noRd
capture_objects <- function(expressions, env, masked = character(),
                            captured = new.env(parent = globalenv())) {
  copies <- list(list(source = env, target = captured))

  copy_reached <- function(code, source, target, masked) {
    reached <- names_reached(code)
    for (name in setdiff(reached$variables, masked)) {
      copy_one(name, source, target, "any")
    }
    for (name in reached$functions) copy_one(name, source, target, "function")
  }

  copy_one <- function(name, source, target, mode) {
    if (exists(name, target, inherits = FALSE)) {
      return()
    }
    # A name may be a missing argument of the caller that the code never reads.
    value <- tryCatch(get0(name, source, mode), error = function(e) NULL)
    if (is.null(value) || identical(value, baseenv()[[name]])) {
      return()
    }
    target[[name]] <- value # first, so that a recursive function ends the walk
    if (holds_frame(value)) target[[name]] <- rehome(value)
  }

  rehome <- function(closure) {
    source <- environment(closure)
    copy <- Find(function(x) identical(x$source, source), copies)
    if (is.null(copy)) {
      copy <- list(source = source, target = new.env(parent = globalenv()))
      copies[[length(copies) + 1]] <<- copy
    }
    code <- c(as.list(formals(closure)), body(closure))
    copy_reached(code, source, copy$target, names(formals(closure)))
    closure <- utils::removeSource(closure)
    environment(closure) <- copy$target
    closure
  }

  copy_reached(expressions, env, captured, masked)
  captured
}

holds_frame <- function(x) {
  typeof(x) == "closure" && !isNamespace(environment(x))
}

#' The names that a list of language objects reads, and those that it calls
#' @noRd
names_reached <- function(code) {
  whole <- as.call(c(quote(`{`), unname(code)))
  variables <- all.vars(whole)
  every <- all.names(whole)
  as_variable <- all.names(whole, functions = FALSE)
  distinct <- unique(every)
  uses <- function(found) tabulate(match(found, distinct), length(distinct))
  functions <- distinct[uses(every) > uses(as_variable)]
  list(
    variables = setdiff(variables, "..."),
    functions = setdiff(functions, c("{", "(", "~", "+", "|"))
  )
}
