# Methods for marginaleffects, and for insight, through which it reads a model;
# see ?hgibbs_ecosystem.

#' @rawNamespace
#' S3method(marginaleffects::get_predict, hgibbs_glmm, marginal_predictions)
#' S3method(marginaleffects::get_coef, hgibbs_glmm, marginal_coefficients)
#' S3method(marginaleffects::get_vcov, hgibbs_glmm, no_delta_method)
#' S3method(insight::get_data, hgibbs_glmm, insight_data)
#' S3method(insight::find_formula, hgibbs_glmm, insight_formula)
NULL

# marginaleffects refuses a class that this option does not list.
.onLoad <- function(libname, pkgname) {
  known <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(known, "hgibbs_glmm"))
}

# The two sides of a contrast come from two calls. A fixed seed gives a new
# group the same effects in both.
marginal_predictions <- function(model, newdata, type = "response", ...) {
  type <- check_choice(type, "type", c("response", "link", "prediction"))
  options <- list(...)
  options <- options[names(options) %in% names(formals(prediction_request))]
  options$seed <- options$seed %||% if (type != "prediction") 1
  draws <- do.call(function(...) row_draws(model, type, newdata, ...), options)
  rows <- data.frame(rowid = newdata[["rowid"]] %||% seq_len(nrow(newdata)))
  if (length(dim(draws)) == 3) {
    rows <- by_category(rows, dimnames(draws)[[3]])
    names(rows)[2] <- "group"
  }
  rows$estimate <- summarise_columns(draws, 0.5)[, 3]
  structure(rows, posterior_draws = t(matrix(draws, nrow(draws))))
}

marginal_coefficients <- function(model, ...) fixef(model)

no_delta_method <- function(model, ...) NULL

insight_data <- function(x, ...) fitted_data(glmm_model(x))

insight_formula <- function(x, ...) {
  conditional <- formula(x)
  parts <- extract_bars(conditional[[3]])
  conditional[[3]] <- parts$fixed %||% 1
  random <- lapply(parts$bars, function(bar) {
    stats::as.formula(call("~", bar), environment(conditional))
  })
  found <- list(conditional = conditional)
  if (length(random) > 0) {
    found$random <- if (length(random) == 1) random[[1]] else random
  }
  structure(found, class = c("insight_formula", "list"))
}
