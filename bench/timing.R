# What the benchmarks share.

timed <- function(code) {
  gc()
  started <- Sys.time()
  list(value = code, seconds = as.double(Sys.time() - started, units = "secs"))
}

# The seconds that `code` takes in a child process: Inf past `limit`, and NA if
# it fails.
seconds_within <- function(limit, code) {
  job <- parallel::mcparallel(timed(code)$seconds, silent = TRUE)
  seconds <- parallel::mccollect(job, wait = FALSE, timeout = limit)[[1]]
  if (is.null(seconds)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
    return(Inf)
  }
  if (is.numeric(seconds)) seconds else NA
}

fit_case <- function(case, ...) {
  suppressMessages(suppressWarnings(
    gibbs_glmm(case$formula, case$data, case$family, seed = 1, ...)
  ))
}
