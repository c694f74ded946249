# Ordinary but awkward data sets with fixed true values, for the study of
# default priors in bench/defaults.R and its slice in the tests.

awkward_families <- list(
  gaussian = function(eta, design) eta + stats::rnorm(length(eta)),
  student = function(eta, design) eta + stats::rt(length(eta), 2),
  meta = function(eta, design) eta + stats::rnorm(length(eta), 0, design$se),
  binomial = function(eta, design) stats::rbinom(length(eta), 1, plogis(eta)),
  poisson = function(eta, design) stats::rpois(length(eta), exp(eta)),
  negbinomial = function(eta, design) {
    stats::rnbinom(length(eta), 1.5, mu = exp(eta))
  },
  zero_inflated_poisson = function(eta, design) {
    stats::rpois(length(eta), exp(eta)) * (stats::runif(length(eta)) > 0.3)
  },
  Gamma = function(eta, design) stats::rgamma(length(eta), 2, 2 / exp(eta)),
  cumulative = function(eta, design) {
    latent <- eta + stats::rlogis(length(eta))
    findInterval(latent, seq(-4, 5, length.out = design$categories + 1)[-1])
  }
)

log_uniform <- function(from, to, n = 1) {
  exp(stats::runif(n, log(from), log(to)))
}

awkward_predictors <- list(
  normal = function(n) stats::rnorm(n),
  skewed = function(n) exp(stats::rnorm(n, 0, 2)),
  outlying = function(n) sample(c(stats::rnorm(n - 1), log_uniform(30, 9999)))
)

#' The rows of a study, in groups of uneven sizes; a meta-analysis has one each
awkward_rows <- function(family, predictor) {
  if (family == "meta") {
    g <- seq_len(round(log_uniform(6, 200)))
  } else {
    groups <- round(log_uniform(1.5, 200))
    extra <- round(log_uniform(60, 400))
    sizes <- log_uniform(1, 10, groups)
    g <- c(rep(seq_len(groups), 3), sample(groups, extra, TRUE, sizes))
  }
  x <- awkward_predictors[[predictor]](length(g))
  if (
    family %in% c("poisson", "negbinomial", "zero_inflated_poisson", "Gamma")
  ) {
    x <- x * min(1, 6 / max(x)) # or the mean would overflow
  }
  data.frame(g = factor(g), x = x, arm = g %% 2)
}

#' One data set: a list of `data`, `formula`, `family`, `truth` and its `kinds`
awkward_data <- function(seed) {
  withr::local_seed(seed)
  family <- names(awkward_families)[1 + seed %% length(awkward_families)]
  predictor <- sample(names(awkward_predictors), 1)
  data <- awkward_rows(family, predictor)
  groups <- nlevels(data$g)
  has_slopes <- family != "meta" && groups >= 5 && stats::runif(1) < 0.5
  has_rare <- nrow(data) >= 20 && stats::runif(1) < 0.4
  sds <- sample(list(c(0, 0), c(0.5, 0), c(1, 0.4), c(2, 0.2)), 1)[[1]]
  data$rare <- seq_len(nrow(data)) %in% sample(nrow(data), sample(2:6, 1)) + 0
  design <- list(
    se = log_uniform(0.03, sample(c(0.1, 1, 100), 1), nrow(data)),
    categories = round(log_uniform(3, 100))
  )
  slope <- if (family %in% c("binomial", "cumulative")) 1.5 else 0.5
  truth <- c(Intercept = 0.5, x = slope, arm = 0.8, rare = -1)
  truth <- truth[c(TRUE, TRUE, groups >= 4, has_rare)]
  predictors <- names(truth)[-1]
  eta <- drop(cbind(1, as.matrix(data[predictors])) %*% truth) +
    stats::rnorm(groups, 0, sds[1])[data$g] +
    stats::rnorm(groups, 0, sds[2] * has_slopes)[data$g] * data$x
  data$y <- awkward_families[[family]](eta, design)
  data$se <- design$se
  if (family == "cumulative") {
    data$y <- pmin(data$y, design$categories - 1)
    truth <- truth[-1]
  }
  bar <- if (has_slopes) "(x | g)" else "(1 | g)"
  band <- function(x, limits, labels) as.character(cut(x, limits, labels))
  list(
    data = data,
    formula = stats::reformulate(c(predictors, bar), "y"),
    family = family,
    truth = truth,
    kinds = c(
      family = family,
      predictor = predictor,
      groups = band(
        groups,
        c(0, 3, 10, 50, 200),
        c("2-3", "4-10", "11-50", "51-200")
      ),
      term = bar,
      variance = if (sds[1] == 0) "zero" else "not zero",
      categories = if (family == "cumulative") {
        band(design$categories, c(0, 9, 30, 100), c("3-9", "10-30", "31-100"))
      } else {
        NA
      }
    )
  )
}

#' A fit under the defaults, and the classes of the warnings that it gave
fit_awkward <- function(set, ...) {
  warned <- character()
  note <- function(w) {
    warned <<- c(warned, class(w)[1])
    invokeRestart("muffleWarning")
  }
  fit <- withCallingHandlers(
    if (set$family == "meta") {
      gibbs_glmm(set$formula, set$data, se = set$data$se, ...)
    } else {
      gibbs_glmm(set$formula, set$data, set$family, ...)
    },
    hgibbs_warning = note
  )
  list(fit = fit, warned = warned)
}

#' The same model, with a prior on its coefficients that is 100 times as wide
with_wider_prior <- function(fit, seed = 2) {
  record <- fit_record(fit)
  model <- record$model
  prior <- model$coefficients$prior
  model$coefficients$prior[c("rows", "location")] <-
    list(prior$rows / 100, prior$location / 100)
  model$pilot <- NULL
  model$design <- glmm_design(model)
  without_convergence(sample_glmm(model, NULL, seed, record$settings))
}

#' How far each column's mean lies from that under the wider prior, in sds
prior_shifts <- function(fit, columns) {
  wide <- as.matrix(with_wider_prior(fit))[, columns, drop = FALSE]
  gaps <- colMeans(as.matrix(fit)[, columns, drop = FALSE]) - colMeans(wide)
  abs(gaps) / apply(wide, 2, stats::sd)
}
