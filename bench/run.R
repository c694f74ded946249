# Times hgibbs beside the peers that are installed. From the top folder:
#
#   Rscript bench/run.R [CASE,...|all] [PEER,...|none]
#
# The figure is the least bulk effective sample size over coefficients, sds,
# correlations and family parameters, divided by the wall time of the whole call
# on one core. hgibbs runs with its defaults, and the median of five seeds
# counts.

source("bench/cases.R")
source("bench/peers.R")
source("bench/timing.R")

least_ess <- function(chains, ess, columns = coda::varnames(chains)) {
  min(vapply(columns, function(j) ess(sapply(chains, function(x) x[, j])), 1))
}

fit_hgibbs <- function(case, ...) {
  hgibbs::gibbs_glmm(
    lme4_formula(case),
    case$data,
    hgibbs::gibbs_family(case$family, case$link),
    ...
  )
}

time_hgibbs <- function(seed, case) {
  converged <- TRUE
  run <- timed(withCallingHandlers(
    fit_hgibbs(case, seed = seed, cores = 1),
    hgibbs_convergence = function(w) converged <<- FALSE
  ))
  bulk <- least_ess(run$value, posterior::ess_bulk)
  effects <- coda::as.mcmc.list(run$value, effects = TRUE)
  some <- unique(round(seq(
    coda::nvar(run$value) + 1,
    coda::nvar(effects),
    length = 200
  )))
  c(
    seconds = run$seconds,
    bulk = bulk,
    tail = least_ess(run$value, posterior::ess_tail),
    effects = least_ess(effects, posterior::ess_bulk, some),
    rate = converged * bulk / run$seconds
  )
}

baseline_rate <- function(case) {
  old <- options(hgibbs.simd = "baseline")
  on.exit(options(old))
  time_hgibbs(1, case)[["rate"]]
}

time_peer <- function(peer, case) {
  if (!case$family %in% peer$families) {
    return(NA)
  }
  case <- suppressMessages(peer$prepare(case))
  set.seed(1)
  run <- try(timed(suppressMessages(suppressWarnings(peer$fit(case)))))
  if (inherits(run, "try-error")) {
    return(NA)
  }
  min(apply(run$value, 2, posterior::ess_bulk)) / run$seconds
}

time_lme4 <- function(case) {
  timed(suppressMessages(lme4::lmer(lme4_formula(case), case$data)))$seconds
}

run_case <- function(name, peers) {
  case <- cases[[name]]()
  suppressWarnings(fit_hgibbs(case, draws = 1, warmup = 0)) # loads the code
  ours <- apply(sapply(1:5, time_hgibbs, case), 1, stats::median)
  skipped <- c(case$skip, if (length(case$terms) == 1) "mcmcsae_split")
  rates <- vapply(peers[setdiff(names(peers), skipped)], time_peer, 1, case)
  message(name, ": ", paste(names(rates), signif(rates, 3), collapse = ", "))
  best <- rates[which.max(rates)][1]
  data.frame(
    case = name,
    t(ours),
    peer = c(names(best), NA)[1],
    peer_rate = unname(best),
    ratio = unname(ours["rate"] / best),
    baseline_rate = baseline_rate(case),
    default_seconds = timed(fit_hgibbs(case, seed = 1))$seconds,
    lme4_seconds = if (case$family == "gaussian") time_lme4(case) else NA
  )
}

choose <- function(argument, all) {
  if (is.na(argument) || argument == "all") {
    return(all)
  }
  intersect(strsplit(argument, ",")[[1]], all)
}

arguments <- commandArgs(trailingOnly = TRUE)
installed <- Filter(
  function(peer) {
    suppressMessages(require(
      peer$package,
      character.only = TRUE,
      quietly = TRUE
    ))
  },
  peers[choose(arguments[2], names(peers))]
)
results <- do.call(
  rbind,
  lapply(choose(arguments[1], names(cases)), run_case, installed)
)
options(width = 130)
print(results, digits = 3, row.names = FALSE)
cat("Geometric mean ratio:", signif(exp(mean(log(results$ratio))), 3), "\n")
