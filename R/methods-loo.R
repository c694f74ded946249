# Methods for the loo package; see ?hgibbs_ecosystem. Its default methods would
# take a fit's chains for a list of models.

#' @rawNamespace S3method(loo::loo, hgibbs_fit, loo_of_fits)
#' S3method(loo::waic, hgibbs_fit, waic_of_fits)
#' S3method(loo::loo_compare, hgibbs_fit, compare_fits)
#' S3method(loo::loo_model_weights, hgibbs_fit, weigh_fits)
#' S3method(loo::kfold, hgibbs_fit, refuse_refitting)
#' S3method(loo::loo_moment_match, hgibbs_fit, refuse_refitting)
#' S3method(loo::loo_subsample, hgibbs_fit, refuse_subsample)
NULL

loo_of_fits <- function(x, ..., compare = TRUE, model_names = NULL) {
  given <- loo_arguments(substitute(list(x, ...)), model_names, x, ...)
  one_or_compared(criteria_of(given, leave_one_out), compare)
}

waic_of_fits <- function(x, ..., compare = TRUE, model_names = NULL) {
  given <- loo_arguments(substitute(list(x, ...)), model_names, x, ...)
  one_or_compared(criteria_of(given, widely_applicable), compare)
}

compare_fits <- function(
  x,
  ...,
  criterion = c("loo", "waic"),
  model_names = NULL
) {
  criterion <- check_option(criterion, "criterion")
  given <- loo_arguments(substitute(list(x, ...)), model_names, x, ...)
  require_several(given$fits)
  estimate <- if (criterion == "loo") leave_one_out else widely_applicable
  loo::loo_compare(criteria_of(given, estimate))
}

weigh_fits <- function(x, ..., model_names = NULL) {
  given <- loo_arguments(substitute(list(x, ...)), model_names, x, ...)
  require_several(given$fits)
  weigh <- loo::loo_model_weights.default
  options <- share_arguments(given$options, weigh)
  if (!is.null(options$own$r_eff_list)) {
    refuse("Leave out `r_eff_list`: it is estimated from each fit's chains.")
  }
  given$options <- options$rest
  criteria <- criteria_of(given, leave_one_out)
  # Unlike loo_compare(), the default method does not check this.
  if (length(unique(lapply(criteria, attr, "yhash"))) > 1) {
    refuse("To be weighed, models must be fitted to the same responses.")
  }
  call_with(weigh, c(list(criteria), options$own))
}

refuse_refitting <- function(x, ...) {
  refuse(
    "hgibbs does not refit or adjust a model to leave rows out. Use loo(); or ",
    "fit without the rows, and give them to log_lik() as `newdata`."
  )
}

refuse_subsample <- function(x, ...) {
  refuse("Use loo(), which takes every row without holding draws x rows.")
}

#' `fits_and_options()`, less the options that ask for nothing
#' @noRd
loo_arguments <- function(.code, .names, ...) {
  # With or without `pointwise`, rows are taken a few at a time.
  checked <- setdiff(names(foreign_arguments), "pointwise")
  for (i in which(...names() %in% checked)) {
    require_idle(...names()[i], ...elt(i))
  }
  given <- fits_and_options(.code, .names, ...)
  own <- !names(given$options) %in% names(foreign_arguments)
  list(fits = given$fits, options = for_fitted_rows(given$options[own]))
}

#' Options without those that choose rows and effects, which must be `NULL`
#'
#' Importance weights undo a row's own part in the posterior, so they are right
#' only for the likelihood that was fitted.
#' @noRd
for_fitted_rows <- function(options) {
  choosing <- names(options) %in% c("newdata", "re_formula", "re.form")
  given <- names(Filter(Negate(is.null), options[choosing]))
  if (length(given) > 0) {
    refuse(
      enumerate(given),
      " is not supported: a row is left out of the fitted data, with all its ",
      "group effects. To score other data, use elpd(log_lik(fit, newdata))."
    )
  }
  options[!choosing]
}

#' A criterion for each fit, marked so that loo_compare() can name and check it
#' @param given A list from `loo_arguments()`.
#' @param estimate `leave_one_out` or `widely_applicable`.
#' @noRd
criteria_of <- function(given, estimate) {
  criteria <- lapply(seq_along(given$fits), function(i) {
    fit <- given$fits[[i]]
    observed <- observed_data(glmm_model(fit))
    structure(
      call_with(estimate, c(list(fit), given$options)),
      model_name = names(given$fits)[i],
      yhash = checksum(observed[c("y", "counts", "discrete")])
    )
  })
  stats::setNames(criteria, names(given$fits))
}

one_or_compared <- function(criteria, compare) {
  check_flag(compare, "compare")
  if (length(criteria) == 1) {
    return(criteria[[1]])
  }
  diffs <- if (compare) list(diffs = loo::loo_compare(criteria))
  c(list(loos = criteria), diffs)
}
