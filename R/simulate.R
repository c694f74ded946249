#' Simulate responses
#'
#' Each simulation takes a posterior draw at random, draws new group effects
#' from its covariances (those in `cov` included), and then draws every row's
#' response.
#'
#' @inheritParams predict.hgibbs_glmm
#' @param nsim A whole number: how many simulations.
#' @param re.form The group terms that keep their fitted effects, as in lme4:
#'   `NA` for none, `NULL` for all, or a formula. The others are drawn anew.
#' @return A data frame with a column for each simulation, in the form of the
#'   model's response, and the attribute `seed` that [simulate()] describes.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' head(simulate(fit, 3, seed = 1))
#' @importFrom stats simulate
#' @export
simulate.hgibbs_glmm <- function(
  object,
  nsim = 1,
  seed = NULL,
  re.form = NA, # nolint: object_name_linter.
  newdata = NULL,
  allow.new.levels = FALSE, # nolint: object_name_linter.
  ...
) {
  refuse_dots(...)
  nsim <- check_count(nsim, "nsim", most = 1e6)
  state <- seed %||% generator_state()
  with_seed(seed, {
    prediction <- new_prediction(
      object,
      newdata,
      "prediction",
      allow_new = allow.new.levels,
      pick = function(count) sample.int(count, nsim, replace = nsim > count),
      terms = simulated_terms(glmm_model(object), re.form)
    )
    draws <- unname(t(prediction_draws(redraw_related(prediction))))
  })
  shape <- response_shaper(prediction)
  structure(
    lapply(seq_len(nsim), function(j) shape(draws[, j])),
    names = paste0("sim_", seq_len(nsim)),
    row.names = prediction$rows$names,
    seed = state,
    class = "data.frame"
  )
}

generator_state <- function() {
  if (is.null(globalenv()$.Random.seed)) {
    stats::runif(1)
  }
  globalenv()$.Random.seed
}

#' All the terms, with no fitted levels for those that `re_form` leaves out
#' @noRd
simulated_terms <- function(model, re_form) {
  terms <- chosen_terms(model, NULL)
  kept <- chosen_terms(model, re_form)
  if (!all(unlist(lapply(kept, `[[`, "used")))) {
    refuse("`re.form` must keep all of a correlated term's columns, or none.")
  }
  for (i in setdiff(seq_along(terms), vapply(kept, `[[`, 1, "number"))) {
    terms[[i]]$levels <- 0
  }
  terms
}
