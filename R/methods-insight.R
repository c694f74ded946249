# Methods for insight, through which marginaleffects and the easystats packages
# read a model; see ?hgibbs_tables. They pass these generics arguments meant for
# other models, so `...` is ignored unless it can change a result.

#' @rawNamespace
#' S3method(insight::get_data, hgibbs_glmm, insight_data)
#' S3method(insight::find_formula, hgibbs_glmm, insight_formula)
#' S3method(insight::find_parameters, hgibbs_glmm, insight_parameter_names)
#' S3method(insight::get_parameters, hgibbs_fit, insight_parameters)
#' S3method(insight::find_algorithm, hgibbs_fit, insight_algorithm)
#' S3method(insight::model_info, hgibbs_glmm, insight_information)
#' S3method(insight::get_predicted, hgibbs_glmm, insight_predictions)
#' S3method(insight::get_intercept, hgibbs_glmm, insight_intercept)
#' S3method(insight::get_predicted_ci, hgibbs_fit, refuse_generic)
#' S3method(insight::get_priors, hgibbs_fit, refuse_generic)
NULL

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

#' The names that the easystats packages' arguments choose
#' @param effects,component Strings.
#' @param parameters Regular expressions, or `NULL`.
#' @return A list of those of `conditional`, `random` and `distributional` that
#'   have any.
#' @noRd
chosen_parameters <- function(fit, effects, component, parameters) {
  kinds <- list(
    fixed = c("coefficients", "own"),
    random = "spreads",
    random_variances = "spreads",
    grouplevel = "levels",
    all = c("coefficients", "own", "spreads"),
    full = c("coefficients", "own", "spreads", "levels")
  )
  wanted <- kinds[[check_choice(effects, "effects", names(kinds))]]
  own <- c("distributional", "auxiliary")
  check_choice(component, "component", c("all", "conditional", "location", own))
  if (component != "all") {
    wanted <- wanted[(wanted == "own") == component %in% own]
  }
  names <- parameter_kinds(fit)[wanted]
  if (!is.null(parameters)) {
    matched <- matching_names(parameters, unlist(names))
    names <- lapply(names, intersect, matched)
  }
  Filter(
    length,
    list(
      conditional = names$coefficients,
      random = c(names$spreads, names$levels),
      distributional = names$own
    )
  )
}

parameter_kinds <- function(fit) {
  columns <- coda::varnames(fit)
  if (!inherits(fit, "hgibbs_glmm")) {
    return(list(coefficients = columns))
  }
  table <- glmm_model(fit)$table
  list(
    coefficients = columns[is_coefficient(table)],
    own = columns[is_family_column(table)],
    spreads = columns[table$term > 0],
    levels = setdiff(stored_variables(fit), columns)
  )
}

#' The draws of `chosen_parameters()`, as a data frame
#' @noRd
parameter_draws <- function(fit, effects, component, parameters) {
  names <- unname(unlist(chosen_parameters(
    fit,
    effects,
    component,
    parameters
  )))
  if (length(names) == 0) {
    refuse("The fit has no parameters of these `effects` and `component`.")
  }
  as.data.frame(
    if (all(names %in% coda::varnames(fit))) {
      draws_matrix(fit)[, names, drop = FALSE]
    } else {
      numbered_draws(fit, names)
    }
  )
}

insight_parameter_names <- function(
  x,
  effects = "all",
  component = "all",
  flatten = FALSE,
  parameters = NULL,
  ...
) {
  names <- chosen_parameters(x, effects, component, parameters)
  if (check_flag(flatten, "flatten")) unname(unlist(names)) else names
}

insight_parameters <- function(
  x,
  effects = "fixed",
  component = "conditional",
  parameters = NULL,
  summary = FALSE,
  centrality = "mean",
  ...
) {
  # It would take the first two columns of draws for names and estimates.
  if (environmentName(topenv(parent.frame())) == "marginaleffects") {
    return(estimate_table(marginal_coefficients(x)))
  }
  draws <- parameter_draws(x, effects, component, parameters)
  if (!check_flag(summary, "summary")) {
    return(draws)
  }
  centres <- list(mean = mean, median = stats::median)
  centre <- centres[[check_choice(centrality, "centrality", names(centres))]]
  estimate_table(vapply(draws, centre, 1))
}

estimate_table <- function(x) {
  data.frame(Parameter = names(x), Estimate = unname(x))
}

insight_intercept <- function(x, ...) unname(fixef(x)["(Intercept)"])

insight_algorithm <- function(x, ...) {
  list(algorithm = "sampling", chains = length(x), iterations = coda::niter(x))
}

insight_information <- function(x, ...) {
  found <- NextMethod()
  model <- glmm_model(x)
  name <- model$family$family
  counts <- grepl("poisson|negbinomial", name)
  ours <- list(
    is_bayesian = TRUE,
    is_linear = has_trait(model, "linear"),
    is_binomial = is_binomial(model),
    is_count = counts,
    is_poisson = endsWith(name, "poisson"),
    is_negbin = endsWith(name, "negbinomial"),
    is_zero_inflated = "zi" %in% coda::varnames(x),
    is_ordinal = !is.null(model[["categories"]])
  )
  replace(found, names(ours), ours)
}

insight_predictions <- function(
  x,
  data = NULL,
  predict = "expectation",
  iterations = NULL,
  ci = NULL,
  include_random = TRUE,
  verbose = TRUE,
  ...
) {
  types <- c(
    expectation = "response",
    response = "response",
    link = "link",
    prediction = "prediction"
  )
  type <- types[[check_choice(predict, "predict", names(types))]]
  if (type == "response") {
    refuse_ordinal(glmm_model(x), "get_predicted()")
  }
  options <- list(...)
  options$newdata <- either_spelling(data = data, newdata = options$newdata)
  options$ndraws <- either_spelling(
    iterations = iterations,
    ndraws = options$ndraws
  )
  if (!isTRUE(include_random)) {
    options$re.form <- if (isFALSE(include_random)) NA else include_random
  }
  draws <- call_with(function(...) row_draws(x, type, ...), options)
  found <- summarise_draws(draws, check_level(ci %||% 0.95, "ci"))
  names(found) <- c("Predicted", "SE", "CI_low", "CI_high")
  iterations <- as.data.frame(t(unname(draws)))
  structure(
    found$Predicted,
    class = c("get_predicted", "numeric"),
    ci_data = if (!is.null(ci)) found[-1],
    iterations = stats::setNames(
      iterations,
      paste0("iter_", seq_along(iterations))
    )
  )
}

# For a generic whose default method would misread a fit.
refuse_generic <- function(...) {
  refuse(
    dispatched_generic(),
    "() does not support this fit; see ?hgibbs_tables for what does."
  )
}

#' The name of the generic that dispatched to the calling method
#' @noRd
dispatched_generic <- function() {
  get(".Generic", sys.frame(sys.parent()), inherits = FALSE)
}
