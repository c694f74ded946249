# Methods for marginaleffects; see ?hgibbs_emmeans.

#' @rawNamespace
#' S3method(marginaleffects::get_predict, hgibbs_glmm, marginal_predictions)
#' S3method(marginaleffects::get_coef, hgibbs_glmm, marginal_coefficients)
#' S3method(marginaleffects::get_vcov, hgibbs_glmm, marginal_covariance)
#' S3method(marginaleffects::set_coef, hgibbs_glmm, shift_coefficients)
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
  options <- prediction_arguments(list(...), theirs = "transform")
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

marginal_coefficients <- function(model, ...) {
  attr(model, "shifted_coefficients") %||% fixef(model)
}

# hypotheses() differentiates by shifting the coefficients.
shift_coefficients <- function(model, coefs, ...) {
  if (length(running_calls("marginaleffects", "hypotheses")) == 0) {
    refuse("A fit's coefficients cannot be set: intervals come from its draws.")
  }
  structure(model, shifted_coefficients = coefs)
}

# Only a prediction has a `type`, and its draws need no delta method.
marginal_covariance <- function(model, vcov = NULL, type = NULL, ...) {
  if (!is.null(vcov) && !is.logical(vcov)) {
    refuse("`vcov` is not supported: intervals come from the draws.")
  }
  if (is.null(type) && !isFALSE(vcov)) stats::vcov(model)
}
