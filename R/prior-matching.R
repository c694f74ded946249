# Decides which of the user's priors each column takes.

#' Match a `prior` list to the parameter table
#' @return A list of `priors`, with `NULL` for a column that takes its default,
#'   and `rank`, as `match_parameters()` gives it.
#' @noRd
match_priors <- function(prior, table) {
  if (inherits(prior, "hgibbs_prior") || is.data.frame(prior)) {
    refuse("`prior` must be a named list, as in list(b = prior_normal(0, 1)).")
  }
  prior <- check_named_list(prior %||% list(), "prior")
  for (name in names(prior)) {
    if (!inherits(prior[[name]], "hgibbs_prior")) {
      refuse(
        "The prior for `",
        name,
        "` must come from a function such as ",
        "prior_normal(); see ?priors."
      )
    }
  }
  # update() passes on the priors of terms that it may have removed.
  strict <- is.null(attr(prior, "inherited"))
  matched <- match_parameters(names(prior), table, "prior", strict)
  list(priors = unname(prior[matched$entry]), rank = matched$rank)
}

#' One form of a prior, or a refusal if it does not suit the column
#' @param prior An `hgibbs_prior`.
#' @param form A string: "line", "positive" or "probability".
#' @param column A string: the column's name.
#' @noRd
prior_form <- function(prior, form, column) {
  prior[[form]] %||% refuse_prior(prior, column)
}

refuse_prior <- function(prior, column) {
  refuse(
    "prior_",
    prior$name,
    "() cannot be put on `",
    column,
    "`; ?priors lists ",
    "what each prior suits."
  )
}

#' A prior on a positive column, as C++ takes it
#' @param unit A number: the column's value when the sampler's is one.
#' @noRd
scalar_prior <- function(prior, column, unit) {
  c(prior_form(prior, "positive", column), list(unit = unit))
}

#' The same for a family's own parameter
#' @param parameter A list from `family_parameter()`.
#' @noRd
family_prior <- function(prior, column, parameter) {
  form <- if (parameter$range == "probability") {
    prior_form(prior, "probability", column)
  } else if (column == "sigma") {
    prior_form(prior, "positive", column)
  } else {
    prior$unsquared %||% prior_form(prior, "positive", column)
  }
  if (parameter$range == "above_one") {
    form <- prior_shape(form$shape, form$parameters, above = 1)
  }
  c(form, parameter[c("unit", "range")])
}

default_sd_prior <- function(scale) prior_student_t(3, 0, scale)
