# Methods for emmeans; see ?hgibbs_ecosystem. Older versions look for them by
# name, so they keep their S3 names.

# nolint start: object_name_linter.

#' @exportS3Method emmeans::recover_data
recover_data.hgibbs_glmm <- function(object, data = NULL, params = "pi", ...) {
  model <- glmm_model(object)
  terms <- stats::delete.response(terms(object))
  columns <- names(row_variables(terms[[2]], environment(terms), model))
  arguments <- list(
    call("gibbs_glmm", formula(object)),
    terms,
    na.action = NULL,
    data = data %||% fitted_data(model),
    params = union(params, setdiff(all.vars(terms), columns))
  )
  if (is.null(data)) {
    arguments$frame <- model$frame # for its offset
  }
  do.call(emmeans::recover_data, c(arguments, list(...)), quote = TRUE)
}

#' @exportS3Method emmeans::emm_basis
emm_basis.hgibbs_glmm <- function(
  object,
  trms,
  xlev,
  grid,
  mode = c("latent", "response", "prob", "mean.class"),
  ...
) {
  model <- glmm_model(object)
  grid <- restore_classes(grid, model)
  basis <- switch(
    check_option(mode, "mode"),
    latent = linear_basis(object, grid),
    mean.class = expected_basis(object, grid, function(x) {
      expected_score(x, model)
    }),
    expected_basis(object, grid, identity)
  )
  draws <- structure(basis$draws, n.chains = length(object))
  list(
    X = basis$x,
    bhat = replace(rep(NA, ncol(basis$x)), basis$kept, colMeans(draws)),
    nbasis = basis$null %||% matrix(NA),
    V = stats::cov(draws),
    dffun = function(k, dfargs) Inf,
    dfargs = list(),
    misc = basis$misc,
    post.beta = draws
  )
}

# nolint end

# emmeans reduces dates and times to plain numbers.
restore_classes <- function(grid, model) {
  terms <- model$coefficients$recipe$terms
  old <- row_variables(terms[[2]], environment(terms), model)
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

#' The coefficients' columns for a grid, with any that were dropped
#' @return A list of `x`; `kept`, its columns that have `draws`; `null`, a basis
#'   of what cannot be estimated; and `misc`, emmeans's labels.
#' @noRd
linear_basis <- function(fit, grid) {
  model <- glmm_model(fit)
  recipe <- model$coefficients$recipe
  variables <- unique(flatten(term_sources(recipe$terms)))
  columns <- new_columns(model, grid, variables)
  x <- full_matrix(
    recipe,
    fill_frame(model$frame, columns, seq_len(nrow(grid)))
  )
  draws <- draws_matrix(fit)
  null <- aliases(model)
  basis <- list(
    x = x,
    kept = recipe$kept,
    draws = draws[, linear_coefficients(model), drop = FALSE],
    null = if (!is.null(null)) qr.Q(qr(null)),
    misc = link_labels(model$family)
  )
  if (!is.null(model[["categories"]])) {
    # The intercept's column, which the thresholds replace, carries their mean.
    basis$misc <- list()
    thresholds <- draws[, threshold_columns(model), drop = FALSE]
    basis$draws <- cbind(-rowMeans(thresholds), basis$draws)
  }
  basis
}

link_labels <- function(family) {
  label <- switch(
    family$family,
    binomial = "prob",
    poisson = "rate",
    "response"
  )
  if (family$link == "identity") {
    list()
  } else {
    list(tran = family$link, inv.lbl = label)
  }
}

#' A basis in which each row of the grid is a parameter: its expected response
#' @param finish A function of those draws.
#' @noRd
expected_basis <- function(fit, grid, finish) {
  draws <- finish(predict(fit, grid, re.form = NA, summary = FALSE))
  misc <- list(offset.mult = 0)
  if (length(dim(draws)) == 3) {
    name <- make.names(names(model.frame(fit))[1])
    misc$ylevs <- stats::setNames(dimnames(draws)[3], name)
  }
  draws <- matrix(draws, nrow(draws))
  size <- ncol(draws)
  list(x = diag(size), kept = seq_len(size), draws = draws, misc = misc)
}
