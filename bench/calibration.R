# Simulation-based calibration of every family and link, over slopes, nesting,
# crossing and a known covariance. From the top folder:
#
#   Rscript bench/calibration.R [REPLICATES] [FAMILY,...]
#
# It fails if any rank is not uniform at the 1% level, after allowing for the
# number of tests, or if a variance that is 5% off is missed.

helpers <- new.env(parent = asNamespace("hgibbs"))
invisible(testthat::source_test_helpers("tests/testthat", helpers))
arguments <- commandArgs(trailingOnly = TRUE)
replicates <- as.integer(c(arguments, 500)[1])
families <- helpers$calibration_families()
if (length(arguments) > 1) {
  families <- families[strsplit(arguments[2], ",")[[1]]]
}

p_values <- function(family) {
  lapply(helpers$calibration_structures, function(structure) {
    helpers$uniformity(helpers$calibration_ranks(family, structure, replicates))
  })
}
found <- parallel::mclapply(
  families,
  p_values,
  mc.cores = getOption("mc.cores", 2L)
)
many_groups <- lapply(c(0, 0.05), function(error) {
  helpers$uniformity(helpers$many_group_ranks(replicates, error))
})

cat("The least p-value of each model, adjusted within that model:\n")
print(t(sapply(found, vapply, helpers$adjusted_p, 1)), digits = 2)
every <- c(unlist(found), many_groups[[1]])
overall <- helpers$adjusted_p(every)
planted <- min(many_groups[[2]]) * length(every)
cat("300 groups:", helpers$adjusted_p(many_groups[[1]]), "\n")
cat("Adjusted over all", length(every), "tests:", overall, "\n")
cat("The same, with a variance that is 5% off:", planted, "\n")
quit(status = overall < 0.01 || planted > 0.01)
