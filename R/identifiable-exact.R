# Models that fit so many rows exactly that the likelihood grows without limit
# as the residual vanishes. The posterior is then improper.

# Shapes of prior that outweigh any power of the residual's spread.
bounding_shapes <- list(
  sigma = c("inv_gamma", "root_inv_gamma"),
  shape = c("normal", "gamma")
)

#' Refuse a model that leaves no residual
#' @inheritParams check_identified
#' @noRd
check_inexact <- function(model, response, fixed) {
  spread <- spread_column(model)
  if (length(spread) == 0) {
    return()
  }
  name <- model$table$class[spread]
  if (model$priors$used[[spread]]$positive$shape %in% bounding_shapes[[name]]) {
    return()
  }
  y <- if (name == "shape") log(response$y) else response$y
  y <- y - frame_offset(model$frame)
  fault <- exact_fault(model, y, fixed$x) %||%
    crossed_fault(model, y, fixed) %||%
    if (model$family$family == "student") tied_fault(model, y, fixed)
  if (!is.null(fault)) {
    refuse(
      "The response `",
      names(model$frame)[1],
      "` ",
      fault[1],
      ", so `",
      name,
      "` cannot be estimated. ",
      fault[2],
      "."
    )
  }
}

#' A fault and its remedy, if every row is fitted exactly
#' @param y A numeric vector: the response, on the predictor's scale.
#' @param x The model matrix.
#' @noRd
exact_fault <- function(model, y, x) {
  if (
    model$family$family == "Gamma" &&
      fits_exactly(y, x, matrix(0, length(y), 0), rep(1, length(y)))
  ) {
    return(c("is constant, or fitted exactly", "Check the formula and data"))
  }
  unlist(lapply(seq_along(model$groups), exact_fault_within, model, y, x))
}

exact_fault_within <- function(f, model, y, x) {
  codes <- model$groups[[f]]$codes
  name <- enumerate(names(model$groups)[f])
  if (
    max(codes) < length(codes) &&
      has_level_means(model, f) &&
      is_constant_within(y, codes)
  ) {
    return(c(
      paste("is constant within each level of", name),
      "Fit one row for each level, without the term"
    ))
  }
  # A Gaussian fit costs less than this search, and finds the fault itself.
  if (
    needs_stand_in(model) && fits_exactly(y, x, factor_columns(model, f), codes)
  ) {
    c(
      paste("is fitted exactly within each level of", name),
      "Check whether it was computed from the predictors"
    )
  }
}

#' A fault and its remedy, if several factors together fit every row exactly
#'
#' Backfitting stops as soon as it gains little, which is at once for most data.
#' @noRd
crossed_fault <- function(model, y, fixed) {
  effects <- sum(effect_counts(model)) + ncol(fixed$x)
  is_open <- needs_stand_in(model) && length(model$groups) > 1
  if (!is_open || effects >= length(y)) {
    return(NULL)
  }
  columns <- lapply(seq_along(model$groups), factor_columns, model = model)
  left <- cbind(y)
  repeat {
    before <- rms(left)
    whitened <- crossprod(fixed$basis, crossprod(fixed$x, left)) / length(y)
    left <- left - fixed$x %*% (fixed$basis %*% whitened)
    for (f in seq_along(columns)) {
      left <- beyond_levels(left, columns[[f]], model$groups[[f]]$codes)$values
    }
    if (rms(left) <= 1e-12 * rms(y)) {
      return(c(
        paste("is fitted exactly by", enumerate(names(model$groups))),
        "Check whether it was computed from them"
      ))
    }
    if (rms(left) > 0.9 * before) {
      return(NULL)
    }
  }
}

#' Do the columns `x`, and `z` in each level, fit `y` with rows to spare?
#'
#' A few rows of a few levels usually show that they do not.
#' @noRd
fits_exactly <- function(y, x, z, codes) {
  spare_rows <- function(rows) {
    values <- cbind(y[rows], x[rows, , drop = FALSE])
    left <- beyond_levels(values, z[rows, , drop = FALSE], codes[rows])
    fit <- stats::.lm.fit(left$values[, -1, drop = FALSE], left$values[, 1])
    exact <- max(abs(fit$residuals)) <= 1e-12 * max(abs(y[rows]))
    if (exact) length(rows) - left$rank - fit$rank else -1
  }
  wanted <- ncol(x) + 20
  spare <- pmax(tabulate(codes) - ncol(z), 0)
  few <- which((spare > 0 & cumsum(spare) - spare < wanted)[codes])
  few <- utils::head(few, wanted * (ncol(z) + 1))
  length(few) > 0 && spare_rows(few) >= 0 && spare_rows(seq_along(y)) > 0
}

#' What is left of `values` after a regression on `z` in each level
#' @param values,z Matrices.
#' @return A list of those `values`, and the `rank` of all the regressions.
#' @noRd
beyond_levels <- function(values, z, codes) {
  codes <- match(codes, unique(codes))
  all <- cbind(z, values)
  rounding <- 1e-26 * rowsum(all^2, codes)
  rank <- 0
  for (j in seq_len(ncol(z))) {
    squares <- drop(rowsum(all[, j]^2, codes))
    usable <- squares > rounding[, j]
    slopes <- rowsum(all * all[, j], codes) * ifelse(usable, 1 / squares, 0)
    all <- all - all[, j] * slopes[codes, , drop = FALSE]
    rank <- rank + sum(usable)
  }
  all[, colSums(all^2) <= colSums(rounding)] <- 0
  left <- all[, ncol(z) + seq_len(ncol(values)), drop = FALSE]
  list(values = left, rank = rank)
}

#' A fault and its remedy, if Student's t can call all but tied rows outliers
#'
#' With `nu` near one, an outlier costs as much as a tied row gains.
#' @noRd
tied_fault <- function(model, y, fixed) {
  factors <- Filter(\(f) has_level_means(model, f), seq_along(model$groups))
  groups <- model$groups[factors]
  key <- drop(fixed$x %*% sin(seq_len(ncol(fixed$x))))
  cells <- match(key, unique(key))
  partitions <- c(
    list(
      if (any(constant_coefficients(fixed) != 0)) rep(1, length(y)),
      if (max(cells) <= ncol(fixed$x)) cells
    ),
    lapply(groups, `[[`, "codes")
  )
  places <- c(
    "",
    " within the cells of the predictors",
    paste0(" within the levels of `", names(groups), "`")
  )
  tied <- Position(function(x) !is.null(x) && is_mostly_tied(y, x), partitions)
  if (!is.na(tied)) {
    c(
      paste0("has over half of its values tied", places[tied]),
      paste(
        "Student's t would take all others for outliers; use another family,",
        "such as \"cumulative\" for ratings, or prior_inv_gamma() for `sigma`"
      )
    )
  }
}

is_mostly_tied <- function(y, codes) {
  sorted <- order(codes, y, method = "radix")
  starts <- which(c(TRUE, diff(codes[sorted]) != 0 | diff(y[sorted]) != 0))
  runs <- diff(c(starts, length(y) + 1))
  by_length <- order(runs, decreasing = TRUE)
  longest <- runs[by_length][!duplicated(codes[sorted][starts][by_length])]
  sum(longest - 1) > max(length(y) - sum(longest), 0)
}
