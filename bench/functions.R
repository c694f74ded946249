# Times every export and every method, on one fit with 4,000 draws. From the top
# folder, on Linux:
#
#   Rscript bench/functions.R gaussian|binomial|gibbs ROWS [PATTERN]
#
# The data are the ratings of bench/scale-data.R. PATTERN picks calls by their
# text. A call shows Inf after PATIENCE seconds, 20 by default, and NA
# if it fails. CACHE may name a folder that keeps the fits between runs.

source("bench/scale-data.R")
source("bench/timing.R")
library(hgibbs)

# The calls, by the class that they are methods for.
calls <- list(
  hgibbs_fit = alist(
    print(fit),
    summary(fit),
    confint(fit),
    window(fit, thin = 2),
    plot(fit),
    plot(fit, "intervals"),
    extend_chains(fit, 100),
    block_information(fit),
    marginal_likelihood(fit),
    compare_evidence(fit, fit),
    posterior_density(fit, as.matrix(fit)[1:10, ]),
    posterior_density(fit, as.matrix(fit)[1:10, ], last_block),
    coda::as.mcmc.list(fit, effects = TRUE),
    generics::tidy(fit),
    generics::glance(fit),
    posterior::as_draws(fit),
    posterior::as_draws_array(fit),
    posterior::as_draws_df(fit),
    posterior::as_draws_list(fit),
    posterior::as_draws_matrix(fit),
    posterior::as_draws_rvars(fit),
    rstantools::posterior_interval(fit),
    tidybayes::tidy_draws(fit),
    tidybayes::get_variables(fit)
  ),
  hgibbs_gibbs = alist(sample_means(data), block_draws(fit, "u")),
  hgibbs_glmm = alist(
    gibbs_glmm(case$formula, data, case$family),
    update(fit, . ~ . - x1),
    fixef(fit),
    ranef(fit),
    ranef(fit, summary = FALSE),
    coef(fit),
    coef(fit, summary = FALSE),
    VarCorr(fit),
    vcov(fit),
    sigma(fit),
    nobs(fit),
    formula(fit),
    family(fit),
    terms(fit),
    model.frame(fit),
    model.matrix(fit),
    priors_used(fit),
    fitted(fit),
    residuals(fit),
    residuals(fit, summary = FALSE),
    predict(fit),
    predict(fit, type = "prediction"),
    predict(fit, strangers, allow.new.levels = TRUE),
    poststratify(fit, data, by = "item"),
    simulate(fit, 100),
    plot(fit, "effects"),
    plot(fit, "check"),
    bayesplot::pp_check(fit),
    emmeans::recover_data(fit),
    emmeans::emmeans(fit, "x1"),
    generics::tidy(fit, "ran_vals"),
    generics::augment(fit),
    insight::get_data(fit),
    insight::find_formula(fit),
    loo::loo(fit),
    loo::waic(fit),
    marginaleffects::get_predict(fit, data[1:1000, ]),
    marginaleffects::get_coef(fit),
    marginaleffects::get_vcov(fit),
    rstantools::posterior_predict(fit),
    rstantools::posterior_epred(fit),
    rstantools::posterior_linpred(fit),
    rstantools::posterior_linpred(fit, transform = TRUE),
    rstantools::log_lik(fit),
    rstantools::bayes_R2(fit),
    rstantools::predictive_interval(fit),
    rstantools::prior_summary(fit),
    tidybayes::epred_draws(fit, data[1:100, ])
  ),
  # No function that returns draws x rows can be quicker than this.
  bare = alist(matrix(0, 4000, nrow(data))),
  hgibbs_summary = alist(print(summary(fit))),
  hgibbs_ranef = alist(print(ranef(fit)), as.data.frame(ranef(fit))),
  hgibbs_VarCorr = alist(print(VarCorr(fit)), as.data.frame(VarCorr(fit))),
  hgibbs_information = alist(print(information), plot(information)),
  hgibbs_evidence = alist(
    print(evidence),
    summary(evidence),
    bridgesampling::error_measures(evidence)
  ),
  hgibbs_precision = alist(
    print(pedigree_precision(
      ids,
      ids %/% 4 * 2,
      ids %/% 6 * 2 - 1 + (ids < 6)
    )),
    as.matrix(known_precision(structure(diag(500), dimnames = labels)))
  ),
  hgibbs_prior = alist(
    print(prior_normal(0, 1)),
    format(prior_student_t(3, 0, 1)),
    list(prior_cauchy(0, 1), prior_exponential(1), prior_gamma(1, 1)),
    list(prior_beta(1, 1), prior_inv_gamma(1, 1), prior_lkj(1)),
    list(prior_inv_wishart(3, diag(2)), gibbs_family("student"))
  )
)

