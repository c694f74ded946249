# A checkpoint is an RDS file of a run in progress (see R/segments.R). In place
# of the model, which is as large as the data, it holds the model's fingerprint,
# its pilot, which is slow to repeat, and its plan, which rounding could change.

saved_parts <- c("init", "stream", "chains", "columns", "effects")
saved_model_parts <- c("pilot", "plan")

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
  whole <- normalizePath(whole, mustWork = FALSE)
  require_writable(tempfile("hgibbs", dirname(whole)), whole)
  whole
}

#' Refuse a checkpoint unless `file` can be made; then remove that file
#' @noRd
require_writable <- function(file, checkpoint) {
  failure <- failure_of(file.create(file))
  unlink(file, expand = FALSE)
  if (!is.null(failure)) {
    refuse(cannot_save(checkpoint, failure), ". Name another `checkpoint`.")
  }
}

#' The message of the error or warning in `code`; `NULL` if there is none
#' @noRd
failure_of <- function(code) {
  tryCatch(
    {
      force(code)
      NULL
    },
    error = conditionMessage,
    warning = conditionMessage
  )
}

cannot_save <- function(path, failure) {
  paste0("Cannot save the checkpoint ", path, ": ", failure)
}

partial_file <- function(path) paste0(path, ".partial")

# The system drops a lock when its process ends, however it ends. The file must
# stay, since removing it would let two runs lock two files of one name.
lock_checkpoint <- function(path) {
  lock <- refuse_on_error(
    filelock::lock(paste0(path, ".lock"), timeout = 0),
    cannot_save(path, "")
  )
  if (is.null(lock)) {
    refuse(
      "Another run is using the checkpoint ",
      path,
      ". Wait for it to end, or name another `checkpoint`."
    )
  }
  lock
}

#' Where a run is saved, and what tells its file from any other
#' @param path A value of `check_checkpoint()`, which this process has locked.
#' @param record A run in progress.
#' @return A list of `path` and `identity`, or `NULL`.
#' @noRd
open_checkpoint <- function(path, record) {
  if (is.null(path)) {
    return(NULL)
  }
  # This also removes what a kill in the middle of a save has left.
  require_writable(partial_file(path), path)
  identity <- list(
    version = getNamespaceVersion("hgibbs"),
    model = fingerprint(record$model),
    settings = record$settings[c("chains", "warmup", "thin", "keep_effects")]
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
      ". It was left as it is; name another `checkpoint` to start again.",
      if (inherits(saved, "hgibbs_checkpoint")) describe_saved_draws(saved)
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
  for (part in saved_model_parts) {
    record$model[[part]] <- saved[[part]]
  }
  record$settings["seed"] <- list(saved$seed)
  record
}

checkpoint_fault <- function(saved, checkpoint, record, goal) {
  if (!inherits(saved, "hgibbs_checkpoint")) {
    return("is not a checkpoint, or cannot be read")
  }
  difference <- identity_difference(saved$identity, checkpoint$identity)
  draws <- draws_after(sweeps_done(saved), record$settings)
  if (!is.null(difference)) {
    paste("is from a run with", difference)
  } else if (!has_same_start(saved, record)) {
    "is from a run with another `seed` or `init`"
  } else if (draws > goal) {
    paste("already holds", count_of(draws), "draws, more than were asked for")
  }
}

identity_difference <- function(saved, wanted) {
  # This must read the file of any version, and 0.2.0 named the parts otherwise.
  version <- saved[[1]]
  if (!identical(saved[["version"]], wanted$version)) {
    return(paste0(
      "version ",
      version,
      " of hgibbs, whose default priors or sampler may differ; only that ",
      "version can resume it"
    ))
  }
  same <- mapply(identical, wanted$settings, saved$settings)
  fingerprint_difference(saved$model, wanted$model) %||%
    if (!all(same)) paste0("another `", names(wanted$settings)[!same][1], "`")
}

describe_saved_draws <- function(saved) {
  if (NROW(saved$columns[[1]]) > 0) {
    paste(
      " Its draws are in `readRDS(file)$columns`: a matrix for each chain,",
      "whose columns are in the order of a fit's."
    )
  }
}

# A new run without a seed could have started anywhere.
has_same_start <- function(saved, record) {
  start <- c("init", "stream")
  (is.null(record$settings$seed) && sweeps_done(record) == 0) ||
    isTRUE(all.equal(saved[start], record[start], tolerance = 1e-6))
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
  for (part in saved_model_parts) {
    saved[[part]] <- record$model[[part]]
  }
  partial <- partial_file(checkpoint$path)
  on.exit(unlink(partial, expand = FALSE))
  failure <- failure_of({
    saveRDS(saved, partial, compress = FALSE)
    file.rename(partial, checkpoint$path)
  })
  if (!is.null(failure)) {
    report <- if (is_first) refuse else warn
    report(cannot_save(checkpoint$path, failure))
  }
}
