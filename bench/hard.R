# Data that are hard for a sampler, fitted with the defaults. From the top folder:
#
#   Rscript bench/hard.R [CASE,...]
#
# For each, it prints the time, the worst diagnostics, and the distance from the
# truth of the parameter that is furthest from it, in posterior sds.

source("tests/testthat/helper-hard-data.R")

run_hard <- function(name) {
  set.seed(1)
  case <- hard_cases[[name]]()
  time <- system.time(
    fit <- suppressWarnings(fit_hard(case), "hgibbs_convergence")
  )
  found <- posterior::summarise_draws(
    coda::as.mcmc.list(fit),
    "rhat",
    "ess_bulk",
    "ess_tail"
  )
  data.frame(
    case = name,
    seconds = time[["elapsed"]],
    rhat = max(found$rhat),
    bulk = min(found$ess_bulk),
    tail = min(found$ess_tail),
    error = max(abs(errors_in_sds(fit, case$truth)))
  )
}

chosen <- unlist(strsplit(commandArgs(trailingOnly = TRUE), ","))
results <- lapply(
  if (length(chosen) > 0) chosen else names(hard_cases),
  run_hard
)
print(do.call(rbind, results), digits = 4, row.names = FALSE)