# Each user's mean, by a sampler written by hand.
sample_means <- function(data) {
  known <- c(data[c("y", "user")], list(n = tabulate(data$user)))
  gibbs(
    list(
      u ~ normal((total + mu / v) / (n + 1 / v), 1 / sqrt(n + 1 / v)),
      mu ~ normal(sum(u) / (length(u) + v), sqrt(v / (length(u) + v))),
      v ~ inv_gamma(2 + length(u) / 2, 1 + sum((u - mu)^2) / 2)
    ),
    init = list(u = 0 * known$n, mu = 0, v = 1),
    data = c(known, list(total = c(rowsum(data$y, data$user)))),
    log_joint = ~ sum(dnorm(y, u[user], log = TRUE)) +
      sum(dnorm(u, mu, sqrt(v), log = TRUE)) +
      dnorm(mu, log = TRUE) +
      dgamma(1 / v, 2, 1, log = TRUE) -
      2 * log(v),
    seed = 1
  )
}

left_out <- function() {
  declared <- parseNamespaceFile("hgibbs", dirname(find.package("hgibbs")))
  methods <- declared$S3methods
  # These two run inside the calls above.
  inner <- c(emmeans = "emm_basis", sample_means = "gibbs")
  called <- function(x) c(unlist(lapply(x, all.names)), inner)
  timed <- mapply(\(f, k) f %in% called(calls[[k]]), methods[, 1], methods[, 2])
  private <- setdiff(ls(asNamespace("hgibbs")), declared$exports)
  missed <- !timed & !methods[, 1] %in% private
  c(
    setdiff(declared$exports, called(unlist(calls))),
    paste(methods[, 1], methods[, 2], sep = ".")[missed]
  )
}

cached <- function(name, code) {
  file <- file.path(Sys.getenv("CACHE", tempdir()), paste0(name, ".rds"))
  if (!file.exists(file)) {
    saveRDS(code, file, compress = FALSE)
  }
  readRDS(file)
}

if (length(left_out()) > 0) {
  stop("No call times ", toString(left_out()))
}
arguments <- c(commandArgs(TRUE), "")
by_hand <- arguments[1] == "gibbs"
set.seed(1)
case <- ratings(as.double(arguments[2]), sub("gibbs", "gaussian", arguments[1]))
data <- case$data
fit <- cached(
  paste0(arguments[1], nrow(data)),
  if (by_hand) sample_means(data) else fit_case(case)
)
last_block <- if (by_hand) "v" else "sd_item"
strangers <- transform(data, user = -user)
ids <- seq_len(nrow(data))
labels <- list(1:500, 1:500)
small <- sample_means(ratings(1000, "gaussian")$data)
information <- cached("information", block_information(small))
evidence <- marginal_likelihood(small)

apart <- c("bare", "hgibbs_glmm", "hgibbs_ranef", "hgibbs_VarCorr")
chosen <- unlist(calls[
  !names(calls) %in% if (by_hand) apart else "hgibbs_gibbs"
])
grDevices::pdf(NULL)
for (call in chosen[grepl(arguments[3], vapply(chosen, deparse1, ""))]) {
  package <- if (is.call(call[[1]])) deparse(call[[1]][[2]]) else "hgibbs"
  shown <- if (suppressMessages(requireNamespace(package, quietly = TRUE))) {
    limit <- as.double(Sys.getenv("PATIENCE", 20))
    sprintf("%.3f s", seconds_within(limit, suppressWarnings(eval(call))))
  } else {
    "absent"
  }
  cat(sprintf("%9s  %s\n", shown, strtrim(deparse1(call), 68)))
}
