# Installs hgibbs from this checkout, with any packages that it lacks.
#
#   Rscript tools/setup.R        then fits a model
#   Rscript tools/setup.R test   then runs the tests

testing <- identical(commandArgs(trailingOnly = TRUE), "test")

if (file.access(.libPaths()[1], 2) != 0) {
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
  dir.create(personal, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(personal, .libPaths()))
}
if (getOption("repos")[1] == "@CRAN@") {
  utils::chooseCRANmirror(ind = 1)
}

# Tests that compare with lme4 or JAGS are skipped where those are absent.
needed <- c(
  "coda",
  "filelock",
  "nlme",
  "Rcpp",
  "RcppEigen",
  "utf8",
  if (testing) c("callr", "posterior", "testthat", "withr")
)
lacking <- needed[!nzchar(vapply(needed, \(p) system.file(package = p), ""))]
if (length(lacking) > 0) {
  # testthat needs the fs package, which then builds its libuv with CMake.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  utils::install.packages(lacking, Ncpus = 2)
}

status <- tools::Rcmd(
  c("INSTALL", "--preclean", "--clean", "-l", shQuote(.libPaths()[1]), ".")
)
if (status != 0) {
  quit(status = status)
}

if (testing) {
  Sys.setenv(NOT_CRAN = "true")
  results <- as.data.frame(testthat::test_local(
    reporter = "check",
    load_package = "installed"
  ))
  cat(sprintf(
    "%d passed, %d failed, %d skipped\n",
    sum(results$passed),
    sum(results$failed),
    sum(results$skipped)
  ))
} else {
  print(hgibbs::gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight))
}
