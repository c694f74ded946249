#' Long runs, large data and clusters
#'
#' All of this applies to [gibbs_glmm()], [gibbs()] and [extend_chains()] alike.
#' However a run is cut up, resumed or spread out, its draws are those of one
#' unbroken run from the same seed, on the same kind of processor.
#'
#' @section Interrupts:
#' Ctrl-C stops the work within about two seconds. In an interactive session, it
#' returns a fit of the draws so far, with a warning of class
#' `hgibbs_interrupt`, and [extend_chains()] continues that fit. To make an
#' interrupt stop a whole loop, catch the warning. If no draw has been kept yet,
#' R is interrupted as usual.
#'
#' A script that is not interactive saves its checkpoint, if it has one, and
#' then stops with a failing exit status.
#'
#' @section Checkpoints:
#' With `checkpoint = "file"`, the run is saved at its start, at its end, and at
#' intervals that grow to about a minute, or to ten times what saving and
#' restarting costs. Each save replaces the file in one step. After a kill, make
#' the same call again, and it resumes.
#'
#' A larger `draws` continues a finished run, and `cores` and `backend` may
#' change. Without a `seed`, the saved chains take the place of `init`. Any
#' other file is refused and left as it is: one from another model, other data,
#' other settings or another version of hgibbs, one with more draws than were
#' asked for, or one that is not a checkpoint. Other contrasts, another order of
#' levels or other default priors make another model; the rounding of another
#' machine does not.
#'
#' The file holds the draws but not the data, and hgibbs never deletes it. In
#' any version, `readRDS("file")$columns` has a matrix of draws for each chain,
#' whose columns are in the order of the fit's.
#'
#' A second run is refused while the first is using the checkpoint. The lock
#' ends with its process, even a killed one, so the folder must be on a file
#' system that has locks. The empty `file.lock` stays, and may be deleted along
#' with the checkpoint. If a kill leaves a `file.partial`, the next run removes
#' it.
#'
#' @section Cores and clusters:
#' Chains run on `cores` threads and share the data. With at least twice as many
#' cores as chains, each chain of a large regression uses several.
#'
#' `backend = "future"` divides the chains among the workers of the current
#' [future::plan()], which need the same version of hgibbs. Each worker uses at
#' most `cores` threads, and no more than [future::availableCores()] gives it.
#' This is also how a [gibbs()] sampler with blocks in R runs in parallel. For
#' Slurm and other schedulers, use a plan from the future.batchtools package.
#'
#' The run is sent out in a few segments, timed as checkpoints are. An interrupt
#' keeps the draws of those that have finished. A worker that dies is an error
#' that names its chains, so give a long run a `checkpoint` too; only the main
#' process writes to it. In both cases the other workers are cancelled. Those of
#' a `cluster` plan first finish their segment, unless the plan has
#' `interrupts = TRUE`. So do all workers before version 1.49.0 of future.
#'
#' @section Memory:
#' A regression needs memory in proportion to its rows and its levels, and 8
#' bytes for each stored number; see `keep_effects` in [gibbs_glmm()]. A model
#' or a run that cannot fit is refused before sampling, with the size that it
#' needs. The limit is the machine's memory, or less if `ulimit` or a Linux
#' container or job allows less.
#' `options(hgibbs.memory_limit = )` sets another, in GB.
#'
#' @examples
#' file <- tempfile(fileext = ".rds")
#' fit_chicks <- function(...) {
#'   gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1, ...)
#' }
#' fit <- fit_chicks(checkpoint = file)
#' longer <- fit_chicks(checkpoint = file, draws = 2000)
#' unlink(paste0(file, c("", ".lock")))
#'
#' @examplesIf requireNamespace("future", quietly = TRUE)
#' \donttest{
#' future::plan(future::multisession, workers = 2)
#' identical(as.matrix(fit_chicks(backend = "future")), as.matrix(fit))
#' future::plan(future::sequential)
#' }
#' @name hgibbs_long_runs
NULL
