# Methods for the generics of broom; see ?hgibbs_tables.

#' @rawNamespace S3method(generics::tidy, hgibbs_glmm, tidy_regression)
#' S3method(generics::tidy, hgibbs_fit, tidy_columns)
#' S3method(generics::glance, hgibbs_fit, glance_at_fit)
#' S3method(generics::augment, hgibbs_glmm, augment_data)
NULL

# nolint start: object_name_linter.
tidy_columns <- function(
  x,
  conf.int = TRUE,
  conf.level = 0.95,
  ...,
  pars = NULL,
  exponentiate = FALSE,
  robust = FALSE,
  conf.method = "quantile",
  rhat = FALSE,
  ess = FALSE
) {
  refuse_dots(...)
  style <- tidy_style(x, conf.int, conf.level, conf.method, robust, rhat, ess)
  draws <- draws_matrix(x)
  unknown <- setdiff(pars, colnames(draws))
  if (length(unknown) > 0) {
    refuse("The fit has no column ", enumerate(unknown), ".")
  }
  draws <- draws[, pars %||% TRUE, drop = FALSE]
  ratios <- check_flag(exponentiate, "exponentiate")
  tidy_table(list(term = colnames(draws)), draws, style, ratios)
}

tidy_regression <- function(
  x,
  effects = c("fixed", "ran_pars"),
  conf.int = TRUE,
  conf.level = 0.95,
  exponentiate = FALSE,
  ...,
  robust = FALSE,
  conf.method = "quantile",
  scales = NULL,
  rhat = FALSE,
  ess = FALSE,
  fix.intercept = TRUE,
  parametric = TRUE
) {
  # nolint end
  refuse_dots(...)
  check_flag(parametric, "parametric") # it leaves out smooths, if there are any
  style <- tidy_style(x, conf.int, conf.level, conf.method, robust, rhat, ess)
  makers <- tidy_parts(effects, scales)
  tables <- lapply(names(makers), function(effect) {
    part <- makers[[effect]](x)
    labels <- c(list(effect = effect), part[c("group", "level", "term")])
    ratios <- check_flag(exponentiate, "exponentiate") && effect == "fixed"
    tidy_table(labels, part$draws, style, ratios)
  })
  table <- do.call(rbind, tables)
  if (!check_flag(fix.intercept, "fix.intercept")) {
    table$term <- gsub("(Intercept)", "Intercept", table$term, fixed = TRUE)
  }
  table[names(table) != "level" | any(effects %in% c("ran_vals", "ran_coefs"))]
}

#' For each of `effects`, a function of a fit that gives its rows
#' @return A named list. Each function gives a list of `group`, `level`, `term`
#'   and `draws`.
#' @noRd
tidy_parts <- function(effects, scales) {
  if (!is.null(scales) && length(scales) != length(effects)) {
    refuse(
      "`scales` needs a value for each of `effects`: \"sdcor\" or \"vcov\" ",
      "for \"ran_pars\", and NA for the others."
    )
  }
  if (!all(is.na(scales[effects != "ran_pars"]))) {
    refuse("`scales` must be NA for all `effects` but \"ran_pars\".")
  }
  scale <- c(stats::na.omit(scales[effects == "ran_pars"]), "sdcor")[1]
  variances <- check_choice(scale, "scales", c("sdcor", "vcov")) == "vcov"
  makers <- list(
    fixed = fixed_part,
    ran_pars = function(fit) spread_part(fit, variances),
    ran_vals = function(fit) level_part(ranef(fit, summary = FALSE)),
    ran_coefs = coefficient_part,
    auxiliary = auxiliary_part
  )
  for (effect in c(effects, if (length(effects) == 0) NA)) {
    check_choice(effect, "effects", names(makers))
  }
  makers[unique(effects)]
}

#' What a table shows, checked
#' @return A list of `chains`, `level` (`NULL` for no intervals), `hpd`,
#'   `robust` and `diagnostics`, which names columns of `diagnose()`.
#' @noRd
tidy_style <- function(fit, intervals, level, method, robust, rhat, ess) {
  check_level(level, "conf.level")
  check_choice(method, "conf.method", c("quantile", "HPDinterval"))
  wanted <- c(check_flag(rhat, "rhat"), check_flag(ess, "ess"))
  list(
    chains = length(fit),
    level = if (check_flag(intervals, "conf.int")) level,
    hpd = method == "HPDinterval",
    robust = check_flag(robust, "robust"),
    diagnostics = c(rhat = "rhat", ess = "ess_bulk")[wanted]
  )
}

#' @param labels A named list of columns, which are recycled.
#' @param draws A draws x terms matrix.
#' @param style A list from `tidy_style()`.
#' @param ratios `TRUE` or `FALSE`: exponentiate?
#' @noRd
tidy_table <- function(labels, draws, style, ratios) {
  draws <- unname(draws)
  found <- as.list(summarise_draws(draws, style$level %||% 0.95))
  names(found) <- c("estimate", "std.error", "conf.low", "conf.high")
  by_term <- function(f) vapply(seq_len(ncol(draws)), \(j) f(draws[, j]), 1)
  # Unlike a mean, a median can be transformed.
  if (style$robust || ratios) {
    found$estimate <- by_term(stats::median)
  }
  if (style$robust) {
    found$std.error <- by_term(stats::mad)
  }
  if (style$hpd && ncol(draws) > 0) {
    limits <- coda::HPDinterval(coda::mcmc(draws), style$level %||% 0.95)
    found[3:4] <- list(unname(limits[, 1]), unname(limits[, 2]))
  }
  if (ratios) {
    found[-2] <- lapply(found[-2], exp)
    found$std.error <- found$std.error * found$estimate
  }
  list2DF(c(
    lapply(labels, function(x) rep_len(as.character(x), ncol(draws))),
    if (is.null(style$level)) found[1:2] else found,
    tidy_diagnostics(draws, style)
  ))
}

