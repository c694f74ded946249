# Where a chain of a hierarchical regression starts.

#' One chain's start: dispersed, except for what `init` gives
#' @param model A model from `specify_glmm()`.
#' @param init A named list.
#' @return A list of `state` (see src/glmm/model.h) and `values`.
#' @noRd
glmm_start <- function(model, init) {
  values <- dispersed_values(model)
  if (length(init) > 0) {
    values <- apply_init(values, init, model$table)
  }
  names(values) <- model$columns
  list(values = as.list(values), state = glmm_state(model, values))
}

# In the sampler's basis, the residual is about one.
dispersed_values <- function(model) {
  table <- model$table
  disperse <- function(n) exp(stats::runif(n, -1.5, 0.5))
  values <- numeric(length(table$name))
  b <- model$coefficients
  values[is_coefficient(table)] <-
    b$centre + b$basis %*% stats::runif(length(b$centre), -1, 1)
  for (i in seq_along(model$terms)) {
    basis <- model$terms[[i]]$basis
    root <- basis * rep(disperse(ncol(basis)), each = nrow(basis))
    sds <- row_norms(root)
    values[term_columns(table, i, "sd")] <- sds
    values[term_columns(table, i, "cor")] <-
      tcrossprod(root / sds)[upper.tri(root)]
  }
  units <- family_units(model)
  values[match(names(units), table$class)] <- units * disperse(length(units))
  values
}

family_units <- function(model) vapply(model$family_parameters, `[[`, 1, "unit")

apply_init <- function(values, init, table) {
  matched <- match_parameters(names(init), table, "init")
  for (i in seq_along(init)) {
    name <- names(init)[i]
    covered <- which(!is.na(match_parameters(name, table, "init")$entry))
    given <- init[[i]]
    if (
      !is.numeric(given) ||
        !all(is.finite(given)) ||
        !length(given) %in% c(1, length(covered))
    ) {
      refuse(
        "`init` for `",
        name,
        "` must be one finite number",
        if (length(covered) > 1) paste(", or", length(covered)),
        "."
      )
    }
    wins <- matched$entry[covered] == i
    values[covered[wins]] <- rep_len(given, length(covered))[wins]
  }
  positive <- !is_coefficient(table) & table$class != "cor"
  if (any(values[positive] <= 0)) {
    refuse(
      "`init` for ",
      enumerate(table$name[positive & values <= 0]),
      " must be above zero."
    )
  }
  values
}

#' A chain's state, from reported values and with all group effects at zero
#' @param values A numeric vector, one for each column.
#' @noRd
glmm_state <- function(model, values) {
  b <- model$coefficients
  centred <- values[is_coefficient(model$table)] - b$centre
  units <- family_units(model)
  coordinates <- c(
    unlist(lapply(seq_along(model$terms), term_coordinates, model, values)),
    log(values[match(names(units), model$table$class)] / units)
  )
  c(
    list(
      if (length(centred) > 0) solve(b$basis, centred, tol = 0) else centred
    ),
    lapply(effect_counts(model), numeric),
    list(
      as.double(coordinates),
      rep(1, sum(is.finite(b$prior$df))),
      rep(NaN, (length(model$groups) + 1)^2)
    )
  )
}

#' The coordinates of src/glmm/covariance.h, for term `i`
#' @noRd
term_coordinates <- function(i, model, values) {
  term <- model$terms[[i]]
  sds <- values[term_columns(model$table, i, "sd")]
  if (length(sds) == 1) {
    return(log(sds / abs(term$basis[1])))
  }
  cors <- values[term_columns(model$table, i, "cor")]
  reported <- t(refuse_on_error(
    chol(correlation_matrix(cors, length(sds))),
    paste0("The starting correlations for `", term$group, "` are invalid: ")
  )) *
    sds
  # Column j of the upper root holds row j of the lower.
  root <- qr.R(qr(t(solve(term$basis, reported, tol = 0)), tol = 0))
  root <- root * sign(diag(root))
  left <- sqrt(apply(root^2, 2, function(x) rev(cumsum(rev(x)))))
  c(log(left[1, ]), atanh((root / left)[upper.tri(root)]))
}
