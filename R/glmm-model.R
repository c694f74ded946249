# From the user's arguments to a model: a plain list of all that C++ and the
# methods need. Everything that depends on the data is resolved here, once, to
# stored numbers.

#' Specify a hierarchical regression
#' @param arguments A list of `formula`, `data`, `family`, `prior`,
#'   `cov`, `row_arguments`, `na_action` and `prior_only`, all checked.
#' @param cores A whole number.
#' @return A model, as R/chains.R describes. Its `design` is as large as the
#'   data, so a fit drops it, and `glmm_design()` builds it again.
#' @noRd
specify_glmm <- function(arguments, cores = 1) {
  used <- lapply(arguments$row_arguments, function(x) all.vars(x$expression))
  dot <- setdiff(names(arguments$data), unlist(used[names(used) != "subset"]))
  parts <- split_formula(arguments$formula, dot)
  arguments$formula <- parts$formula
  frame <- checked_frame(parts, arguments)
  family <- family_of(arguments)
  response <- family$response(frame)
  groups <- relate_groups(grouping_factors(parts$bars, frame), arguments$cov)
  fixed <- build_matrix(
    parts$fixed,
    frame,
    most_coefficients,
    "the coefficients"
  )
  fixed <- count_rows(fixed, response$counts)
  scales <- family$scales(
    response,
    frame_offset(frame),
    fixed,
    list(
      predictors = numeric_predictors(frame, predictor_variables(parts)),
      groups = groups
    ),
    arguments$family$link
  )
  if (arguments$prior_only) {
    scales$error <- Inf
  } else if (!is.null(scales$fault)) {
    refuse(scales$fault)
  }
  terms <- group_terms(parts$bars, frame, groups, scales$shares)
  own <- family$parameters(response, scales)
  if (!is.null(response$se) && length(groups) == 0) {
    inform("With `se` and no group term, this is a common-effect model.")
  }

  model <- c(
    list(
      arguments = arguments,
      frame = frame,
      groups = groups,
      family = arguments$family,
      prior_only = arguments$prior_only,
      unit = scales$unit,
      categories = response$categories
    ),
    resolve_parameters(arguments$prior, fixed, terms, own, scales, response)
  )
  if (!model$prior_only) {
    check_identified(model, response, fixed, !is.null(scales$doubt))
    warn_of_separation(scales$doubt, model)
  }
  model$effect_count <- sum(effect_counts(model))
  require_glmm_memory(model)
  model$design <- glmm_design(model, fixed$x)
  model$scale_origin <- scale_origin(model)
  model$plan <- glmm_plan(model$design, needs_stand_in(model), cores)
  structure(model, class = "hgibbs_glmm_model")
}

checked_frame <- function(parts, arguments) {
  frame <- model_frame(
    frame_terms(parts),
    arguments$data,
    arguments$row_arguments,
    arguments$na_action
  )
  variables <- predictor_variables(parts)
  if (1 %in% frame_positions(frame, variables)) {
    refuse("The response `", names(frame)[1], "` is also a predictor.")
  }
  check_predictors(check_response(frame, arguments$family), variables)
}

predictor_variables <- function(parts) {
  designs <- c(list(parts$fixed), lapply(parts$bars, `[[`, "terms"))
  unique(unlist(lapply(designs, variables_of)))
}

#' Name every parameter, and resolve its prior
#' @param prior The user's list.
#' @param fixed A list from `build_matrix()`.
#' @param terms A list from `group_terms()`.
#' @param own,scales,response Lists from the family's `parameters()`, `scales()`
#'   and `response()`.
#' @noRd
resolve_parameters <- function(prior, fixed, terms, own, scales, response) {
  table <- parameter_table(
    as.character(colnames(fixed$x)),
    terms,
    as.character(names(own)),
    length(response$categories)
  )
  if (length(table$name) == 0) {
    refuse("The model has no parameters.")
  }
  matched <- c(match_priors(prior, table), table["name"])
  used <- matched$priors
  select <- function(columns) lapply(matched, `[`, columns)

  b <- is_coefficient(table)
  ordinal <- if (!is.null(response$categories)) {
    resolve_thresholds(response, fixed, used[b], table$name[b], scales)
  }
  coefficients <- ordinal$coefficients %||%
    resolve_coefficients(fixed, used[b], table$name[b], scales)
  used[b] <- coefficients$used
  coefficients$used <- NULL
  for (i in seq_along(terms)) {
    sds <- term_columns(table, i, "sd")
    cors <- term_columns(table, i, "cor")
    own_scales <- related_scales(scales, terms[[i]]$level_spread)
    resolved <- resolve_term(terms[[i]], select(sds), select(cors), own_scales)
    terms[[i]][c("basis", "prior")] <- resolved[c("basis", "prior")]
    terms[[i]] <- rebase_collinear(terms[[i]], own_scales$unit)
    used[c(sds, cors)] <- resolved$used
  }
  for (name in names(own)) {
    column <- match(name, table$class)
    used[[column]] <- used[[column]] %||% own[[name]]$default
    own[[name]] <- family_prior(used[[column]], name, own[[name]])
  }
  list(
    columns = table$name,
    table = table,
    coefficients = coefficients,
    terms = terms,
    family_parameters = ordinal$gaps %||% own,
    anchor = ordinal$anchor,
    priors = list(used = used, given = !is.na(matched$rank))
  )
}

glmm_model <- function(fit) {
  if (!inherits(fit, "hgibbs_glmm")) {
    refuse("This needs a fit from gibbs_glmm(), not a ", class(fit)[1], ".")
  }
  fit_record(fit)$model
}

#' @rawNamespace S3method(describe_model, hgibbs_glmm_model, describe_glmm)
describe_glmm <- function(model) {
  levels <- vapply(model$groups, function(x) count_of(length(x$labels)), "")
  dropped <- length(attr(model$frame, "na.action"))
  c(
    paste("Formula:", deparse1(model$arguments$formula)),
    paste0(
      "Family: ",
      model$family$family,
      " (",
      model$family$link,
      ")",
      if (model$prior_only) "; drawn from the prior only"
    ),
    paste0(
      "Data: ",
      count_of(nrow(model$frame), "row"),
      if (!is.null(model$frame[["(se)"]])) " with known standard errors",
      if (dropped > 0) paste0(" (", count_of(dropped), " incomplete dropped)"),
      paste0(
        "; ",
        levels,
        " levels of ",
        names(levels),
        recycle0 = TRUE,
        collapse = ""
      )
    )
  )
}