tidy_diagnostics <- function(draws, style) {
  if (length(style$diagnostics) > 0) {
    found <- diagnose_stacked(draws, style$chains)
    lapply(style$diagnostics, function(name) unname(found[, name]))
  }
}

#' `diagnose()` for a matrix that holds one chain after another
#' @param chains A whole number.
#' @noRd
diagnose_stacked <- function(draws, chains) {
  chain <- rep(seq_len(chains), each = nrow(draws) / chains)
  diagnose(lapply(seq_len(chains), \(i) draws[chain == i, , drop = FALSE]))
}

fixed_part <- function(fit) {
  draws <- every_coefficient_draw(fit)
  list(group = NA, level = NA, term = colnames(draws), draws = draws)
}

#' The sds, the correlations and the family's own parameters
#' @param variances `TRUE` for variances and covariances instead.
#' @noRd
spread_part <- function(fit, variances) {
  model <- glmm_model(fit)
  table <- model$table
  draws <- draws_matrix(fit)
  prefix <- if (variances) c("var__", "cov__") else c("sd__", "cor__")
  residual <- table$class == "sigma"
  term <- replace(table$name, residual, paste0(prefix[1], "Observation"))
  group <- ifelse(residual, "Residual", NA)
  draws[, residual] <- draws[, residual]^(1 + variances)
  for (i in seq_along(model$terms)) {
    labels <- model$terms[[i]]$labels
    pairs <- outer(labels, labels, paste, sep = ".")
    sds <- term_columns(table, i, "sd")
    cors <- term_columns(table, i, "cor")
    term[sds] <- paste0(prefix[1], labels)
    term[cors] <- paste0(prefix[2], pairs[upper.tri(pairs)])
    group[table$term == i] <- model$terms[[i]]$group
    if (variances) {
      entries <- matrix(term_covariance(i, model, draws, identity), nrow(draws))
      draws[, sds] <- entries[, row(pairs) == col(pairs)]
      draws[, cors] <- entries[, upper.tri(pairs)]
    }
  }
  own <- !is_coefficient(table)
  draws <- draws[, own, drop = FALSE]
  list(group = group[own], level = NA, term = term[own], draws = draws)
}

auxiliary_part <- function(fit) {
  table <- glmm_model(fit)$table
  own <- is_family_column(table)
  draws <- draws_matrix(fit)[, own, drop = FALSE]
  list(group = NA, level = NA, term = table$name[own], draws = draws)
}

coefficient_part <- function(fit) {
  level_part(if (length(glmm_model(fit)$groups)) coef(fit, summary = FALSE))
}

#' @param arrays For each grouping factor, a draws x levels x terms array.
#' @noRd
level_part <- function(arrays) {
  gather <- function(f) unlist(lapply(arrays, f), use.names = FALSE)
  terms <- gather(function(x) rep(dimnames(x)[[3]], each = ncol(x)))
  list(
    group = rep(names(arrays), gather(function(x) prod(dim(x)[-1]))),
    level = gather(function(x) rep(colnames(x), dim(x)[3])),
    term = terms,
    draws = matrix(as.double(gather(identity)), ncol = length(terms))
  )
}

glance_at_fit <- function(x, looic = FALSE, ...) {
  criteria <- if (check_flag(looic, "looic")) {
    glmm_model(x) # refuses any other fit
    t(loo::loo(x, ...)$estimates[c("looic", "elpd_loo", "p_loo"), "Estimate"])
  } else {
    refuse_dots(...)
  }
  found <- diagnose(x)
  worst <- function(f, x) if (all(is.na(x))) NA_real_ else f(x, na.rm = TRUE)
  table <- data.frame(
    chains = length(x),
    draws = length(x) * coda::niter(x),
    rhat = worst(max, found[, "rhat"]),
    ess_bulk = worst(min, found[, "ess_bulk"]),
    ess_tail = worst(min, found[, "ess_tail"])
  )
  if (!inherits(x, "hgibbs_glmm")) {
    return(table)
  }
  has_sigma <- "sigma" %in% glmm_model(x)$table$class
  table[colnames(criteria)] <- as.list(criteria)
  cbind(nobs = nobs(x), sigma = if (has_sigma) sigma(x) else NA_real_, table)
}

augment_data <- function(x, newdata = NULL, type = "response", ...) {
  model <- glmm_model(x)
  found <- predict(x, newdata, type, summary = TRUE, ...)
  data <- if (is.null(newdata)) fitted_data(model) else check_newdata(newdata)
  if (!is.null(found[["category"]])) {
    data <- data[found$row, , drop = FALSE]
    data$.category <- found$category
  }
  data[c(".fitted", ".se.fit", ".lower", ".upper")] <- found[summary_columns]
  if (is.null(newdata) && type != "link" && is.null(found[["category"]])) {
    y <- if (type == "response") {
      observed_means(model)
    } else {
      model_response(model)$y
    }
    data$.resid <- y - data$.fitted
  }
  data
}
