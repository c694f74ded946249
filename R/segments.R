# Takes chains to their goal. That is one call into C++, unless the run has a
# checkpoint or is on workers: then it is cut into segments, and what has been
# drawn is gathered and saved after each.
#
# A run in progress is a fit's record (see R/fit.R) with one more element,
# `columns`: for each chain, a matrix of its draws so far.

# Enough sweeps to time, and few enough to find a fault at once.
first_segment <- 10

#' Advance a run until each chain has `goal` draws, or until an interrupt
#' @param record A run in progress.
#' @param goal A whole number.
#' @param settings A list from `chain_settings()`.
#' @param checkpoint A list from `open_checkpoint()`, or `NULL`.
#' @param interrupts An environment, which `defer_interrupts()` writes to.
#' @return The run in progress.
#' @noRd
advance_to_goal <- function(record, goal, settings, checkpoint, interrupts) {
  stride <- effect_stride(record, goal)
  first <- sweeps_done(record)
  last <- settings$warmup + goal * settings$thin
  bar <- progress_bar(last - first, progress_delay(settings))
  watch <- function(done) bar(sweeps_done(record) + done - first)
  on_workers <- settings$backend == "future"
  advance <- if (on_workers) advance_on_workers else advance_here
  sweeps <- if (on_workers || !is.null(checkpoint)) first_segment else Inf
  started <- seconds_now()
  while (sweeps_done(record) < last && is.null(interrupts$first)) {
    begun <- seconds_now()
    is_first <- sweeps_done(record) == first
    sweeps <- min(sweeps, last - sweeps_done(record))
    run <- describe_run(record, settings, sweeps, stride)
    segment <- until_interrupt(interrupts, function(keep) {
      advance(record$model, record$chains, run, watch, keep)
    })
    if (is.null(segment)) {
      break
    }
    record <- join_segment(record, segment, run)
    save_checkpoint(checkpoint, record, is_first)
    now <- seconds_now()
    sweeps <- next_segment(sweeps, segment$pace, now - begun, now - started)
  }
  record
}

#' The sweeps of the next segment
#'
#' Segments double up to a minute, so that little is ever at risk. They are
#' longer if starting and saving one, or queueing for it, would take over a
#' tenth of the time.
#' @param sweeps,pace,seconds Numbers: the latest segment's sweeps, the seconds
#'   for each of those, and its seconds in all.
#' @param elapsed A number: the seconds since the run began.
#' @noRd
next_segment <- function(sweeps, pace, seconds, elapsed) {
  overhead <- seconds - sweeps * pace
  wanted <- max(1, min(elapsed, 60), 10 * overhead)
  ceiling(wanted / max(pace, 1e-7))
}

sweeps_done <- function(record) record$chains[[1]]$sweeps

#' The draws that a chain has kept after some sweeps
#' @noRd
draws_after <- function(sweeps, settings) {
  max(0, (sweeps - settings$warmup) %/% settings$thin)
}

#' What the C++ driver needs to add `sweeps` sweeps to a run
#' @param stride A whole number from `effect_stride()`.
#' @noRd
describe_run <- function(record, settings, sweeps, stride) {
  before <- draws_after(sweeps_done(record), settings)
  after <- draws_after(sweeps_done(record) + sweeps, settings)
  c(
    settings[c("warmup", "thin", "cores")],
    list(
      sweeps = sweeps,
      draws = after - before,
      effect_stride = stride,
      effect_draws = stored_count(after, stride) - stored_count(before, stride)
    )
  )
}

#' Run one segment in this process
#' @inheritParams advance_model
#' @param watch A function of the sweeps done.
#' @param keep A function that is given the segment so far, now and then.
#' @return A list of `chains`, `columns`, `effects` (one matrix, chain after
#'   chain) and `pace`, the seconds for a sweep.
#' @noRd
advance_here <- function(model, chains, run, watch, keep = identity) {
  timed_from <- NULL
  pace <- 0
  # The first round is one sweep, and comes after all the setting up.
  run$show_progress <- function(done) {
    timed_from <<- timed_from %||% seconds_now()
    pace <<- (seconds_now() - timed_from) / max(1, done - 1)
    watch(done)
  }
  run$keep <- function(results) keep(new_segment(results, pace))
  results <- refuse_on_error(advance_model(model, chains, run))
  new_segment(results, pace)
}

new_segment <- function(results, pace) {
  list(
    chains = lapply(results, `[[`, "chain"),
    columns = lapply(results, `[[`, "columns"),
    effects = results[[1]]$effects,
    pace = pace
  )
}

#' Add a segment, which may have been cut short, to a run in progress
#' @noRd
join_segment <- function(record, segment, run) {
  before <- draws_after(sweeps_done(record), run)
  after <- draws_after(sweeps_done(segment), run)
  record$columns <- lapply(seq_along(segment$columns), function(chain) {
    new <- segment$columns[[chain]]
    if (nrow(new) > after - before) {
      new <- new[seq_len(after - before), , drop = FALSE]
    }
    if (before == 0) new else rbind(record$columns[[chain]], new)
  })
  record$chains <- segment$chains
  record$effects <- join_effects(record$effects, segment, run, after)
  record
}
