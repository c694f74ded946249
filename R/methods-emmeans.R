#' Marginal means and effects
#'
#' emmeans and marginaleffects accept a fit from [gibbs_glmm()], and summarise
#' its draws.
#'
#' @section emmeans:
#' `emmeans()`, `emtrends()` and `ref_grid()` work on the linear predictor, with
#' group effects at zero. For an ordinal model that is the latent scale, less
#' the mean threshold. `type = "response"` inverts the link. Under the identity
#' link, it undoes a transformation such as `log(y)` instead. They also take:
#'
#' | argument | meaning |
#' | --- | --- |
#' | `mode = "response"` | the expected response, zero inflation included |
#' | `epred = TRUE` | the same; for a binomial model it is a probability |
#' | `mode = "prob"` | the probability of each ordinal category |
#' | `mode = "mean.class"` | the expected number of the category |
#' | `re_formula`, `re.form` | the group terms to include; `NULL` is all |
#' | `allow_new_levels` | `TRUE` to accept, in `at`, groups that are new |
#' | `ndraws`, `draw_ids` | the draws to use |
#' | `dpar` | only `"mu"`, since no other parameter has a predictor |
#'
#' The variables of the group terms in `re_formula` join the grid. With those
#' terms or with a `mode`, every row of the grid is predicted by itself, so
#' `nuisance` is refused. So is `counterfactuals`, for which emmeans keeps no
#' draws: use `marginaleffects::avg_predictions()`.
#'
#' Offsets are treated as for lme4. One in the formula is evaluated on the grid.
#' One given as `offset =` is held at its mean, unless `at` sets its variables.
#' emmeans's own `offset` replaces both. With a `mode`, give an `offset` other
#' than zero to `ref_grid()`, since `emmeans()` would add it to the response.
#'
#' `weights = "proportional"` and its relatives count trials and weights.
#' `bias.adjust` uses the `sigma` of a Gaussian model; any other model needs a
#' `sigma` from you.
#'
#' @section marginaleffects:
#' `predictions()`, `comparisons()`, `slopes()` and their `avg_` and `plot_`
#' forms take the types of [predict.hgibbs_glmm()], and the arguments of
#' `posterior_epred()` in [hgibbs_ecosystem]. Unless the type is `"prediction"`,
#' a new group has the same effects on both sides of a comparison. Intervals
#' come from the draws, so `vcov` is refused.
#'
#' `hypotheses(fit, "b2 = b3")` is the exception, because marginaleffects passes
#' it no draws. It works from the posterior means and covariance of the
#' coefficients. A linear hypothesis gets its posterior mean and sd, and a
#' normal interval; any other gets the delta method. For quantiles of the draws,
#' give `hypothesis` to one of the functions above, or use
#' `fixef(fit, summary = FALSE)`.
#'
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + Diet + (1 | Chick), ChickWeight, seed = 1)
#' @examplesIf requireNamespace("emmeans", quietly = TRUE)
#' emmeans::emmeans(fit, pairwise ~ Diet)
#' @examplesIf requireNamespace("marginaleffects", quietly = TRUE)
#' \donttest{
#' if (getRversion() >= "4.4" && requireNamespace("collapse", quietly = TRUE)) {
#'   marginaleffects::avg_comparisons(fit, variables = "Diet")
#' }
#' }
#' @seealso [hgibbs_tables], [hgibbs_ecosystem]
#' @name hgibbs_emmeans
NULL

# Older versions of emmeans look for methods by name, so these keep their S3
# names. Their `...` holds the arguments of emmeans's other functions too.

# nolint start: object_name_linter.

#' @exportS3Method emmeans::recover_data
recover_data.hgibbs_glmm <- function(object, data = NULL, ...) {
  model <- glmm_model(object)
  terms <- stats::delete.response(terms(object))
  # A bad option is refused in emm_basis(): here emmeans would hide the error.
  groups <- tryCatch(grid_options(model, ...)$terms, hgibbs_error = \(e) NULL)
  table <- grid_data(model, data %||% fitted_data(model), groups)
  predictors <- names(table)
  table[["(weights)"]] <- if (is.null(data)) {
    row_weights(model)
  } else {
    data[["(weights)"]]
  }
  # emmeans reads a transformation from the response, and cannot combine one
  # with a link where there are draws.
  shown <- if (model$family$link == "identity") formula(object) else ~1
  structure(
    table[stats::complete.cases(table), , drop = FALSE],
    call = call("gibbs_glmm", shown),
    terms = terms,
    predictors = predictors,
    responses = character()
  )
}

