# Methods for the generics of broom; see ?hgibbs_ecosystem. Table makers pass
# these generics arguments meant for other models, so `...` is ignored.

#' @rawNamespace S3method(generics::tidy, hgibbs_glmm, tidy_regression)
#' S3method(generics::tidy, hgibbs_fit, tidy_columns)
#' S3method(generics::glance, hgibbs_fit, glance_at_fit)
#' S3method(generics::augment, hgibbs_glmm, augment_data)
NULL

# nolint start: object_name_linter.
tidy_columns <- function(x, conf.int = TRUE, conf.level = 0.95, ...) {
  draws <- draws_matrix(x)
  tidy_table(list(term = colnames(draws)), draws, conf.int, conf.level)
}

tidy_regression <- function(
  x,
  effects = c("fixed", "ran_pars"),
  conf.int = TRUE,
  conf.level = 0.95,
  exponentiate = FALSE,
  ...
) {
  # nolint end
  makers <- list(
    fixed = fixed_part,
    ran_pars = spread_part,
    ran_vals = effect_part
  )
  for (effect in c(effects, if (length(effects) == 0) NA)) {
    check_choice(effect, "effects", names(makers))
  }
  tables <- lapply(unique(effects), function(effect) {
    part <- makers[[effect]](x)
    if (effect == "fixed" && check_flag(exponentiate, "exponentiate")) {
      part$draws <- exp(part$draws)
    }
    labels <- c(list(effect = effect), part[c("group", "level", "term")])
    tidy_table(labels, part$draws, conf.int, conf.level)
  })
  table <- do.call(rbind, tables)
  table[names(table) != "level" | "ran_vals" %in% effects]
}

#' @param labels A named list of columns, which are recycled.
#' @param draws A draws x terms matrix.
#' @noRd
tidy_table <- function(labels, draws, intervals, level) {
  found <- summarise_draws(unname(draws), check_level(level, "conf.level"))
  names(found) <- c("estimate", "std.error", "conf.low", "conf.high")
  labels <- lapply(labels, function(x) rep_len(as.character(x), nrow(found)))
  list2DF(c(labels, found[seq_len(2 + 2 * check_flag(intervals, "conf.int"))]))
}

fixed_part <- function(fit) {
  draws <- every_coefficient_draw(fit)
  list(group = NA, level = NA, term = colnames(draws), draws = draws)
}

#' The sds, the correlations and the family's own parameters
#' @noRd
spread_part <- function(fit) {
  model <- glmm_model(fit)
  table <- model$table
  term <- replace(table$name, table$class == "sigma", "sd__Observation")
  group <- ifelse(table$class == "sigma", "Residual", NA)
  for (i in seq_along(model$terms)) {
    labels <- model$terms[[i]]$labels
    pairs <- outer(labels, labels, paste, sep = ".")
    term[term_columns(table, i, "sd")] <- paste0("sd__", labels)
    term[term_columns(table, i, "cor")] <- paste0(
      "cor__",
      pairs[upper.tri(pairs)]
    )
    group[table$term == i] <- model$terms[[i]]$group
  }
  own <- !is_coefficient(table)
  draws <- draws_matrix(fit)[, own, drop = FALSE]
  list(group = group[own], level = NA, term = term[own], draws = draws)
}

effect_part <- function(fit) {
  record <- fit_record(fit)
  positions <- by_factor(record$model, identity)
  gather <- function(f) unlist(lapply(positions, f), use.names = FALSE)
  list(
    group = rep(names(positions), lengths(positions)),
    level = gather(function(x) rownames(x)[row(x)]),
    term = gather(function(x) colnames(x)[col(x)]),
    draws = t(require_effects(record)$values)
  )
}

glance_at_fit <- function(x, ...) {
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
