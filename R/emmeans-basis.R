# A basis gives emmeans the rows of its grid as combinations of parameters. It
# is a list of:
#   x      a matrix with a row for each row of the grid
#   kept   those of its columns that have `draws`
#   draws  a draws x parameters matrix
#   null   a basis of what cannot be estimated, or `NULL`
#   misc   emmeans's labels

#' A basis of the coefficients, with any that were dropped
#' @param options A list from `grid_options()`.
#' @noRd
linear_basis <- function(fit, grid, options) {
  model <- glmm_model(fit)
  draws <- draws_matrix(fit)
  if (!is.null(options$draw_ids)) {
    draws <- draws[numbered_rows(fit), , drop = FALSE]
  }
  chosen <- choose_draws(nrow(draws), options$ndraws, options$draw_ids)
  draws <- draws[chosen, , drop = FALSE]
  list(
    x = grid_matrix(model, grid),
    kept = model$coefficients$recipe$kept,
    draws = cbind(
      # In the intercept's column, which the thresholds replace.
      latent_origin(model, draws),
      draws[, linear_coefficients(model), drop = FALSE]
    ),
    null = inestimable(model),
    misc = link_labels(model)
  )
}

#' A basis in which each row of the grid is a parameter
#' @inheritParams linear_basis
#' @noRd
predicted_basis <- function(fit, grid, options) {
  if (length(grid_argument("nuisance") %||% grid_argument("non.nuisance"))) {
    refuse(
      "`nuisance` averages the coefficients' columns, so it cannot go with ",
      "`mode`, `epred` or `re_formula`. Leave it out: emmeans then averages ",
      "the predictions."
    )
  }
  model <- glmm_model(fit)
  draws <- with_seed(options$seed, grid_draws(fit, grid, options))
  misc <- if (options$mode == "latent") link_labels(model)
  if (length(dim(draws)) == 3) {
    name <- make.names(names(model$frame)[1])
    misc$ylevs <- stats::setNames(dimnames(draws)[3], name)
  }
  draws <- matrix(draws, nrow(draws))
  x <- diag(ncol(draws))
  known <- rep_len(is_estimable(model, grid), ncol(draws))
  list(
    x = x,
    kept = which(known),
    draws = draws[, known, drop = FALSE],
    null = if (!all(known)) x[, !known, drop = FALSE],
    misc = misc
  )
}

#' Each row's expected response; or its linear predictor, without the offset
#' @noRd
grid_draws <- function(fit, grid, options) {
  model <- glmm_model(fit)
  latent <- options$mode == "latent"
  offset <- if (latent) 0 else requested_offset() %||% grid_offset(model, grid)
  # The offset is replaced below, so any values of its variables will do.
  spare <- setdiff(argument_variables(model, "offset"), names(grid))
  grid[spare] <- lapply(fitted_data(model)[spare], rows_of, rep(1, nrow(grid)))
  prediction <- suppressWarnings(
    classes = "hgibbs_not_estimable",
    new_prediction(
      fit,
      grid,
      if (latent) "link" else "response",
      allow_new = options$allow_new,
      pick = \(count) choose_draws(count, options$ndraws, options$draw_ids),
      cores = options$cores,
      terms = options$terms,
      numbered = !is.null(options$draw_ids)
    )
  )
  prediction$rows$frame <- with_total_offset(prediction$rows$frame, offset)
  draws <- prediction_draws(prediction)
  switch(
    options$mode,
    latent = draws + (latent_origin(model, prediction$columns) %||% 0),
    mean.class = expected_score(draws, model),
    draws
  )
}

with_total_offset <- function(frame, total) {
  frame[["(offset)"]] <- 0
  frame[["(offset)"]] <- total - frame_offset(frame)
  frame
}

#' The `offset` that replaces the model's in expected responses, or `NULL`
#' @noRd
requested_offset <- function() {
  added <- running_argument("emmeans", "emmeans", "offset")
  if (any(added != 0)) {
    refuse(
      "emmeans() would add `offset` to the expected response. Give `offset` ",
      "and `mode` to ref_grid(), and pass that grid to emmeans()."
    )
  }
  (added %||% grid_argument("offset"))[1]
}

#' The sum of the model's offsets for each row of a grid
#' @noRd
grid_offset <- function(model, grid) {
  terms <- model$coefficients$recipe$terms
  written <- variables_of(terms)[attr(terms, "offset")]
  given <- grid[names(grid) == static_offset]
  if (length(given) == 0) {
    given <- new_argument(model, grid, "offset")
  }
  Reduce(`+`, c(new_columns(model, grid, written), given), 0)
}

#' The names of the columns that an argument such as `offset` reads
#' @noRd
argument_variables <- function(model, name) {
  given <- model$arguments$row_arguments[[name]]
  if (!is.null(given)) names(row_variables(given$expression, given$env, model))
}

grid_matrix <- function(model, grid) {
  recipe <- model$coefficients$recipe
  variables <- unique(flatten(term_sources(recipe$terms)))
  columns <- new_columns(model, grid, variables)
  full_matrix(recipe, fill_frame(model$frame, columns, seq_len(nrow(grid))))
}

inestimable <- function(model) {
  null <- aliases(model)
  if (!is.null(null)) qr.Q(qr(null))
}

is_estimable <- function(model, grid) {
  null <- inestimable(model)
  if (is.null(null)) {
    return(TRUE)
  }
  x <- grid_matrix(model, grid)
  rowSums((x %*% null)^2) <= 1e-8 * rowSums(x^2)
}

#' Minus each draw's mean threshold; `NULL` unless the model is ordinal
#' @noRd
latent_origin <- function(model, draws) {
  if (!is.null(model[["categories"]])) {
    -rowMeans(draws[, threshold_columns(model), drop = FALSE])
  }
}

link_labels <- function(model) {
  family <- model$family
  if (family$link == "identity" || !is.null(model[["categories"]])) {
    return(list())
  }
  label <- switch(
    family$family,
    binomial = "prob",
    poisson = "rate",
    "response"
  )
  list(tran = family$link, inv.lbl = label)
}

# emmeans reduces dates and times to plain numbers.
restore_classes <- function(grid, model) {
  formula <- model$arguments$formula
  old <- row_variables(formula[[3]], environment(formula), model)
  for (name in intersect(names(old), names(grid))) {
    if (
      !is_text(old[[name]]) &&
        is.numeric(grid[[name]]) &&
        is.object(old[[name]])
    ) {
      grid[[name]] <- as_class_of(grid[[name]], old[[name]])
    }
  }
  grid
}
