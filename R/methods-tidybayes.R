# Methods for tidybayes; see ?hgibbs_ecosystem. Its own methods for an mcmc.list
# would miss the group effects. Its defaults would not name categories, and
# would drop `dpar` unread.

#' @rawNamespace S3method(tidybayes::tidy_draws, hgibbs_fit, tidybayes_draws)
#' S3method(tidybayes::get_variables, hgibbs_fit, tidybayes_variables)
#' S3method(tidybayes::epred_draws, hgibbs_fit, tidybayes_expectations)
#' S3method(tidybayes::linpred_draws, hgibbs_fit, tidybayes_predictions)
#' S3method(tidybayes::predicted_draws, hgibbs_fit, tidybayes_predictions)
#' S3method(tidybayes::epred_rvars, hgibbs_fit, tidybayes_predictions)
#' S3method(tidybayes::linpred_rvars, hgibbs_fit, tidybayes_predictions)
#' S3method(tidybayes::predicted_rvars, hgibbs_fit, tidybayes_predictions)
#' S3method(tidybayes::residual_draws, hgibbs_fit, tidybayes_residuals)
NULL

tidybayes_draws <- function(model, ...) {
  structure(
    tidybayes::tidy_draws(to_draws_df(model, ...)),
    tidybayes_constructors = attr(model, "tidybayes_constructors")
  )
}

tidybayes_variables <- function(model) stored_variables(model)

tidybayes_expectations <- function(
  object,
  newdata,
  ...,
  category = ".category",
  dpar = NULL
) {
  require_idle("dpar", dpar)
  NextMethod(category = category)
}

tidybayes_predictions <- function(object, newdata, ..., dpar = NULL) {
  require_idle("dpar", dpar)
  NextMethod()
}

tidybayes_residuals <- function(object, newdata, ...) {
  refuse(
    "Use rstantools::predictive_error(), and give its result to ",
    "tidybayes::add_draws()."
  )
}
