# Ctrl-C ends a run between two rounds of sweeps, when all chains have the same
# length, so that the draws so far make a fit.

#' Evaluate `code`, noting an interrupt and carrying on
#'
#' One that comes well after the first is not held back, so that a user's block
#' that never returns can still be stopped.
#' @param interrupts An environment. It gains `first`, the condition.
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

warn_interrupted <- function(draws, goal) {
  warn(
    "Interrupted after ",
    count_of(draws),
    " of ",
    count_of(goal, "draw"),
    " in each chain, which may not have converged. `extend_chains()` ",
    "continues them.",
    class = "hgibbs_interrupt"
  )
}
