# A short text that is the same for the same model and data, in any R process.

#' What the user gave that decides the draws. Numbers derived from it are left
#' out, since they may round differently on another machine.
#' @noRd
model_inputs <- function(model) {
  if (!inherits(model, "hgibbs_glmm_model")) {
    return(model[c("blocks", "data", "scan", "keep")])
  }
  model$arguments$data <- NULL
  list(model$arguments, c(model$frame), model$plan)
}

fingerprint <- function(x) {
  path <- tempfile()
  on.exit(unlink(path))
  # Version 2 writes a vector by its values, however R holds it.
  saveRDS(plain_value(x), path, version = 2, compress = FALSE)
  file <- file(path, "r+b")
  writeBin(raw(14), file) # over the header, which names the version of R
  close(file)
  unname(tools::md5sum(path))
}

#' A value without what varies between processes: byte code, source references
#' and the order of an environment's objects
#' @param within A list of the environments that are being described already.
#' @noRd
plain_value <- function(x, within = list()) {
  if (is.function(x) || is.language(x)) {
    exact <- c("keepNA", "keepInteger", "niceNames", "hexNumeric")
    list(deparse(x, control = exact), plain_value(environment(x), within))
  } else if (is.environment(x)) {
    plain_environment(x, within)
  } else if (is.list(x)) {
    lapply(unclass(x), plain_value, within)
  } else {
    x
  }
}

plain_environment <- function(env, within) {
  if (nzchar(environmentName(env)) || any(vapply(within, identical, NA, env))) {
    return(environmentName(env))
  }
  names <- sort(names(env), method = "radix")
  plain_value(mget(names, env), c(within, env))
}
