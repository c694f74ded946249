# A small value that tells a model from any other, in any R process. The data
# must be the same to the last bit. Numbers that are derived from them may round
# differently on another machine, so those are compared within a tolerance.

#' A model's fingerprint
#' @return A list of `data`, a string; and of two values of `sketch()`: `given`,
#'   of the user's other arguments, and `resolved`, of what was made of them.
#' @noRd
fingerprint <- function(model) {
  parts <- if (inherits(model, "hgibbs_glmm_model")) {
    regression_parts(model)
  } else {
    list(
      data = model$data,
      given = model[c("blocks", "scan", "keep")],
      resolved = model$columns
    )
  }
  list(
    data = checksum(plain_value(parts$data)),
    given = sketch(parts$given),
    resolved = sketch(parts$resolved)
  )
}

# The same call can resolve differently under other contrasts, another locale or
# other default priors.
regression_parts <- function(model) {
  given <- model$arguments
  code <- c(given$formula, lapply(given$row_arguments, `[[`, "expression"))
  used <- intersect(names(given$data), unlist(lapply(code, all.vars)))
  data <- as.list(given$data)[sort(as.character(used), method = "radix")]
  given$data <- NULL
  resolved <- c(
    "columns",
    "categories",
    "unit",
    "coefficients",
    "terms",
    "family_parameters",
    "anchor"
  )
  list(
    data = data,
    given = list(given, c(model$frame)),
    resolved = list(
      unclass(model)[resolved],
      lapply(model$groups, `[`, c("labels", "codes"))
    )
  )
}

#' What two fingerprints differ in, as a string; `NULL` if in nothing
#' @noRd
fingerprint_difference <- function(a, b) {
  if (!identical(a$data, b$data) || !same_sketch(a$given, b$given, 1e-8)) {
    return("another model or other data")
  }
  # A number that should be zero, such as the mean of a centred response, is all
  # rounding. The largest numbers show how much of that there can be.
  noise <- 1e-10 * max(1, a$resolved$sizes)
  if (!same_sketch(a$resolved, b$resolved, 1e-6, noise)) {
    paste(
      "another model: the call is the same, but its contrasts, its order of",
      "levels or its default priors were different"
    )
  }
}

#' A value in brief
#' @return A list of `layout`, a checksum of all but its real numbers;
#'   `numbers`, a few for each vector of those; and their `sizes`.
#' @noRd
sketch <- function(x) {
  rows <- list(matrix(0, 0, 2))
  set_aside <- function(x) {
    finite <- is.finite(x)
    rows[[length(rows) + 1]] <<- sketch_numbers(unclass(x)[finite])
    list(length(x), dim(x), dimnames(x), names(x), which(!finite), x[!finite])
  }
  layout <- checksum(plain_value(x, set_aside))
  rows <- unname(do.call(rbind, rows))
  list(layout = layout, numbers = rows[, 1], sizes = rows[, 2])
}

# Sums with uneven weights change if any number does, or if two change places.
sketch_numbers <- function(x) {
  if (length(x) <= 4) {
    return(cbind(x, abs(x)))
  }
  i <- seq_along(x)
  sums <- c(sum(x * sin(i)), sum(x * cos(sqrt(2) * i)))
  cbind(sums, sum(abs(x)) / sqrt(length(x)))
}

same_sketch <- function(a, b, tolerance, noise = 0) {
  identical(a$layout, b$layout) &&
    !any(abs(a$numbers - b$numbers) > tolerance * a$sizes + noise, na.rm = TRUE)
}

checksum <- function(x) {
  path <- tempfile()
  on.exit(unlink(path))
  # Version 2 writes a vector by its values, however R holds it.
  saveRDS(x, path, version = 2, compress = FALSE)
  file <- file(path, "r+b")
  writeBin(raw(14), file) # over the header, which names the version of R
  close(file)
  unname(tools::md5sum(path))
}

#' A value without what varies between processes: byte code, source references
#' and the order of an environment's objects
#' @param real A function that gives what stands for a vector of doubles.
#' @param within A list of the environments that are being described already.
#' @noRd
plain_value <- function(x, real = identity, within = list()) {
  if (is.function(x) || is.language(x)) {
    exact <- c("keepNA", "keepInteger", "niceNames", "hexNumeric")
    list(deparse(x, control = exact), plain_value(environment(x), real, within))
  } else if (is.environment(x)) {
    plain_environment(x, real, within)
  } else if (is.list(x)) {
    lapply(unclass(x), plain_value, real, within)
  } else if (isS4(x)) {
    plain_value(attributes(x), real, within)
  } else if (is.factor(x)) {
    coding <- plain_value(attr(x, "contrasts"), real, within)
    list(as.integer(x), levels(x), is.ordered(x), coding)
  } else if (is.double(x)) {
    real(x)
  } else {
    x
  }
}

plain_environment <- function(env, real, within) {
  if (nzchar(environmentName(env)) || any(vapply(within, identical, NA, env))) {
    return(environmentName(env))
  }
  names <- sort(names(env), method = "radix")
  plain_value(mget(names, env), real, c(within, env))
}
