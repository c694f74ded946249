# The arguments that control chains, which every sampler shares.

#' Arguments that control the chains
#'
#' @param chains A whole number, at most 1,000: how many independent chains.
#' @param draws A whole number: the draws that each chain keeps, counted after
#'   warm-up and thinning.
#' @param warmup A whole number, which may be zero: the sweeps that each chain
#'   discards first. A sampler tunes itself in these sweeps and in no others.
#' @param thin A whole number: the sweeps for each kept draw.
#' @param seed A whole number that fixes the draws and leaves R's generator as
#'   it was; or `NULL`, in which case [set.seed()] fixes them.
#' @param cores A whole number: how many threads to use. It never changes the
#'   draws.
#' @param backend A string: `"threads"`, or `"future"` to send the chains to the
#'   workers of the current [future::plan()]. See [hgibbs_long_runs].
#' @param checkpoint A file name, or `NULL`. The run is saved there as it goes,
#'   and the same call resumes it after a kill. See [hgibbs_long_runs].
#' @param progress `TRUE` or `FALSE`: show a bar with the time left, once a run
#'   has lasted two seconds?
#' @param ... Nothing: an unknown argument is an error.
#' @name chain-arguments
#' @keywords internal
NULL

chain_settings <- function(
  chains,
  draws,
  warmup,
  thin,
  cores,
  progress,
  backend = "threads",
  checkpoint = NULL
) {
  list(
    chains = check_count(chains, "chains", most = 1000),
    draws = check_count(draws, "draws"),
    warmup = check_count(warmup, "warmup", least = 0),
    thin = check_count(thin, "thin"),
    cores = check_count(cores, "cores"),
    progress = check_flag(progress, "progress"),
    backend = check_backend(backend),
    checkpoint = check_checkpoint(checkpoint)
  )
}

#' Evaluate `code` under `seed`, and put the caller's generator back
#' @param seed A whole number, or `NULL` to use the caller's generator.
#' @param code An expression, evaluated lazily.
#' @noRd
with_seed <- function(seed, code) {
  if (is.null(seed)) {
    return(code)
  }
  seed <- check_count(seed, "seed", least = -.Machine$integer.max)
  saved <- globalenv()$.Random.seed
  kinds <- RNGkind()
  on.exit(restore_generator(saved, kinds))
  set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
  code
}

restore_generator <- function(saved, kinds) {
  if (is.null(saved)) {
    suppressWarnings(do.call(RNGkind, as.list(kinds)))
    rm(".Random.seed", envir = globalenv())
  } else {
    assign(".Random.seed", saved, envir = globalenv())
  }
}

#' The starting values that the user gave for one chain
#' @param init `NULL`, a named list, a list of those, or a function.
#' @param chain,chains Whole numbers: this chain, and how many there are.
#' @return A named list, which may be empty.
#' @noRd
init_of_chain <- function(init, chain, chains) {
  if (is.function(init)) {
    init <- refuse_on_error(
      if (length(formals(init)) == 0) init() else init(chain),
      paste0("`init` failed for chain ", chain, ": ")
    )
  } else if (is_list_of_lists(init)) {
    if (length(init) != chains) {
      refuse(
        "`init` has ",
        count_of(length(init), "list"),
        " for ",
        count_of(chains, "chain"),
        "; give one for each, or one for all."
      )
    }
    init <- init[[chain]]
  }
  check_named_list(init %||% list(), "init")
}

is_list_of_lists <- function(x) {
  is.list(x) && length(x) > 0 && all(vapply(x, is.list, NA))
}
