#' Parts of a fitted regression
#'
#' @param object,x,formula A fit from [gibbs_glmm()].
#' @param ... Ignored, because other packages pass their own arguments to these
#'   generics.
#' @return
#' * `vcov()`: the posterior covariance matrix of the coefficients.
#' * `sigma()`: the posterior mean of `sigma`; 1 if the model has none.
#' * `nobs()`: the number of rows that were fitted.
#' * `formula()`: the formula, with any `.` spelled out.
#' * `family()`: a list of class `family`, with the `family` and `link`.
#' * `model.frame()`: a data frame of the rows and variables that were fitted.
#' * `terms()`: the terms of the response and the coefficients, without groups.
#' * `model.matrix()`: the coefficients' columns, for the rows that were fitted.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' vcov(fit)
#' c(sigma(fit), nobs(fit))
#' formula(fit)
#' family(fit)
#' head(model.frame(fit))
#' head(model.matrix(fit))
#' labels(terms(fit))
#' @importFrom stats vcov sigma nobs formula family model.frame terms
#' @importFrom stats model.matrix
#' @name accessors
NULL

#' @rdname accessors
#' @export
vcov.hgibbs_glmm <- function(object, ...) {
  stats::cov(every_coefficient_draw(object))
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
formula.hgibbs_glmm <- function(x, ...) glmm_model(x)$arguments$formula

#' @rdname accessors
#' @export
family.hgibbs_glmm <- function(object, ...) {
  chosen <- glmm_model(object)$family
  link <- stats::make.link(chosen$link)[c("linkfun", "linkinv", "mu.eta")]
  structure(c(chosen, link), class = "family")
}

#' @rdname accessors
#' @export
model.frame.hgibbs_glmm <- function(formula, ...) glmm_model(formula)$frame

#' @rdname accessors
#' @export
terms.hgibbs_glmm <- function(x, ...) {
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
model.matrix.hgibbs_glmm <- function(object, ...) {
  model <- glmm_model(object)
  predictor_matrix(model, model$frame)
}
