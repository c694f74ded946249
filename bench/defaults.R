# The study of default priors. From the top folder:
#
#   Rscript bench/defaults.R [SETS] [FILE]
#
# It fits each random data set of tests/testthat/helper-awkward-data.R, and
# gives the coverage and median width of the coefficients' 95% intervals by
# kind, beside a peer's Wald intervals. `shifted` is the share of settled
# coefficients that a prior 100 times wider moves by 0.25 sds or more. It fails
# if a kind covers under 90% where the peer does not. FILE keeps each
# coefficient's row.

helpers <- new.env(parent = asNamespace("hgibbs"))
invisible(testthat::source_test_helpers("tests/testthat", helpers))

# Each gives a table whose first two columns are estimates and standard errors.
peer_table <- function(set) {
  data <- set$data
  tmb <- function(family, ...) {
    fit <- glmmTMB::glmmTMB(set$formula, data, family, ...)
    stats::coef(summary(fit))$cond
  }
  switch(
    set$family,
    gaussian = ,
    student = stats::coef(summary(lme4::lmer(set$formula, data))),
    meta = stats::coef(summary(
      metafor::rma(lme4::nobars(set$formula), sei = data$se, data = data)
    )),
    binomial = tmb(stats::binomial),
    poisson = tmb(stats::poisson),
    negbinomial = tmb(glmmTMB::nbinom2),
    zero_inflated_poisson = tmb(stats::poisson, ziformula = ~1),
    Gamma = tmb(stats::Gamma("log")),
    cumulative = ordinal_table(set$formula, data)
  )
}

# clmm() needs three groups, and takes minutes on many categories. Merging them
# into ten at most leaves the coefficients as they are.
ordinal_table <- function(formula, data) {
  rank <- as.integer(factor(data$y))
  data$y <- ordered(ceiling(rank * min(1, 10 / max(rank))))
  fit <- if (nlevels(data$g) < 3) {
    ordinal::clm(lme4::nobars(formula), data = data)
  } else {
    do.call(ordinal::clmm, list(formula, data, control = list(maxIter = 30)))
  }
  stats::coef(summary(fit))[names(fit$beta), , drop = FALSE]
}

peer_intervals <- function(set) {
  table <- tryCatch(
    suppressMessages(suppressWarnings(as.matrix(peer_table(set)))),
    error = function(e) NULL
  )
  if (NROW(table) != length(set$truth)) {
    table <- matrix(NA, length(set$truth), 2)
  }
  data.frame(
    peer_covers = abs(table[, 1] - set$truth) <
      stats::qnorm(0.975) * table[, 2],
    peer_width = 2 * stats::qnorm(0.975) * table[, 2]
  )
}

own_intervals <- function(set, seed) {
  run <- suppressMessages(helpers$fit_awkward(set, seed = seed, cores = 1))
  columns <- paste0("b_", names(set$truth))
  found <- stats::confint(run$fit, columns)
  separated <- "hgibbs_separation" %in% run$warned
  data.frame(
    covers = found[, 1] < set$truth & set$truth < found[, 2],
    width = found[, 2] - found[, 1],
    shift = if (separated) NA else helpers$prior_shifts(run$fit, columns),
    unconverged = "hgibbs_convergence" %in% run$warned
  )
}

study_one <- function(seed) {
  set <- helpers$awkward_data(seed)
  data.frame(
    seed,
    t(set$kinds),
    coefficient = names(set$truth),
    own_intervals(set, seed),
    peer_intervals(set),
    row.names = NULL
  )
}

summarise_kind <- function(rows) {
  percent <- function(x) 100 * mean(x, na.rm = TRUE)
  sets <- !duplicated(rows$seed)
  both <- !is.na(rows$peer_covers)
  data.frame(
    sets = sum(sets),
    coverage = percent(rows$covers),
    peer_coverage = percent(rows$peer_covers),
    width = stats::median(rows$width[both]),
    peer_width = stats::median(rows$peer_width[both]),
    peer_failed = percent(!both[sets]),
    unconverged = percent(rows$unconverged[sets]),
    shifted = percent(rows$shift >= 0.25)
  )
}

summarise_study <- function(rows) {
  kinds <- c(names(helpers$awkward_data(1)$kinds), "coefficient")
  parts <- lapply(kinds, function(kind) {
    found <- lapply(split(rows, rows[[kind]]), summarise_kind)
    data.frame(by = kind, kind = names(found), do.call(rbind, found))
  })
  do.call(
    rbind,
    c(parts, list(cbind(by = "", kind = "all", summarise_kind(rows))))
  )
}

if (sys.nframe() == 0) {
  arguments <- commandArgs(trailingOnly = TRUE)
  seeds <- seq_len(as.integer(c(arguments, 2250)[1]))
  rows <- do.call(rbind, parallel::mclapply(seeds, study_one))
  if (length(arguments) > 1) {
    saveRDS(rows, arguments[2])
  }
  found <- summarise_study(rows)
  options(width = 130)
  print(found, digits = 3, row.names = FALSE)
  quit(status = any(found$coverage < 90 & found$peer_coverage >= 90))
}
