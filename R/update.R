#' Fit a changed model
#'
#' Whatever is not changed comes from the fit, not from the workspace: the data
#' are those that were fitted, even if their name now means something else. The
#' chains start afresh, with the same settings and seed. A prior or a `cov` for
#' a term that has gone is left out.
#'
#' @param object A fit from [gibbs_glmm()].
#' @param formula. A formula, in which `.` stands for the old side, as in
#'   [update.formula()].
#' @param ... Named arguments of [gibbs_glmm()], which replace the old. `NULL`
#'   removes `weights`, `offset`, `subset` or `se`.
#' @return A new fit.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' update(fit, . ~ . + Diet, subset = Time > 0)
#' @importFrom stats update
#' @export
update.hgibbs_glmm <- function(
  object,
  formula. = NULL, # nolint: object_name_linter.
  ...
) {
  old <- glmm_model(object)$arguments
  written <- as.list(substitute(list(...)))[-1]
  check_named_list(written, "...")
  by_row <- names(written) %in% c("weights", "offset", "subset", "se")
  changes <- written
  for (i in which(!by_row)) {
    changes[i] <- list(refuse_on_error(...elt(i)))
  }
  columns <- names(changes[["data"]] %||% old$data)
  formula <- updated_formula(old$formula, formula., columns)
  calls <- calls_through_dots()
  fallback <- environment(formula)
  changes[by_row] <-
    lapply(written[by_row], capture_row_argument, columns, calls, fallback)
  arguments <- inherited_arguments(object, formula)
  arguments[names(changes)] <- changes
  do.call("gibbs_glmm", arguments)
}

# Objects that the old formula used keep the values that they had.
updated_formula <- function(old, change, columns) {
  if (is.null(change)) {
    return(old)
  }
  if (!inherits(change, "formula")) {
    refuse("`formula.` must be a formula, such as . ~ . + x.")
  }
  formula <- refuse_on_error(stats::update.formula(old, change))
  environment(formula) <- capture_objects(
    c(formula),
    environment(change) %||% globalenv(),
    columns,
    list2env(as.list(environment(old), all.names = TRUE), parent = globalenv())
  )
  formula
}

#' The arguments of `gibbs_glmm()` that would make a fit again
#' @param formula The new formula.
#' @noRd
inherited_arguments <- function(fit, formula) {
  record <- fit_record(fit)
  old <- record$model$arguments
  bars <- lapply(extract_bars(formula[[3]])$bars, expand_bar, baseenv())
  groups <- vapply(flatten(bars), `[[`, "", "group")
  cov <- old[["cov"]][names(old[["cov"]]) %in% groups]
  settings <- c("chains", "draws", "warmup", "thin", "seed", "keep_effects")
  c(
    list(
      formula = formula,
      data = old$data,
      family = old$family,
      prior = structure(as.list(old$prior), inherited = TRUE),
      na.action = old$na_action,
      cov = if (length(cov) > 0) cov,
      prior_only = old$prior_only
    ),
    old$row_arguments,
    record$settings[settings]
  )
}