#' @exportS3Method emmeans::emm_basis
emm_basis.hgibbs_glmm <- function(object, trms, xlev, grid, ...) {
  model <- glmm_model(object)
  options <- grid_options(model, ...)
  grid <- restore_classes(grid, model)
  basis <- if (options$mode == "latent" && length(options$terms) == 0) {
    linear_basis(object, grid, options)
  } else {
    predicted_basis(object, grid, options)
  }
  draws <- basis$draws
  if (is.null(options$ndraws %||% options$draw_ids)) {
    attr(draws, "n.chains") <- length(object)
  }
  list(
    X = basis$x,
    bhat = replace(rep(NA, ncol(basis$x)), basis$kept, colMeans(draws)),
    nbasis = basis$null %||% matrix(NA),
    V = stats::cov(draws),
    dffun = function(k, dfargs) Inf,
    dfargs = list(),
    misc = c(basis$misc, grid_finish(object, options$mode)),
    post.beta = draws
  )
}

# nolint end

#' The arguments of brms's and rstanarm's methods, checked
#' @return A `prediction_request()`, with `mode`, and `terms` from
#'   `chosen_terms()`.
#' @noRd
grid_options <- function(model, ..., mode = NULL, epred = FALSE, dpar = NULL) {
  if (!is.null(grid_argument("counterfactuals"))) {
    refuse(
      "emmeans keeps no draws of `counterfactuals`. Use ",
      "marginaleffects::avg_predictions() with `variables`."
    )
  }
  if (any(c("vcov", "vcov.") %in% ...names())) {
    refuse("`vcov.` is not supported: intervals come from the draws.")
  }
  if ("newdata" %in% ...names()) {
    refuse("`newdata` is not supported: set the grid with `at` or `data`.")
  }
  check_choice(dpar %||% "mu", "dpar", "mu")
  given <- prediction_arguments(list(...), theirs = c("offset", "transform"))
  request <- call_with(prediction_request, given)
  grouped <- any(c("re.form", "re_formula") %in% names(given))
  request$mode <- grid_mode(model, mode, check_flag(epred, "epred"))
  request$terms <- chosen_terms(model, if (grouped) request$re_form else NA)
  request
}

grid_mode <- function(model, mode, epred) {
  ordinal <- !is.null(model[["categories"]])
  modes <- c(
    if (!epred) "latent",
    "response",
    if (ordinal || is_binomial(model)) "prob",
    if (ordinal) "mean.class"
  )
  check_choice(mode %||% modes[1], "mode", modes)
}

grid_argument <- function(name) running_argument("emmeans", "ref_grid", name)

#' The variables that span a grid
#' @param data A data frame.
#' @param groups A list from `chosen_terms()`.
#' @noRd
grid_data <- function(model, data, groups) {
  env <- environment(model$arguments$formula)
  columns_in <- function(variables) {
    unlist(lapply(variables, function(x) names(row_variables(x, env, model))))
  }
  by <- columns_in(flatten(lapply(groups, \(x) model$groups[[x$factor]]$by)))
  names <- unique(c(
    columns_in(variables_of(model$coefficients$recipe$terms)),
    columns_in(flatten(lapply(groups, `[[`, "variables"))),
    by
  ))
  absent <- setdiff(names, names(data))
  if (length(absent) > 0) {
    refuse("`data` has no column ", enumerate(absent), ".")
  }
  table <- data[names]
  table[unique(by)] <- lapply(table[unique(by)], factor)
  table <- with_offset_columns(table, model, data)
  if (ncol(table) == 0) {
    table[["1"]] <- 1 # emmeans's name for the predictor of a model without one
  }
  table
}

#' The fitted rows' weights times their trials; `NULL` if they have neither
#' @noRd
row_weights <- function(model) {
  if (!is_binomial(model)) {
    return(model$frame[["(weights)"]])
  }
  response <- model_response(model)
  both_weights(response$weights, response$multiplier)
}

# emmeans's name for the values of an offset that was given as an argument.
static_offset <- ".static.offset."

#' Add the offset argument's values; or its variables, if `at` sets any
#' @noRd
with_offset_columns <- function(table, model, data) {
  given <- model$arguments$row_arguments[["offset"]]
  if (is.null(given)) {
    return(table)
  }
  own <- setdiff(argument_variables(model, "offset"), names(table))
  if (any(own %in% names(grid_argument("at")))) {
    table[own] <- data[own]
  } else {
    table[[static_offset]] <- data[[static_offset]] %||%
      new_argument(model, data, "offset")[[1]]
  }
  table
}

#' The part of a basis's `misc` that sets the grid's offset and its `sigma`
#'
#' Versions of emmeans differ on both, so a hook has the last word.
#' @noRd
grid_finish <- function(fit, mode) {
  model <- glmm_model(fit)
  normal <- model$family$family == "gaussian" && "sigma" %in% model$table$class
  spread <- grid_argument("sigma") %||% if (normal) sigma(fit)
  offset <- grid_argument("offset")
  hook <- function(object, ...) {
    total <- if (mode == "latent") {
      offset[1] %||% grid_offset(model, restore_classes(object@grid, model))
    }
    object@grid$.offset. <- if (any(total != 0)) total
    object@misc$sigma <- spread
    object
  }
  list(offset.mult = 0, sigma = NA, postGridHook = hook)
}
