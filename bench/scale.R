# Fits simulated ratings of any size. From the top folder, on Linux:
#
#   Rscript bench/scale.R gaussian|binary ROWS [PART,...]
#
# The data have ten coefficients, and two crossed factors of skewed sizes with
# ROWS / 50 and ROWS / 500 levels. The parts, of which the first two are the
# default:
#
#   sweep      a short run: peak memory, and a sweep's cost beside a bare loop
#   fit        the default call: its time, effective draws and errors
#   peers      the default call beside lme4's and glmmTMB's point estimates
#   cores      two cores against one, with four chains
#   chain      two cores against one, with one chain
#   shapes     other designs with ROWS rows; or one of them, by its name
#
# `machine_gain` is what two bare loops in separate processes gain over one: the
# most that a second core is worth on this machine.

source("bench/scale-data.R")
source("bench/timing.R")
library(hgibbs)

report <- function(part, ...) {
  figures <- unlist(list(...))
  text <- vapply(figures, format, "", digits = 3)
  cat(part, ": ", paste(names(figures), text, collapse = ", "), "\n", sep = "")
}

resident_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}

# The data count towards the peak; R and the package's code do not.
with_peak <- function(data, code) {
  gc()
  writeLines("5", "/proc/self/clear_refs")
  size <- as.double(utils::object.size(data))
  base <- resident_bytes("VmRSS") - size
  run <- timed(code)
  c(run, peak = (resident_bytes("VmHWM") - base) / size)
}

seconds_per_sweep <- function(fit, sweeps, cores = 1) {
  record <- attr(fit, "hgibbs")
  record$settings$cores <- cores
  run <- hgibbs:::describe_run(record, record$settings, sweeps, 0)
  hgibbs:::advance_here(record$model, record$chains[1], run, \(x) TRUE)$pace
}

bare_seconds <- function(case, sweeps) {
  makevars <- tempfile()
  flags <- "FLAGS = -O3 -march=native -ffast-math"
  writeLines(paste0(c("CXX", "CXX14", "CXX17"), flags), makevars)
  Sys.setenv(
    R_MAKEVARS_USER = makevars,
    PKG_CPPFLAGS = paste0("-I", normalizePath("src"))
  )
  Rcpp::sourceCpp("bench/scale.cpp", cacheDir = Sys.getenv("CACHE", tempdir()))
  side <- function(own, other) {
    list(ends = cumsum(tabulate(own)), others = other[order(own)] - 1L)
  }
  sides <- with(case$data, list(side(user, item), side(item, user)))
  y <- if (case$family == "binomial") case$data$y else numeric()
  run <- function(...) bare_sweep(sides, y, sweeps)
  list(alone = run(), paired = unlist(parallel::mclapply(1:2, run)))
}

sweep_part <- function(case) {
  rows <- nrow(case$data)
  summary(fit_case(ratings(1000, case$family), draws = 2))
  warmup <- if (rows * (case$family == "binomial") > 1e6) 0 else 40
  run <- with_peak(case$data, {
    fit <- fit_case(case, warmup = warmup, draws = 2, keep_effects = FALSE)
    summary(fit)
  })
  sweeps <- max(6, (if (case$family == "binomial") 3e7 else 4e8) %/% rows)
  one <- seconds_per_sweep(fit, sweeps)
  two <- seconds_per_sweep(fit, sweeps, cores = 2)
  bare <- bare_seconds(case, sweeps)
  report(
    "sweep",
    short_run_s = run$seconds,
    peak_over_data = run$peak,
    sweep_ms = 1e3 * one,
    bare_ms = 1e3 * bare$alone,
    over_bare = one / bare$alone,
    two_core_gain = one / two,
    machine_gain = sum(bare$alone / bare$paired)
  )
}

fit_part <- function(case, name = "fit") {
  run <- timed(summary(fit_case(case)))
  found <- run$value
  errors <- (found[names(case$truth), "estimate"] - case$truth) /
    found[names(case$truth), "sd"]
  report(
    name,
    seconds = run$seconds,
    least_ess = min(found$ess_bulk),
    least_tail_ess = min(found$ess_tail),
    ess_per_draw = min(found$ess_bulk) / 4000,
    most_rhat = max(found$rhat),
    worst_error_in_sds = max(abs(errors))
  )
}

# Only the faster peer counts, so lme4 is stopped once it is the slower.
peers_part <- function(case) {
  lapply(c("lme4", "glmmTMB"), loadNamespace)
  ours <- timed(fit_case(case))$seconds
  tmb <- timed(glmmTMB::glmmTMB(case$formula, case$data, case$family))$seconds
  lme4 <- seconds_within(
    tmb,
    switch(
      case$family,
      gaussian = lme4::lmer(case$formula, case$data),
      lme4::glmer(case$formula, case$data, case$family)
    )
  )
  report(
    "peers",
    hgibbs_s = ours,
    glmmTMB_s = tmb,
    lme4_s = lme4,
    times_faster = min(tmb, lme4) / ours
  )
}

cores_part <- function(case, chains = 4) {
  one <- timed(fit_case(case, chains = chains, cores = 1))
  one$value <- as.matrix(one$value)
  two <- timed(fit_case(case, chains = chains, cores = 2))
  report(
    "cores",
    chains = chains,
    one_s = one$seconds,
    two_s = two$seconds,
    gain = one$seconds / two$seconds,
    same_draws = identical(one$value, as.matrix(two$value))
  )
}

arguments <- commandArgs(TRUE)
family <- c(gaussian = "gaussian", binary = "binomial")[[arguments[1]]]
rows <- as.double(arguments[2])
parts <- strsplit(c(arguments[-(1:2)], "sweep,fit")[1], ",")[[1]]
chosen <- names(shapes)[names(shapes) %in% parts | "shapes" %in% parts]
set.seed(1)
for (name in chosen) {
  fit_part(shapes[[name]](rows, family), name)
}
delayedAssign("case", ratings(rows, family))
for (part in setdiff(parts, c("shapes", chosen))) {
  switch(
    part,
    sweep = sweep_part(case),
    fit = fit_part(case),
    peers = peers_part(case),
    cores = cores_part(case),
    chain = cores_part(case, chains = 1),
    stop("There is no part called ", part)
  )
}
