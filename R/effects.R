# Coefficients and group effects, shaped as lme4 gives them.

#' @importFrom nlme fixef
#' @export
nlme::fixef

#' @importFrom nlme ranef
#' @export
nlme::ranef

#' Coefficients and group effects
#'
#' `fixef()` gives the coefficients, `ranef()` each group's deviations from
#' them, and `coef()` their sums. All keep the original labels of columns and
#' levels, and all the terms of one grouping factor share one table. `coef()`
#' adds a group effect to the coefficient whose column has the same values, so
#' that `b:a` in a group term is added to `a:b`.
#'
#' @param object A fit from [gibbs_glmm()].
#' @param summary `TRUE` for posterior means, or `FALSE` for the draws.
#' @param condVar `TRUE` or `FALSE`: attach the posterior covariances?
#' @param x A value of `ranef()`.
#' @param ... Nothing: an unknown argument is an error, except for `x`.
#' @return `fixef()` gives a named vector, or a draws x coefficients matrix.
#'
#'   `ranef()` and `coef()` give a list with an element for each grouping
#'   factor: a levels x columns data frame, or a draws x levels x columns array.
#'   The draws of all three match; see [hgibbs_draws] for how they are numbered.
#'
#'   Each data frame from `ranef()` has the posterior sds in its attribute `sd`
#'   and, as in lme4, a columns x columns x levels array of covariances in
#'   `postVar`. `as.data.frame()` gives one row for each effect, with its mean
#'   in `condval` and its sd in `condsd`.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' fixef(fit)
#' ranef(fit)
#' head(as.data.frame(ranef(fit)))
#' head(coef(fit)$Chick)
#' dim(ranef(fit, summary = FALSE)$Chick)
#' @export
fixef.hgibbs_glmm <- function(object, summary = TRUE, ...) {
  refuse_dots(...)
  draws <- every_coefficient_draw(object)
  if (check_flag(summary, "summary")) {
    return(colMeans(draws))
  }
  draws[numbered_rows(object), , drop = FALSE]
}

#' Every draw of the coefficients, numbered or not
#' @noRd
every_coefficient_draw <- function(fit) {
  model <- glmm_model(fit)
  draws <- draws_matrix(fit)[, is_coefficient(model$table), drop = FALSE]
  `colnames<-`(draws, model$coefficients$labels)
}

#' @rdname fixef.hgibbs_glmm
#' @export
ranef.hgibbs_glmm <- function(
  object,
  summary = TRUE,
  condVar = TRUE, # nolint: object_name_linter.
  ...
) {
  refuse_dots(...)
  record <- fit_record(object)
  if (!check_flag(summary, "summary")) {
    return(by_factor(record$model, effect_draws, require_effects(record)))
  }
  effects <- record$effects
  if (is.null(effects$mean)) {
    require_effects(record)
  }
  structure(
    by_factor(
      record$model,
      effect_table,
      effects,
      check_flag(condVar, "condVar")
    ),
    class = c("hgibbs_ranef", "ranef.mer")
  )
}

#' @rdname fixef.hgibbs_glmm
#' @importFrom stats coef
#' @export
coef.hgibbs_glmm <- function(object, summary = TRUE, ...) {
  refuse_dots(...)
  fixed <- fixef(object, summary)
  effects <- ranef(object, summary, condVar = FALSE)
  if (length(effects) == 0) {
    return(fixed)
  }
  partners <- shared_columns(glmm_model(object))
  if (summary) {
    return(Map(add_mean_coefficients, effects, list(fixed), partners))
  }
  Map(add_coefficients, effects, list(fixed), partners)
}

#' @rdname fixef.hgibbs_glmm
#' @export
print.hgibbs_ranef <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}

#' @rdname fixef.hgibbs_glmm
#' @export
as.data.frame.hgibbs_ranef <- function(x, ...) {
  gather <- function(f) unlist(lapply(x, f), use.names = FALSE)
  in_order <- function(x) factor(x, unique(x))
  data.frame(
    grpvar = rep(as.character(names(x)), gather(function(x) prod(dim(x)))),
    term = in_order(gather(function(x) rep(names(x), each = nrow(x)))),
    grp = in_order(gather(function(x) rep(rownames(x), ncol(x)))),
    condval = as.double(gather(identity)),
    condsd = as.double(gather(function(x) attr(x, "sd")))
  )
}

#' Call `f(positions, ...)` for each grouping factor, where `positions` is a
#' labelled levels x columns matrix of its places among the effects
#' @noRd
by_factor <- function(model, f, ...) {
  counts <- effect_counts(model)
  results <- lapply(seq_along(counts), function(i) {
    labels <- list(model$groups[[i]]$labels, factor_labels(model, i))
    before <- sum(counts[seq_len(i - 1)])
    f(array(before + seq_len(counts[i]), lengths(labels), labels), ...)
  })
  stats::setNames(results, names(model$groups))
}

effect_draws <- function(positions, effects) {
  draws <- t(effects$values[c(positions), , drop = FALSE])
  array(
    draws,
    c(nrow(draws), dim(positions)),
    c(list(NULL), dimnames(positions))
  )
}

effect_table <- function(positions, effects, covariances) {
  shaped <- function(x) replace(positions, TRUE, x[c(positions)])
  structure(
    as.data.frame(shaped(effects$mean)),
    sd = shaped(effects$sd),
    postVar = if (covariances) effect_covariances(positions, effects)
  )
}

# The sds use every draw; the correlations can use only those that are stored.
effect_covariances <- function(positions, effects) {
  width <- ncol(positions)
  sds <- matrix(effects$sd[c(positions)], ncol = width)
  standard <- lapply(seq_len(width * (width > 1)), function(j) {
    centred <- effects$values[positions[, j], , drop = FALSE]
    centred <- centred - rowMeans(centred)
    centred / row_norms(centred)
  })
  result <- array(NA_real_, c(width, width, nrow(positions)))
  for (i in seq_len(width)) {
    result[i, i, ] <- sds[, i]^2
    for (j in seq_len((i - 1) * (ncol(effects$values) > 1))) {
      result[i, j, ] <- result[j, i, ] <-
        sds[, i] * sds[, j] * rowSums(standard[[i]] * standard[[j]])
    }
  }
  result
}

#' Which rows of `draws_matrix(fit)` stored their effects
#' @noRd
effect_rows <- function(fit) {
  stored <- fit_record(fit)$effects$draws
  c(outer(stored, (seq_along(fit) - 1) * coda::niter(fit), `+`))
}

#' For each grouping factor, whether its levels have a known covariance
#' @noRd
is_related <- function(model) {
  vapply(model$groups, function(group) !is.null(group$related), NA)
}
