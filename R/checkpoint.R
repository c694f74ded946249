# A checkpoint is an RDS file of a run in progress (see R/segments.R). In place
# of the model, which is as large as the data, it holds the model's fingerprint,
# and its pilot, which is slow to repeat.

saved_parts <- c("init", "stream", "chains", "columns", "effects")

check_checkpoint <- function(path) {
  if (is.null(path)) {
    return(NULL)
  }
  if (!is_string(path) || !nzchar(path) || dir.exists(path)) {
    refuse("`checkpoint` must be the name of a file, or NULL.")
  }
  if (!dir.exists(dirname(path))) {
    refuse("The folder of `checkpoint`, ", dirname(path), ", does not exist.")
  }
  whole <- file.path(normalizePath(dirname(path)), basename(path))
  normalizePath(whole, mustWork = FALSE)
}

#' Where a run is saved, and what tells its file from any other
#' @param path A value of `check_checkpoint()`.
#' @param record A run in progress.
#' @return A list of `path` and `identity`, or `NULL`.
#' @noRd
open_checkpoint <- function(path, record) {
  if (is.null(path)) {
    return(NULL)
  }
  settings <- record$settings[c("chains", "warmup", "thin", "keep_effects")]
  names(settings) <- paste0("another `", names(settings), "`")
  identity <- c(
    list(
      `another version of hgibbs` = getNamespaceVersion("hgibbs"),
      `another model or other data` = fingerprint(model_inputs(record$model))
    ),
    settings
  )
  list(path = path, identity = identity)
}

#' The run as its checkpoint has it, if that is further on
#' @param checkpoint A value of `open_checkpoint()`.
#' @param goal A whole number: the draws that each chain is to have.
#' @inheritParams open_checkpoint
#' @noRd
resume_checkpoint <- function(checkpoint, record, goal) {
  if (is.null(checkpoint) || !isTRUE(file.size(checkpoint$path) > 0)) {
    return(record)
  }
  saved <- tryCatch(
    readRDS(checkpoint$path),
    error = identity,
    warning = identity
  )
  fault <- checkpoint_fault(saved, checkpoint, record, goal)
  if (!is.null(fault)) {
    refuse(
      "The file ",
      checkpoint$path,
      " ",
      fault,
      ". It was left as it is; name another `checkpoint`, or delete it to ",
      "start again."
    )
  }
  if (sweeps_done(saved) <= sweeps_done(record)) {
    return(record)
  }
  inform(
    "Resuming from ",
    checkpoint$path,
    " after ",
    count_of(sweeps_done(saved), "sweep"),
    "."
  )
  record[saved_parts] <- saved[saved_parts]
  record$model$pilot <- saved$pilot
  record$settings["seed"] <- list(saved$seed)
  record
}

checkpoint_fault <- function(saved, checkpoint, record, goal) {
  if (!inherits(saved, "hgibbs_checkpoint")) {
    return("is not a checkpoint, or cannot be read")
  }
  wanted <- checkpoint$identity
  same <- mapply(identical, wanted, saved$identity[names(wanted)])
  draws <- draws_after(sweeps_done(saved), record$settings)
  if (!all(same)) {
    paste("is from a run with", names(wanted)[!same][1])
  } else if (!has_same_start(saved, record)) {
    "is from a run with another `seed` or `init`"
  } else if (draws > goal) {
    paste("already holds", count_of(draws), "draws, more than were asked for")
  }
}

# A new run without a seed could have started anywhere.
has_same_start <- function(saved, record) {
  start <- c("init", "stream")
  (is.null(record$settings$seed) && sweeps_done(record) == 0) ||
    isTRUE(all.equal(saved[start], record[start]))
}

#' Replace the file in one step, so that a kill leaves the old one or the new
#' @param is_first `TRUE` or `FALSE`. A later failure is only a warning, since
#'   stopping would lose the draws.
#' @noRd
save_checkpoint <- function(checkpoint, record, is_first) {
  if (is.null(checkpoint)) {
    return()
  }
  saved <- structure(
    c(record[saved_parts], checkpoint["identity"], record$settings["seed"]),
    class = "hgibbs_checkpoint"
  )
  saved$pilot <- record$model$pilot
  partial <- tempfile("hgibbs", dirname(checkpoint$path), ".partial")
  on.exit(unlink(partial))
  failure <- tryCatch(
    {
      saveRDS(saved, partial, compress = FALSE)
      file.rename(partial, checkpoint$path)
      NULL
    },
    error = conditionMessage,
    warning = conditionMessage
  )
  if (!is.null(failure)) {
    report <- if (is_first) refuse else warn
    report("Cannot save the checkpoint ", checkpoint$path, ": ", failure)
  }
}
