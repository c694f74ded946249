# Methods for bayesplot; see ?hgibbs_ecosystem. Its mcmc_*() plots take a fit as
# the list of chains that it is.

#' @rawNamespace
#' S3method(bayesplot::pp_check, hgibbs_fit, check_with_bayesplot)
#' S3method(bayesplot::rhat, hgibbs_fit, bayesplot_rhat)
#' S3method(bayesplot::neff_ratio, hgibbs_fit, bayesplot_efficiency)
#' S3method(bayesplot::nuts_params, hgibbs_fit, refuse_nuts)
NULL

bayesplot_rhat <- function(object, ...) diagnose_variables(object, "rhat", ...)

# The smaller of the two sizes, as in brms.
bayesplot_efficiency <- function(object, ...) {
  size <- function(measure) diagnose_variables(object, measure, ...)
  pmin(size("ess_bulk"), size("ess_tail")) / count_numbered(object)
}

refuse_nuts <- function(object, ...) {
  refuse("hgibbs does not use NUTS; summary() gives a fit's diagnostics.")
}

check_with_bayesplot <- function(
  object,
  type = NULL,
  ndraws = NULL,
  ...,
  prefix = c("ppc", "ppd"),
  plotfun = NULL,
  nreps = NULL
) {
  type <- either_spelling(type = type, plotfun = plotfun)
  check <- find_check(glmm_model(object), type, check_option(prefix, "prefix"))
  options <- share_arguments(list(...), check$draw)
  require_plot_options(check, options)
  options$rest$ndraws <- either_spelling(ndraws = ndraws, nreps = nreps)
  request <- call_with(prediction_request, options$rest)
  if (is.null(request$ndraws) && is.null(request$draw_ids)) {
    request$ndraws <- replicate_count(check, object, request$newdata)
  }
  weights <- if (check$leaves_out) left_out_weights(check, object, request)
  type <- if (check$observes) "log_lik" else "prediction"
  with_prediction(object, type, request, function(prediction) {
    data <- check_data(check, prediction, options$own, request$newdata)
    call_with(check$draw, c(data, weights))
  })
}

#' Describe one of bayesplot's checks
#' @param type A string, or `NULL` for the one that suits the response.
#' @return A list of its `type` and `label`, the function to `draw` it, and that
#'   function's `arguments`; whether it `observes` the response, and whether it
#'   `leaves_out` each row.
#' @noRd
find_check <- function(model, type, prefix) {
  names <- grep(
    paste0("^", prefix, "_"),
    c(bayesplot::available_ppc(), bayesplot::available_ppd()),
    value = TRUE
  )
  types <- substring(names, 5)
  if (is_string(type) && type %in% names) {
    type <- substring(type, 5)
  }
  type <- check_choice(type %||% default_check(model, prefix), "type", types)
  draw <- getExportedValue("bayesplot", names[types == type])
  list(
    type = type,
    label = paste0("The check \"", type, "\""),
    draw = draw,
    arguments = names(formals(draw)),
    observes = prefix == "ppc",
    leaves_out = startsWith(type, "loo_")
  )
}

default_check <- function(model, prefix) {
  if (!is_discrete(model)) {
    return("dens_overlay")
  }
  # Past this, a bar for each count would be too thin to see.
  narrow <- max(model_response(model)$y) <= 500
  if (narrow && prefix == "ppc") "bars" else "ecdf_overlay"
}

#' @param options A list from `share_arguments()`.
#' @noRd
require_plot_options <- function(check, options) {
  supplied <- c("y", "yrep", "ypred", "prep", "lw", "psis_object")
  extra <- c(
    intersect(names(options$own), supplied),
    intersect(names(Filter(length, options$rest)), c("group", "x"))
  )
  if (length(extra) > 0) {
    refuse(check$label, " takes no ", enumerate(extra), " from pp_check().")
  }
  if ("group" %in% check$arguments && is.null(options$own[["group"]])) {
    refuse(check$label, " needs `group`, the name of a column of the data.")
  }
}

# Some plots have a panel for each replicate, some a line, and some summarise.
replicate_count <- function(check, fit, newdata) {
  count <- count_numbered(fit)
  if (check$leaves_out) {
    return(count)
  }
  summaries <- "^(bars|stat|intervals|ribbon|rootogram|pit|calib|violin)|avg"
  wanted <- if (grepl("overlay", check$type)) {
    50
  } else if (grepl(summaries, check$type)) {
    1000
  } else {
    8
  }
  # bayesplot makes a data frame with a row for every value.
  min(count, wanted, max(20, 2e6 %/% (nrow(newdata) %||% nobs(fit))))
}

#' The argument that gives a check its importance weights, in a list
#' @noRd
left_out_weights <- function(check, fit, request) {
  for_fitted_rows(list(newdata = request$newdata, re_formula = request$re_form))
  weights <- leave_one_out(
    fit,
    save_psis = TRUE,
    ndraws = request$ndraws,
    draw_ids = request$draw_ids,
    cores = request$cores
  )$psis_object
  if ("lw" %in% check$arguments) {
    list(lw = stats::weights(weights))
  } else {
    list(psis_object = weights)
  }
}

#' The arguments of a check: its responses and replicates, and the `options`
#' @noRd
check_data <- function(check, prediction, options, newdata) {
  rows <- prediction$rows
  shown <- rows$complete
  y <- rows$response$y[padding(shown)]
  name <- if (check$observes) "yrep" else "ypred"
  type <- "prediction"
  if (check$type == "error_binned" || "prep" %in% check$arguments) {
    # These set each response against its expectation.
    refuse_ordinal(prediction$model, check$label)
    type <- "response"
    name <- if ("prep" %in% check$arguments) "prep" else name
    y <- y / row_trials(prediction)[padding(shown)]
    shown <- !is.na(y)
  }
  if (grepl("calibration", check$type) && !is_binary(prediction)) {
    refuse("A calibration plot needs a binary response; try \"error_binned\".")
  }
  for (column in intersect(c("group", "x"), names(options))) {
    values <- row_values(options[[column]], column, prediction, newdata)
    options[column] <- list(values[shown])
  }
  replicates <- draws_of_type(prediction, type)[, shown, drop = FALSE]
  c(
    if (check$observes) list(y = y[shown]),
    stats::setNames(list(replicates), name),
    options
  )
}

is_binary <- function(prediction) {
  is_binomial(prediction$model) && all(row_trials(prediction) <= 1)
}

#' A value for each row: `x` as it is, or the column of the data that it names
#' @noRd
row_values <- function(x, name, prediction, newdata) {
  if (is_string(x)) {
    data <- newdata %||% fitted_data(prediction$model)
    return(data[[check_choice(x, name, names(data))]])
  }
  count <- length(prediction$rows$complete)
  if (!is.null(x) && length(x) != count) {
    refuse("`", name, "` must name a column, or have ", count, " values.")
  }
  x
}
