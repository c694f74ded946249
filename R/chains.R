# Runs the chains of any model. A model is a plain list with a class, `columns`
# (the names of its reported columns), `effect_count`, and a method for
# advance_model().
#
# A chain is a plain list too, and holds all that its future depends on:
#   sweeps   the sweeps done
#   state    a numeric vector for each block
#   tuning   a numeric vector for each kernel
#   rng      its generator, as eight 32-bit numbers
#   r_seed   its own `.Random.seed`, if its sampler calls R
#   moments, early_means, trace
#            its summary of the group effects: see src/chain/effect_summary.h

#' Make one call into C++ that advances every chain
#' @param model A model.
#' @param chains A list of chains.
#' @param run A list from `describe_run()`, with two functions that are called
#'   between rounds: `show_progress`, of the sweeps done, and `keep`, of what
#'   would be returned if the call ended there.
#' @return For each chain, a list of `chain`, `columns` and `effects`. The last
#'   is one matrix that all share, with their stored draws chain after chain.
#' @noRd
advance_model <- function(model, chains, run) UseMethod("advance_model")

#' Do a model's slow setting up, once nothing is left to refuse
#' @param settings A list from `chain_settings()`.
#' @return The model. What it gains is in `pilot`, which checkpoints keep.
#' @noRd
prepare_model <- function(model, settings) UseMethod("prepare_model")

#' @export
prepare_model.default <- function(model, settings) model

#' A chain before its first sweep, with a stream drawn from R's generator
#' @param state A list of numeric vectors.
#' @noRd
new_chain <- function(state) {
  list(
    sweeps = 0,
    state = state,
    tuning = list(),
    rng = floor(stats::runif(8) * 2^32),
    moments = numeric(),
    early_means = numeric(),
    trace = numeric()
  )
}

#' Start chains and run them
#' @param model A model.
#' @param start A function of one chain's `init` that gives a list of `state`
#'   and `values`, the same start as the user would write it.
#' @param init,seed As the user gave them.
#' @param settings A list from `chain_settings()`, with `keep_effects`.
#' @param class A string: the fit's own class.
#' @return A fit.
#' @noRd
run_chains <- function(model, start, init, seed, settings, class) {
  starts <- start_chains(start, init, seed, settings$chains)
  run_from_starts(model, starts, seed, settings, class)
}

#' For each of `chains` chains, a list of its `values` and its `chain`
#' @inheritParams run_chains
#' @noRd
start_chains <- function(start, init, seed, chains) {
  with_seed(
    seed,
    lapply(seq_len(chains), function(chain) {
      begun <- start(init_of_chain(init, chain, chains))
      list(values = begun$values, chain = new_chain(begun$state))
    })
  )
}

run_from_starts <- function(model, starts, seed, settings, class) {
  record <- list(
    format_version = format_version,
    model = model,
    settings = c(settings, list(seed = seed)),
    init = lapply(starts, `[[`, "values"),
    stream = starts[[1]]$chain$rng,
    chains = lapply(starts, `[[`, "chain")
  )
  add_draws(NULL, record, settings, class)
}

#' Continue the chains of a fit
#'
#' The result equals one longer run from the same seed, on the same kind of
#' processor. A fit that was saved and read back, or whose run was
#' interrupted, can be extended too.
#'
#' @param fit A fit from this package that [window()] has not cut.
#' @param draws A whole number: the draws to add to each chain.
#' @inheritParams chain-arguments
#' @return A fit of the same kind, with the old draws and then the new.
#' @seealso [hgibbs_long_runs]
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' coda::niter(extend_chains(fit, 500))
#' @export
extend_chains <- function(
  fit,
  draws = 1000,
  ...,
  cores = getOption("mc.cores", 2L),
  backend = "threads",
  checkpoint = NULL,
  progress = interactive()
) {
  refuse_dots(...)
  record <- fit_record(fit)
  if (is.null(record$chains)) {
    refuse("A fit that `window()` has cut cannot be extended; extend it first.")
  }
  old <- record$settings
  settings <- chain_settings(
    old$chains,
    draws,
    old$warmup,
    old$thin,
    cores,
    progress,
    backend,
    checkpoint
  )
  add_draws(fit, record, settings, class(fit)[1])
}

#' Advance the chains in `record`, and join their draws to those of `fit`
#' @param fit A fit, or `NULL` for a first run.
#' @inheritParams new_fit
#' @param settings A list from `chain_settings()`.
#' @noRd
add_draws <- function(fit, record, settings, class) {
  goal <- draws_after(sweeps_done(record), settings) + settings$draws
  require_run_memory(record, goal)
  record["columns"] <- list(if (!is.null(fit)) plain_chains(fit))
  if (!is.null(settings$checkpoint)) {
    lock <- lock_checkpoint(settings$checkpoint)
    on.exit(filelock::unlock(lock))
  }
  checkpoint <- open_checkpoint(settings$checkpoint, record)
  record <- resume_checkpoint(checkpoint, record, goal)
  record$model <- prepare_model(record$model, settings)
  interrupts <- new.env()
  fit <- defer_interrupts(interrupts, {
    record <- advance_to_goal(record, goal, settings, checkpoint, interrupts)
    fit_of_run(record, class)
  })
  # An interrupt here skips the check, and must not lose the draws.
  until_interrupt(interrupts, function(keep) {
    warn_unless_converged(fit, settings$cores)
  })
  if (!is.null(interrupts$first)) {
    end_interrupted(interrupts$first, fit, goal, settings$checkpoint)
  }
  fit
}

#' The fit that a run in progress has reached; `NULL` if it has no draws
#' @noRd
fit_of_run <- function(record, class) {
  settings <- record$settings
  record$settings$draws <- draws_after(sweeps_done(record), settings)
  columns <- record$columns
  record$columns <- record$settings$checkpoint <- NULL
  if (record$settings$draws > 0) {
    start <- settings$warmup + settings$thin
    new_fit(columns, start, settings$thin, record, class)
  }
}
