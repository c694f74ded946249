# Makes random malformed calls, and lists those that give an error from R's
# insides, draws that are not finite, or no answer in 20 seconds. From the top
# folder:
#
#   Rscript bench/malformed.R [FIRST SEED] [LAST SEED]

helpers <- new.env(parent = asNamespace("hgibbs"))
library(hgibbs)
invisible(testthat::source_test_helpers("tests/testthat", helpers))
bounds <- as.integer(c(commandArgs(trailingOnly = TRUE), 1, 5000)[1:2])
calls <- helpers$valid_calls()

# In a child process, so that a crash or a hang can be reported.
run_apart <- function(seeds) {
  job <- parallel::mcparallel(list(helpers$malformed_faults(seeds, calls)))
  result <- suppressWarnings(parallel::mccollect(
    job,
    wait = FALSE,
    timeout = 20
  ))[[1]]
  if (is.list(result)) {
    return(result[[1]])
  }
  tools::pskill(job$pid, tools::SIGKILL)
  if (length(seeds) == 1) {
    stats::setNames("crashed or hung", seeds)
  } else {
    unlist(lapply(seeds, run_apart))
  }
}

seeds <- seq(bounds[1], bounds[2])
faults <- unlist(unname(lapply(split(seeds, seeds %/% 100), run_apart)))
writeLines(paste(names(faults), faults)[
  !duplicated(faults) | faults == "crashed or hung"
])
cat(length(faults), "faults in", length(seeds), "calls\n")
quit(status = length(faults) > 0)
