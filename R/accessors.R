#' Parts of a fitted regression
#'
#' @param object,x,formula A fit from [gibbs_glmm()].
#' @param correlation `TRUE` or `FALSE`: give correlations?
#' @param pars `NULL` for all, or a character vector of coefficients' names.
#' @param fixed.only `TRUE` or `FALSE`: leave out the group terms? `terms()`
#'   always does.
#' @param random.only Must be `FALSE`.
#' @param data `NULL` for the fitted rows. `model.matrix()` also takes a data
#'   frame, and gives its complete rows.
#' @param type For `weights()`, the string `"prior"`; for `model.matrix()`,
#'   `"fixed"`.
#' @param ... Ignored, because other packages pass their own arguments to these
#'   generics.
#' @return
#' * `vcov()`: the posterior covariance matrix of the coefficients.
#' * `sigma()`: the posterior mean of `sigma`; 1 if the model has none.
#' * `nobs()`: the number of rows that were fitted.
#' * `weights()`: each row's weight, times its trials in a `cbind()` response;
#'   ones if there are neither, as in lme4.
#' * `na.action()`: the rows that were dropped for missing values, or `NULL`.
#' * `formula()`: the formula, with any `.` spelled out.
#' * `family()`: a list of class `family`, with the `family` and `link`.
#' * `model.frame()`: a data frame of the rows and variables that were fitted.
#' * `terms()`: the terms of the response and the coefficients, without groups.
#' * `model.matrix()`: the coefficients' columns, for the rows that were fitted.
#'
#' `deviance()` is refused, since it belongs to a single estimate; see
#' [hgibbs_ecosystem] for `log_lik()` and `loo()`.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' vcov(fit)
#' c(sigma(fit), nobs(fit))
#' head(weights(fit))
#' na.action(fit)
#' formula(fit)
#' family(fit)
#' head(model.frame(fit))
#' head(model.matrix(fit))
#' labels(terms(fit))
#' @importFrom stats vcov sigma nobs formula family model.frame terms
#' @importFrom stats model.matrix weights na.action deviance
#' @name accessors
NULL

#' @rdname accessors
#' @export
vcov.hgibbs_glmm <- function(object, correlation = FALSE, pars = NULL, ...) {
  draws <- every_coefficient_draw(object)
  if (!is.null(pars)) {
    pars <- vapply(pars, check_choice, "", "pars", colnames(draws))
    draws <- draws[, pars, drop = FALSE]
  }
  covariance <- stats::cov(draws)
  correlation <- check_flag(correlation, "correlation")
  if (correlation) stats::cov2cor(covariance) else covariance
}

#' @rdname accessors
#' @export
sigma.hgibbs_glmm <- function(object, ...) {
  column <- glmm_model(object)$table$class == "sigma"
  if (any(column)) mean(draws_matrix(object)[, column]) else 1
}

#' @rdname accessors
#' @export
nobs.hgibbs_glmm <- function(object, ...) nrow(glmm_model(object)$frame)

#' @rdname accessors
#' @export
weights.hgibbs_glmm <- function(object, type = "prior", ...) {
  check_choice(type, "type", "prior")
  model <- glmm_model(object)
  frame <- model$frame
  trials <- if (NCOL(frame[[1]]) > 1) rowSums(frame[[1]]) else 1
  weights <- trials * (frame[["(weights)"]] %||% 1)
  stats::naresid(na.action(object), rep_len(weights, nrow(frame)))
}

#' @rdname accessors
#' @export
na.action.hgibbs_glmm <- function(object, ...) {
  attr(glmm_model(object)$frame, "na.action")
}

# nolint start: object_name_linter.
#' @rdname accessors
#' @export
formula.hgibbs_glmm <- function(
  x,
  fixed.only = FALSE,
  random.only = FALSE,
  ...
) {
  refuse_random_only(random.only)
  formula <- glmm_model(x)$arguments$formula
  if (check_flag(fixed.only, "fixed.only")) {
    formula[[3]] <- extract_bars(formula[[3]])$fixed %||% 1
  }
  formula
}

#' @rdname accessors
#' @export
family.hgibbs_glmm <- function(object, ...) {
  chosen <- glmm_model(object)$family
  link <- stats::make.link(chosen$link)[c("linkfun", "linkinv", "mu.eta")]
  structure(c(chosen, link), class = "family")
}

#' @rdname accessors
#' @export
model.frame.hgibbs_glmm <- function(
  formula,
  fixed.only = FALSE,
  data = NULL,
  ...
) {
  if (!is.null(data)) {
    refuse("For a frame of other `data`, use model.frame(terms(fit), data).")
  }
  frame <- glmm_model(formula)$frame
  if (!check_flag(fixed.only, "fixed.only")) {
    return(frame)
  }
  fixed <- stats::terms(formula(formula, fixed.only = TRUE))
  frame[frame_positions(frame, variables_of(fixed))]
}

#' @rdname accessors
#' @export
terms.hgibbs_glmm <- function(x, fixed.only = TRUE, random.only = FALSE, ...) {
  # nolint end
  refuse_random_only(random.only)
  if (!check_flag(fixed.only, "fixed.only")) {
    refuse("terms() has no group terms; for those, see formula().")
  }
  model <- glmm_model(x)
  env <- environment(formula(x))
  terms <- terms_of(model$coefficients$recipe$terms[[2]], env, formula(x)[[2]])
  env <- with_fitted_data(terms, env, model)
  frozen <- lapply(variables_of(terms), function(variable) {
    if (is.call(variable)) freeze(variable, env, data_rows(model)) else variable
  })
  structure(terms, predvars = as.call(c(quote(list), frozen)))
}

#' @rdname accessors
#' @export
model.matrix.hgibbs_glmm <- function(object, data = NULL, type = "fixed", ...) {
  check_choice(type, "type", "fixed")
  model <- glmm_model(object)
  if (is.null(data)) {
    return(predictor_matrix(model, model$frame))
  }
  rows <- new_rows(model, check_newdata(data), list(), FALSE, list())
  predictor_matrix(model, rows$frame)
}

refuse_random_only <- function(random_only) {
  if (check_flag(random_only, "random.only")) {
    refuse("`random.only` is not supported; formula() shows the group terms.")
  }
}

# The default methods of these generics would give `NULL`, or no number.

#' @rawNamespace S3method(coef, hgibbs_gibbs, refuse_own_sampler)
#' S3method(fitted, hgibbs_gibbs, refuse_own_sampler)
#' S3method(residuals, hgibbs_gibbs, refuse_own_sampler)
#' S3method(sigma, hgibbs_gibbs, refuse_own_sampler)
#' S3method(weights, hgibbs_gibbs, refuse_own_sampler)
#' S3method(deviance, hgibbs_fit, refuse_deviance)
NULL

refuse_own_sampler <- function(object, ...) {
  refuse("This needs a fit from gibbs_glmm(); use summary() or block_draws().")
}

refuse_deviance <- function(object, ...) {
  refuse("A posterior has no single deviance; use log_lik() or loo().")
}
