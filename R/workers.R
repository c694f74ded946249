# `backend = "future"`: runs a segment on the workers of the current plan.

check_backend <- function(backend) {
  check_choice(backend, "backend", c("threads", "future"))
  if (backend == "future" && !requireNamespace("future", quietly = TRUE)) {
    refuse(
      "`backend = \"future\"` needs the future package; run ",
      "install.packages(\"future\")."
    )
  }
  backend
}

#' As `advance_here()`, but nothing is kept of an unfinished segment
#'
#' A worker takes all its chains at once, so that they share the data.
#' @noRd
advance_on_workers <- function(model, chains, run, watch, keep) {
  workers <- min(length(chains), future::nbrOfWorkers())
  numbers <- seq_along(chains)
  batches <- unname(split(numbers, sort(numbers %% workers)))
  # That limit is for data that are sent by mistake.
  saved <- options(future.globals.maxSize = Inf)
  on.exit(options(saved))
  futures <- list()
  # After an interrupt or a failure, nobody waits for the other workers.
  if (utils::packageVersion("future") >= "1.49.0") {
    on.exit(getExportedValue("future", "cancel")(futures), add = TRUE)
  }
  for (batch in batches) {
    run$chains_before <- batch[1] - 1
    sent <- within_batch(batch, send_batch(lighten(model), chains[batch], run))
    futures <- c(futures, list(sent))
  }
  segments <- await_batches(futures, batches)
  watch(run$sweeps)
  bind_segments(segments)
}

# A worker builds the design again from the frame.
lighten <- function(model) {
  if (inherits(model, "hgibbs_glmm_model")) {
    model$design <- model$arguments$data <- NULL
  }
  model
}

send_batch <- function(model, chains, run) {
  job <- list(
    model = model,
    chains = chains,
    run = run,
    version = getNamespaceVersion("hgibbs"),
    options = options("hgibbs.simd")
  )
  future::future(
    quote(asNamespace("hgibbs")$advance_batch(job)),
    substitute = FALSE,
    envir = baseenv(),
    globals = list(job = job),
    seed = NULL
  )
}

#' What a worker does
#' @param job A list from `send_batch()`.
#' @noRd
advance_batch <- function(job) {
  if (!identical(job$version, getNamespaceVersion("hgibbs"))) {
    refuse("A worker has another version of hgibbs than ", job$version, ".")
  }
  saved <- options(job$options)
  on.exit(options(saved))
  job$run$cores <- min(job$run$cores, future::availableCores())
  # Ctrl-C may reach a worker too, and must not be taken for its death.
  tryCatch(
    advance_here(job$model, job$chains, job$run, identity),
    interrupt = function(condition) list(interrupt = condition)
  )
}

# Each worker is asked in turn, so that a failure anywhere is seen at once.
await_batches <- function(futures, batches) {
  segments <- vector("list", length(futures))
  pause <- 0.005
  repeat {
    for (i in which(lengths(segments) == 0)) {
      segments[i] <- list(within_batch(
        batches[[i]],
        if (future::resolved(futures[[i]])) future::value(futures[[i]])
      ))
      if (!is.null(segments[[i]]$interrupt)) {
        raise_interrupt(segments[[i]]$interrupt)
      }
    }
    if (all(lengths(segments) > 0)) {
      return(segments)
    }
    Sys.sleep(pause)
    pause <- min(1.2 * pause, 0.2)
  }
}

#' Evaluate `code`, and explain a worker's failure
#' @param batch A numeric vector: the numbers of its chains.
#' @noRd
within_batch <- function(batch, code) {
  tryCatch(code, error = function(e) {
    if (inherits(e, "hgibbs_error")) {
      stop(e)
    }
    refuse(
      "The worker for ",
      if (length(batch) > 1) "chains " else "chain ",
      enumerate(batch, ""),
      if (inherits(e, "FutureError")) {
        paste0(
          " died or cannot be reached; it may have run out of memory or time. ",
          "With `checkpoint`, a run resumes where it was last saved. "
        )
      } else {
        " failed: "
      },
      conditionMessage(e)
    )
  })
}

bind_segments <- function(segments) {
  gather <- function(name, join) do.call(join, lapply(segments, `[[`, name))
  list(
    chains = gather("chains", c),
    columns = gather("columns", c),
    effects = gather("effects", cbind),
    pace = gather("pace", max)
  )
}
