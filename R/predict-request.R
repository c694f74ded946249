# Reads the arguments with which brms's and rstanarm's users ask for draws.

#' Which rows, group effects and draws a user asks for
#' @return A list of `newdata`, `re_form`, `allow_new`, `ndraws`, `draw_ids`,
#'   `seed` and `cores`.
#' @noRd
# nolint start: object_name_linter.
prediction_request <- function(
  newdata = NULL,
  ...,
  re.form = NULL,
  re_formula = NULL,
  allow.new.levels = NULL,
  allow_new_levels = NULL,
  sample_new_levels = "gaussian",
  ndraws = NULL,
  draws = NULL,
  draw_ids = NULL,
  seed = NULL,
  cores = NULL
) {
  # nolint end
  for (i in seq_len(...length())) {
    name <- ...names()[i] %||% ""
    if (!nzchar(name)) {
      refuse_dots(NULL)
    }
    if (!name %in% names(foreign_arguments)) {
      refuse_argument(name, prediction_request)
    }
    require_idle(name, ...elt(i))
  }
  if (!identical(sample_new_levels, "gaussian")) {
    refuse(
      "`sample_new_levels` must be \"gaussian\": a new group's effects come ",
      "from each draw's covariance."
    )
  }
  list(
    newdata = newdata,
    re_form = either_spelling(re.form = re.form, re_formula = re_formula),
    allow_new = either_spelling(
      allow.new.levels = allow.new.levels,
      allow_new_levels = allow_new_levels
    ) %||%
      FALSE,
    ndraws = either_spelling(ndraws = ndraws, draws = draws),
    draw_ids = draw_ids,
    seed = seed,
    cores = cores %||% getOption("mc.cores", 2L)
  )
}

# Arguments of brms and rstanarm that we do not offer: the `idle` values, which
# ask for nothing, and what to say of any other.
foreign_arguments <- local({
  argument <- function(advice, ...) list(advice = advice, idle = list(...))
  offset <- "give the offset's variables in `newdata`"
  own <- "a family's own parameters are columns of the fit"
  refit <- paste(
    "rows with a high Pareto k are not refitted or adjusted. Fit without them,",
    "and give them to log_lik() as `newdata`"
  )
  transform <- "apply the function to the result"
  list(
    dpar = argument(own, NULL, FALSE),
    fun = argument(transform, NULL),
    group = argument("results are for single rows", NULL),
    incl_thres = argument("subtract it from the thresholds", NULL, FALSE),
    k_threshold = argument(refit, NULL),
    moment_match = argument(refit, FALSE),
    nlpar = argument("the model has no non-linear parameters", NULL),
    offset = argument(offset, NULL, TRUE),
    pointwise = argument("leave it out", FALSE),
    reloo = argument(refit, FALSE),
    resp = argument("the model has one response", NULL),
    sort = argument("rows keep the order of the data", FALSE),
    transform = argument(transform, NULL),
    XZ = argument("use model.matrix()", FALSE)
  )
})

#' Refuse any but an idle value of one of `foreign_arguments`
#' @noRd
require_idle <- function(name, value) {
  argument <- foreign_arguments[[name]]
  # A column's bare name, as in `group = site`, has no value here.
  value <- tryCatch(value, error = identity)
  if (!any(vapply(argument$idle, identical, NA, value))) {
    refuse("`", name, "` is not supported: ", argument$advice, ".")
  }
}

#' Share out a list of arguments
#' @param f A function.
#' @return A list of those that `f` names, as `own`, and the `rest`.
#' @noRd
share_arguments <- function(arguments, f) {
  own <- seq_along(arguments) %in%
    which(names(arguments) %in% names(formals(f)))
  list(own = arguments[own], rest = arguments[!own])
}

#' `do.call()`, without writing large values into the call that an error shows
#' @noRd
call_with <- function(f, arguments) {
  do.call(function(...) f(...), arguments, quote = TRUE)
}

#' The value of an argument that has several names; `NULL` if none is given
#' @param ... Its value under each name.
#' @noRd
either_spelling <- function(...) {
  given <- Filter(Negate(is.null), list(...))
  if (length(unique(given)) > 1) {
    refuse("Give only one of ", enumerate(names(given)), ".")
  }
  if (length(given) > 0) given[[1]]
}

#' Make the prediction that a user asks for, and use it under their seed
#' @param type A string, as in `new_prediction()`.
#' @param request A list from `prediction_request()`.
#' @param use A function of the prediction.
#' @noRd
with_prediction <- function(fit, type, request, use) {
  with_seed(request$seed, {
    use(new_prediction(
      fit,
      request$newdata,
      type,
      request$re_form,
      request$allow_new,
      function(count) choose_draws(count, request$ndraws, request$draw_ids),
      request$cores,
      numbered = TRUE
    ))
  })
}

#' The draws of a prediction
#' @param ... Arguments of `prediction_request()`.
#' @noRd
row_draws <- function(.fit, .type, ...) { # dots keep a user's `type` in `...`
  with_prediction(.fit, .type, prediction_request(...), prediction_draws)
}

choose_draws <- function(count, ndraws, draw_ids) {
  if (is.null(draw_ids)) {
    ndraws <- check_count(ndraws %||% count, "ndraws", most = count)
    return(evenly_spaced(count, ndraws))
  }
  if (!is.null(ndraws)) {
    refuse("Give `ndraws` or `draw_ids`, not both.")
  }
  check_draw_numbers(draw_ids, "draw_ids", count)
}

check_draw_numbers <- function(x, name, count) {
  if (!is.numeric(x) || length(x) == 0 || !all(x %in% seq_len(count))) {
    last <- count_of(count)
    refuse("`", name, "` must be whole numbers from 1 to ", last, ".")
  }
  x
}

# A prediction of type "log_lik" has read its rows' responses. These use them.

#' The draws of another type of prediction, for the same rows and draws
#' @noRd
draws_of_type <- function(prediction, type) {
  prediction$type <- type
  prediction_draws(prediction)
}

#' The trials in each complete row; one unless the response is binomial
#' @noRd
row_trials <- function(prediction) {
  response <- prediction$rows$response
  trials <- if (is_binomial(prediction$model)) response$weights
  trials %||% rep(1, length(response$y))
}

refuse_ordinal <- function(model, what) {
  if (!is.null(model[["categories"]])) {
    refuse(what, " needs a response that is a number, not an ordinal one.")
  }
}
