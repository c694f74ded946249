# A fit must work in a fresh process and must not hold its caller's frame, so it
# copies just the objects that its expressions reach.

#' Copy what some expressions reach into an environment of their own
#' @param expressions A list of language objects.
#' @param env The environment in which they were written.
#' @param masked A character vector of variables that are found elsewhere.
#' @param captured An environment to add to; what it holds is kept.
#' @return `captured`.
#' @noRd
capture_objects <- function(
  expressions,
  env,
  masked = character(),
  captured = new.env(parent = globalenv())
) {
  homes <- new_homes(list(list(source = env, target = captured)))
  copy_reached(expressions, env, captured, masked, homes)
  captured
}

#' A value whose functions and formulas hold only what they reach
#' @noRd
without_frames <- function(value, homes = new_homes()) {
  if (typeof(value) == "closure" || inherits(value, "formula")) {
    return(rehome(value, homes))
  }
  if (typeof(value) != "list") {
    return(value)
  }
  inner <- unclass(value)
  nested <- vapply(inner, is.recursive, NA)
  if (!any(nested)) {
    return(value)
  }
  inner[nested] <- lapply(inner[nested], without_frames, homes)
  `oldClass<-`(inner, oldClass(value))
}

# Which environments have been copied, and to where. Functions that shared an
# environment still do.
new_homes <- function(copies = list()) list2env(list(copies = copies))

home_of <- function(source, homes) {
  copy <- Find(function(x) identical(x$source, source), homes$copies)
  if (is.null(copy)) {
    copy <- list(source = source, target = new.env(parent = topenv(source)))
    homes$copies <- c(homes$copies, list(copy))
  }
  copy$target
}

rehome <- function(x, homes) {
  source <- environment(x)
  # An S4 generic's environment holds its methods, which its code does not name.
  if (is.null(source) || isNamespace(source) || isS4(x)) {
    return(x)
  }
  if (is.function(x)) {
    x <- utils::removeSource(x)
  }
  code <- if (is.function(x)) c(as.list(formals(x)), body(x)) else list(x)
  own <- if (is.function(x)) names(formals(x))
  environment(x) <- home_of(source, homes)
  copy_reached(code, source, environment(x), own, homes)
  x
}

copy_reached <- function(code, source, target, masked, homes) {
  reached <- names_reached(code)
  for (name in setdiff(reached$variables, masked)) {
    copy_object(name, "any", source, target, homes)
  }
  for (name in reached$functions) {
    copy_object(name, "function", source, target, homes)
  }
}

copy_object <- function(name, mode, source, target, homes) {
  if (exists(name, target, inherits = FALSE)) {
    return()
  }
  # The name may be unbound, or a missing argument that the code never reads.
  found <- tryCatch(list(get(name, source, mode = mode)), error = \(e) NULL)
  if (
    is.null(found) ||
      is_base_function(found[[1]], name) ||
      is_native_symbol(found[[1]], name, target)
  ) {
    return()
  }
  value <- by_reference(found[[1]], name)
  target[[name]] <- value # first, so that recursion ends the walk
  target[[name]] <- without_frames(value, homes)
}

# A copy of a package's S4 generic, such as Matrix's mean(), would be large, and
# would differ between processes. A call to it is neither.
by_reference <- function(value, name) {
  if (!isS4(value) || !is.function(value)) {
    return(value)
  }
  exports <- function(package) {
    name %in% getNamespaceExports(package) &&
      identical(getExportedValue(package, name), value)
  }
  package <- Find(exports, sort(loadedNamespaces(), method = "radix"))
  if (is.null(package)) {
    return(value)
  }
  generic <- call("::", as.name(package), as.name(name))
  dots <- formals(function(...) NULL)
  as.function(c(dots, bquote(.(generic)(...))), baseenv())
}

is_base_function <- function(value, name) {
  is.function(value) && identical(value, baseenv()[[name]])
}

# A package's own entry point is a pointer, and its namespace supplies it again.
is_native_symbol <- function(value, name, target) {
  inherits(value, "NativeSymbolInfo") && exists(name, parent.env(target))
}

#' The names that a list of language objects reads, and those that it calls
#' @noRd
names_reached <- function(code) {
  variables <- functions <- character()
  # `code` is a queue, since a long formula is too deep for recursion.
  i <- 0
  while ((i <- i + 1) <= length(code)) {
    if (is.symbol(code[[i]])) {
      variables[length(variables) + 1] <- as.character(code[[i]])
    } else if (is.call(code[[i]])) {
      parts <- evaluated_parts(code[[i]])
      if (is.symbol(parts[[1]])) {
        functions[length(functions) + 1] <- as.character(parts[[1]])
        parts <- parts[-1]
      }
      code[length(code) + seq_along(parts)] <- parts
    }
  }
  list(
    variables = unique(variables[!variables %in% c("", "...")]),
    functions = unique(functions[!functions %in% c("{", "(", "~", "+", "|")])
  )
}

# A call's function, and then those of its arguments that name objects.
evaluated_parts <- function(call) {
  parts <- as.list(unclass(call))
  switch(
    if (is.symbol(parts[[1]])) as.character(parts[[1]]) else "",
    `::` = ,
    `:::` = parts[1],
    `$` = ,
    `@` = parts[1:2],
    `function` = c(parts[1], as.list(parts[[2]]), parts[3]),
    parts
  )
}
