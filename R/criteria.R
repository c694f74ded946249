# Leave-one-out and WAIC estimates of one fit, as the loo package's objects.

leave_one_out <- function(
  x,
  ...,
  r_eff = NULL,
  save_psis = FALSE,
  is_method = c("psis", "tis", "sis"),
  ndraws = NULL,
  draw_ids = NULL,
  cores = getOption("mc.cores", 2L)
) {
  refuse_dots(...)
  is_method <- check_option(is_method, "is_method")
  prediction <- log_densities(x, ndraws, draw_ids, cores)
  found <- left_out(prediction, check_efficiency(r_eff, nobs(x)))
  if (!check_flag(save_psis, "save_psis") && is_method == "psis") {
    return(smoothed_criterion(found, prediction))
  }
  bytes <- 64 * nrow(prediction$columns) * nobs(x) # it makes many copies
  require_memory(bytes, "Keeping every weight", "Give a smaller `ndraws`")
  loo::loo(
    unname(prediction_draws(prediction)),
    r_eff = found$r_eff,
    save_psis = save_psis,
    cores = cores,
    is_method = is_method
  )
}

#' @param found A list from `left_out()`.
#' @noRd
smoothed_criterion <- function(found, prediction) {
  pointwise <- cbind(
    elpd_loo = found$elpd,
    mcse_elpd_loo = found$mcse,
    p_loo = found$lpd - found$elpd,
    looic = -2 * found$elpd,
    influence_pareto_k = found$pareto_k
  )
  warn_of_rows(
    found$pareto_k > min(1 - 1 / log10(nrow(prediction$columns)), 0.7),
    "The Pareto k is too high to trust the estimate in ",
    "; see loo::pareto_k_table()."
  )
  new_criterion(
    pointwise,
    c("elpd_loo", "p_loo", "looic"),
    prediction,
    c("psis_loo", "importance_sampling_loo"),
    diagnostics = found[c("pareto_k", "n_eff", "r_eff")],
    psis_object = NULL
  )
}

widely_applicable <- function(
  x,
  ...,
  ndraws = NULL,
  draw_ids = NULL,
  cores = getOption("mc.cores", 2L)
) {
  refuse_dots(...)
  prediction <- log_densities(x, ndraws, draw_ids, cores)
  found <- left_out(prediction, NULL)
  elpd <- found$lpd - found$variance
  pointwise <- cbind(
    elpd_waic = elpd,
    p_waic = found$variance,
    waic = -2 * elpd
  )
  warn_of_rows(found$variance > 0.4, "p_waic is above 0.4 in ", "; use loo().")
  new_criterion(pointwise, colnames(pointwise), prediction, "waic")
}

#' A prediction of type "log_lik", with the count of `chains` in its draws
#' @noRd
log_densities <- function(fit, ndraws, draw_ids, cores) {
  if (glmm_model(fit)$prior_only) {
    refuse(
      "The fit ignored the data (`prior_only`), so no row can be left out."
    )
  }
  pick <- function(count) choose_draws(count, ndraws, draw_ids)
  prediction <- new_prediction(fit, NULL, "log_lik", pick = pick, cores = cores)
  if (nrow(prediction$columns) < 2) {
    refuse("Leaving a row out takes two or more draws.")
  }
  # Chosen draws need not come equally from each chain.
  whole <- all.equal(prediction$effect_draw, seq_along(numbered_rows(fit)))
  c(prediction, chains = if (isTRUE(whole)) length(fit) else 1)
}

#' `r_eff` for each row; `NaN` where it is to be estimated
#' @noRd
check_efficiency <- function(r_eff, rows) {
  if (is.null(r_eff) || isTRUE(r_eff)) {
    return(rep(NaN, rows))
  }
  if (identical(r_eff, NA) || isFALSE(r_eff)) {
    r_eff <- 1 # as in loo and rstanarm
  }
  positive <- is.numeric(r_eff) && all(is.finite(r_eff) & r_eff > 0)
  if (!positive || !length(r_eff) %in% c(1, rows)) {
    refuse("`r_eff` must be a number above zero, or one for each row.")
  }
  rep_len(r_eff, rows)
}

#' A list of the statistics of src/predict/leave_out.h
#' @param r_eff A value of `check_efficiency()`; or `NULL` for the first two.
#' @noRd
left_out <- function(prediction, r_eff) {
  names <- c("lpd", "variance")
  if (!is.null(r_eff)) {
    names <- c(names, "r_eff", "elpd", "mcse", "pareto_k", "n_eff")
  }
  found <- prediction_statistics(prediction, length(names), \(spec, own) {
    predict_left_out(spec, prediction$chains, as.double(r_eff[own]))
  })
  frame <- prediction$rows$frame
  refuse_rows(is.na(found[, 1]), frame, 1, "has no finite log density")
  lapply(stats::setNames(seq_along(names), names), function(j) found[, j])
}

warn_of_rows <- function(flagged, before, after) {
  if (any(flagged, na.rm = TRUE)) {
    warn(before, count_of(sum(flagged, na.rm = TRUE), "row"), after)
  }
}

#' An object of the loo package
#' @param summed A character vector: the columns of `pointwise` to add up.
#' @param ... Its other elements.
#' @noRd
new_criterion <- function(pointwise, summed, prediction, class, ...) {
  rows <- pointwise[, summed, drop = FALSE]
  estimates <- cbind(
    Estimate = colSums(rows),
    SE = sqrt(nrow(rows)) * apply(rows, 2, stats::sd)
  )
  structure(
    c(
      list(estimates = estimates, pointwise = pointwise, ...),
      stats::setNames(as.list(estimates), c(summed, paste0("se_", summed)))
    ),
    dims = c(nrow(prediction$columns), nrow(rows)),
    class = c(class, "loo")
  )
}
