# Methods for performance, and the variances that it reads through insight; see
# ?hgibbs_tables.

#' @rawNamespace
#' S3method(performance::r2, hgibbs_fit, performance_r_squared)
#' S3method(performance::r2_posterior, hgibbs_fit, r_squared_draws)
#' S3method(performance::r2_efron, hgibbs_fit, efron_r_squared)
#' S3method(performance::check_heteroscedasticity, hgibbs_fit, refuse_test)
#' S3method(performance::model_performance, hgibbs_fit, performance_table)
#' S3method(insight::get_variance, hgibbs_fit, variance_components)
NULL

performance_r_squared <- function(model, ...) performance::r2_bayes(model, ...)

r_squared_draws <- function(model, verbose = TRUE, ...) {
  refuse_dots(...)
  found <- list(R2_Bayes = draw_r_squared(model))
  if (length(glmm_model(model)$terms) > 0) {
    found$R2_Bayes_marginal <- draw_r_squared(model, re.form = NA)
  }
  found
}

efron_r_squared <- function(model) {
  left <- stats::na.omit(stats::residuals(model))
  y <- left + stats::na.omit(stats::fitted(model))
  1 - sum(left^2) / sum((y - mean(y))^2)
}

refuse_test <- function(x, ...) {
  refuse("This test is not for a posterior; check the fit with pp_check().")
}

performance_table <- function(model, metrics = "all", verbose = TRUE, ...) {
  refuse_dots(...)
  described <- glmm_model(model)
  numeric <- is.null(described[["categories"]])
  measures <- list(
    LOOIC = function() {
      found <- t(loo::loo(model)$estimates[c("elpd_loo", "looic"), ])
      stats::setNames(c(found), c("ELPD", "ELPD_SE", "LOOIC", "LOOIC_SE"))
    },
    WAIC = \() c(WAIC = loo::waic(model)$estimates["waic", "Estimate"]),
    R2 = if (numeric) {
      function() {
        found <- vapply(r_squared_draws(model), stats::median, 1)
        stats::setNames(found, sub("_Bayes", "", names(found)))
      }
    },
    RMSE = if (numeric) {
      \() c(RMSE = sqrt(mean(stats::residuals(model)^2, na.rm = TRUE)))
    },
    SIGMA = if ("sigma" %in% described$table$class) \() c(Sigma = sigma(model))
  )
  measures <- Filter(is.function, measures)
  if (!identical(metrics, "all") && !identical(metrics, "common")) {
    chosen <- lapply(toupper(metrics), check_choice, "metrics", names(measures))
    measures <- measures[unlist(chosen)]
  }
  values <- unlist(lapply(unname(measures), function(measure) measure()))
  structure(
    list2DF(as.list(values)),
    class = c("performance_model", "data.frame")
  )
}

# The components of Nakagawa, Johnson and Schielzeth (2017), as posterior means.
# Callers pass options of other models in `...`.
variance_components <- function(
  x,
  component = "all",
  null_model = NULL,
  approximation = "lognormal",
  ...
) {
  check_choice(approximation, "approximation", "lognormal")
  if (!is.null(null_model)) {
    refuse("`null_model` is not supported: the mean count is the data's.")
  }
  refuse_bootstrap()
  model <- glmm_model(x)
  draws <- draws_matrix(x)
  slopes <- draws[, linear_coefficients(model), drop = FALSE]
  spread <- stats::cov(predictor_matrix(model, model$frame))
  covariances <- VarCorr(x)
  by_term <- vapply(chosen_terms(model, NULL), FUN.VALUE = 1, function(term) {
    z <- rebuild_matrix(term$recipe, model$frame)
    sum(crossprod(z) * covariances[[term$number]]) / nrow(z)
  })
  variances <- lapply(covariances, \(x) stats::setNames(diag(x), rownames(x)))
  residual <- residual_variance(model, draws)
  found <- list(
    fixed = sum(spread * crossprod(slopes)) / nrow(slopes),
    random = if (length(by_term) > 0) sum(by_term),
    residual = residual,
    distribution = residual,
    dispersion = 0,
    intercept = unlist(lapply(variances, \(x) unname(x[is_intercept_of(x)]))),
    slope = unlist(lapply(variances, \(x) x[!is_intercept_of(x)]))
  )
  if (check_choice(component, "component", c("all", names(found))) != "all") {
    found <- found[component]
  }
  Filter(length, stats::setNames(found, paste0("var.", names(found))))
}

# These would refit to resampled rows, which inflates the groups' variances.
refuse_bootstrap <- function() {
  for (name in c("icc", "r2_nakagawa")) {
    if (!all(is.na(running_argument("performance", name, "ci")))) {
      refuse(
        "`ci` is not supported. For an interval, work from the draws of ",
        "`VarCorr(fit, summary = FALSE)`."
      )
    }
  }
}

is_intercept_of <- function(x) names(x) == "(Intercept)"

#' One observation's variance given its groups, on the scale of the link
#' @param draws A draws x columns matrix.
#' @noRd
residual_variance <- function(model, draws) {
  family <- model$family
  latent <- c(logit = pi^2 / 3, probit = 1, cloglog = pi^2 / 6)
  if (family$link %in% names(latent)) {
    return(latent[[family$link]])
  }
  count <- function() mean(model_response(model)$y)
  values <- switch(
    family$family,
    gaussian = if (is.null(model$frame[["(se)"]])) draws[, "sigma"]^2,
    poisson = log1p(1 / count()),
    negbinomial = log1p(1 / count() + 1 / draws[, "shape"]),
    Gamma = log1p(1 / draws[, "shape"])
  )
  mean(
    values %||%
      refuse(
        "A Student or zero-inflated model, or one with `se`, has no single ",
        "residual variance. VarCorr() gives the groups' variances."
      )
  )
}
