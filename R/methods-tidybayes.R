# Methods for tidybayes; see ?hgibbs_ecosystem. Its own methods for an mcmc.list
# would miss the group effects, and its default would not name categories.

#' @rawNamespace S3method(tidybayes::tidy_draws, hgibbs_fit, tidybayes_draws)
#' S3method(tidybayes::get_variables, hgibbs_fit, tidybayes_variables)
#' S3method(tidybayes::epred_draws, hgibbs_glmm, tidybayes_expectations)
NULL

tidybayes_draws <- function(model, ...) {
  structure(
    tidybayes::tidy_draws(to_draws_df(model), ...),
    tidybayes_constructors = attr(model, "tidybayes_constructors")
  )
}

tidybayes_variables <- function(model) {
  posterior::variables(to_draws_array(model))
}

tidybayes_expectations <- function(
  object,
  newdata,
  ...,
  category = ".category"
) {
  NextMethod(category = category)
}
