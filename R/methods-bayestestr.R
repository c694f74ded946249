# Methods for bayestestR and parameters; see ?hgibbs_tables. Each chooses draws,
# and hands them to the package's method for a data frame.

#' @rawNamespace
#' S3method(bayestestR::bci, hgibbs_fit, describe_draws)
#' S3method(bayestestR::ci, hgibbs_fit, describe_draws)
#' S3method(bayestestR::eti, hgibbs_fit, describe_draws)
#' S3method(bayestestR::hdi, hgibbs_fit, describe_draws)
#' S3method(bayestestR::spi, hgibbs_fit, describe_draws)
#' S3method(bayestestR::estimate_density, hgibbs_fit, describe_draws)
#' S3method(bayestestR::map_estimate, hgibbs_fit, describe_draws)
#' S3method(bayestestR::point_estimate, hgibbs_fit, describe_draws)
#' S3method(bayestestR::p_direction, hgibbs_fit, describe_draws)
#' S3method(bayestestR::p_map, hgibbs_fit, describe_draws)
#' S3method(bayestestR::rope, hgibbs_fit, describe_by_range)
#' S3method(bayestestR::equivalence_test, hgibbs_fit, describe_by_range)
#' S3method(bayestestR::p_significance, hgibbs_fit, describe_by_threshold)
#' S3method(bayestestR::describe_posterior, hgibbs_fit, describe_posterior)
#' S3method(bayestestR::sexit_thresholds, hgibbs_glmm, effect_thresholds)
#' S3method(parameters::model_parameters, hgibbs_fit, easystats_table)
#' S3method(parameters::standard_error, hgibbs_fit, parameter_errors)
#' S3method(parameters::p_value, hgibbs_fit, parameter_p_values)
NULL

#' Call a function of bayestestR on some of a fit's draws
#' @param .name A string: the function.
#' @noRd
on_draws <- function(
  .name,
  .fit,
  ...,
  effects = "fixed",
  component = "conditional",
  parameters = NULL
) {
  draws <- parameter_draws(.fit, effects, component, parameters)
  found <- getExportedValue("bayestestR", .name)(draws, ...)
  # Its plots would look for an object of this name in the user's workspace.
  structure(found, object_name = NULL)
}

describe_draws <- function(x, ...) on_draws(dispatched_generic(), x, ...)

describe_by_range <- function(x, range = "default", ...) {
  on_draws(dispatched_generic(), x, range = negligible_range(x, range), ...)
}

describe_by_threshold <- function(x, threshold = "default", ...) {
  if (identical(threshold, "default")) {
    threshold <- negligible_range(x, threshold)[2]
  }
  on_draws("p_significance", x, threshold = threshold, ...)
}

# For bare draws the default is 0.1 either way, whatever the response's units.
negligible_range <- function(fit, range) {
  if (identical(range, "default") && inherits(fit, "hgibbs_glmm")) {
    bayestestR::rope_range(fit)
  } else {
    range
  }
}

# The method for brms reads only the response and its family.
effect_thresholds <- function(x, ...) {
  package <- asNamespace("bayestestR")
  utils::getS3method("sexit_thresholds", "brmsfit", envir = package)(x, ...)
}

describe_posterior <- function(
  posterior,
  centrality = "median",
  ...,
  test = c("p_direction", "rope"),
  rope_range = "default",
  diagnostic = c("ESS", "Rhat"),
  priors = FALSE,
  effects = "fixed",
  component = "conditional",
  parameters = NULL
) {
  if (!isFALSE(priors)) {
    refuse("`priors` is not supported: use priors_used().")
  }
  if (any(grepl("^(all|bf|bayes_?factor)$", test, ignore.case = TRUE))) {
    refuse("`test` cannot include Bayes factors: use marginal_likelihood().")
  }
  if (any(grepl("rope|equiv|^ps$|signif", test, ignore.case = TRUE))) {
    rope_range <- negligible_range(posterior, rope_range)
  }
  draws <- parameter_draws(posterior, effects, component, parameters)
  table <- bayestestR::describe_posterior(
    draws,
    centrality,
    ...,
    test = test,
    rope_range = rope_range
  )
  columns <- c(Rhat = "rhat", ESS = "ess_bulk")
  for (name in diagnostic) {
    check_choice(name, "diagnostic", c(names(columns), "all"))
  }
  columns <- columns[names(columns) %in% diagnostic | "all" %in% diagnostic]
  found <- diagnose_stacked(as.matrix(draws), length(posterior))
  for (name in names(columns)) {
    table[[name]] <- found[match(table$Parameter, names(draws)), columns[name]]
  }
  structure(table, object_name = NULL)
}

easystats_table <- function(
  model,
  centrality = "median",
  dispersion = FALSE,
  ci = 0.95,
  ci_method = "eti",
  test = "pd",
  rope_range = "default",
  rope_ci = 0.95,
  ...,
  diagnostic = c("ESS", "Rhat"),
  priors = FALSE,
  effects = "fixed",
  component = "all",
  exponentiate = FALSE,
  keep = NULL,
  drop = NULL,
  verbose = TRUE
) {
  refuse_dots(...)
  table <- describe_posterior(
    model,
    centrality,
    dispersion = dispersion,
    ci = check_level(ci, "ci"),
    ci_method = ci_method,
    test = test,
    rope_range = rope_range,
    rope_ci = rope_ci,
    diagnostic = diagnostic,
    priors = priors,
    effects = effects,
    component = component,
    parameters = keep
  )
  table <- list2DF(as.list(table))
  if (!is.null(drop)) {
    dropped <- matching_names(drop, table$Parameter)
    table <- table[!table$Parameter %in% dropped, ]
  }
  kinds <- parameter_kinds(model)
  if (check_flag(exponentiate, "exponentiate")) {
    table <- as_ratios(table, kinds$coefficients)
  }
  grouped <- table$Parameter %in% c(kinds$spreads, kinds$levels)
  table$Effects <- ifelse(grouped, "random", "fixed")
  structure(
    table,
    class = c("parameters_model", "see_parameters_model", "data.frame"),
    ci = ci,
    ci_method = ci_method,
    exponentiate = exponentiate,
    is_bayesian = TRUE
  )
}

#' Exponentiate the estimates and limits in some rows of a parameter table
#' @param coefficients Strings: the rows' parameters.
#' @noRd
as_ratios <- function(table, coefficients) {
  rows <- table$Parameter %in% coefficients
  shown <- function(...) intersect(c(...), names(table))
  centres <- shown("Median", "Mean", "MAP")
  for (name in c(centres, shown("CI_low", "CI_high"))) {
    table[rows, name] <- exp(table[rows, name])
  }
  for (name in shown("MAD", "SD")) {
    table[rows, name] <- table[rows, name] * table[rows, centres[1]]
  }
  table
}

parameter_errors <- function(model, ...) {
  draws <- insight_parameters(model, ...)
  data.frame(Parameter = names(draws), SE = unname(vapply(draws, stats::sd, 1)))
}

parameter_p_values <- function(model, ...) {
  found <- on_draws("p_direction", model, ...)
  data.frame(Parameter = found$Parameter, p = bayestestR::pd_to_p(found$pd))
}
