# Ctrl-C stops the sampler wherever it is (see src/chain/interrupt.h). The run
# then ends with the latest copy of its chains, which all have the same length,
# so that the draws so far make a fit.

#' Do some work; or, on an interrupt, give the last value that it kept
#' @param interrupts An environment. An interrupt puts its condition in `first`,
#'   and no work is begun after that.
#' @param work A function of `keep`, itself a function of one value.
#' @noRd
until_interrupt <- function(interrupts, work) {
  kept <- NULL
  tryCatch(
    if (is.null(interrupts$first)) work(function(x) kept <<- x),
    interrupt = function(condition) {
      interrupts$first <- condition
      kept
    }
  )
}

#' Evaluate `code`, noting an interrupt and carrying on
#'
#' This is for gathering and saving draws. An interrupt that comes well after
#' the first is not held back, so that a save to a stalled disk can be stopped.
#' @inheritParams until_interrupt
#' @param code An expression, evaluated lazily.
#' @noRd
defer_interrupts <- function(interrupts, code) {
  withCallingHandlers(code, interrupt = function(condition) {
    interrupts$first <- interrupts$first %||% condition
    interrupts$time <- interrupts$time %||% seconds_now()
    if (seconds_now() - interrupts$time < 2) tryInvokeRestart("resume")
  })
}

#' Do what R does on an interrupt
#' @noRd
raise_interrupt <- function(condition) {
  signalCondition(condition)
  invokeRestart("abort")
}

#' Warn that a run was cut short, and stop unless a person can take it from here
#' @param fit A fit, or `NULL` if there are no draws.
#' @param goal A whole number: the draws that each chain was to have.
#' @param checkpoint A file name, or `NULL`.
#' @noRd
end_interrupted <- function(condition, fit, goal, checkpoint) {
  if (is.null(fit)) {
    raise_interrupt(condition)
  }
  warn(
    "Interrupted after ",
    count_of(coda::niter(fit)),
    " of ",
    count_of(goal, "draw"),
    " in each chain",
    if (interactive()) {
      ", which may not have converged. `extend_chains()` continues them."
    } else if (is.null(checkpoint)) {
      ". With a `checkpoint`, they would have been saved."
    } else {
      paste0(". The same call resumes from ", checkpoint, ".")
    },
    class = "hgibbs_interrupt"
  )
  if (!interactive()) {
    raise_interrupt(condition)
  }
}
