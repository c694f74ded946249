# The method for bayesplot; see ?hgibbs_ecosystem. Its mcmc_*() plots take a fit
# as the list of chains that it is.

#' @rawNamespace
#' S3method(bayesplot::pp_check, hgibbs_glmm, check_with_bayesplot)
check_with_bayesplot <- function(
  object,
  type = NULL,
  ndraws = NULL,
  ...,
  seed = NULL
) {
  model <- glmm_model(object)
  response <- model_response(model)
  few_values <- is_discrete(model) && max(response$y) <= 20
  type <- type %||% if (few_values) "bars" else "dens_overlay"
  types <- sub("^ppc_", "", bayesplot::available_ppc())
  type <- check_choice(type, "type", types[!startsWith(types, "loo_")])
  pick <- function(count) {
    # bayesplot makes a data frame with a row for every value.
    most <- min(count, replicates_for(type), max(20, 2e6 %/% nobs(object)))
    choose_draws(count, ndraws %||% most, NULL)
  }
  replicates <- with_seed(
    seed,
    prediction_draws(new_prediction(object, type = "prediction", pick = pick))
  )
  options <- list(...)
  for (name in intersect(c("group", "x"), names(options))) {
    options[[name]] <- fitted_column(options[[name]], name, model)
  }
  draw <- getExportedValue("bayesplot", paste0("ppc_", type))
  do.call(function(...) draw(response$y, replicates, ...), options)
}

# Some plots have a panel for each replicate, some a line, and some summarise.
replicates_for <- function(type) {
  if (grepl("overlay", type)) {
    return(50)
  }
  summarises <- grepl("^(bars|stat|intervals|ribbon|rootogram|pit)|avg", type)
  if (summarises) 1000 else 8
}

#' A vector as it is, or the column of the fitted data that a string names
#' @noRd
fitted_column <- function(x, name, model) {
  if (!is_string(x)) {
    return(x)
  }
  data <- fitted_data(model)
  data[[check_choice(x, name, names(data))]]
}
