# Models whose variances the data cannot tell apart. A user's own prior can, so
# it lifts each refusal. R/identifiable-exact.R has the models that fit exactly.

#' Refuse a model that cannot be identified
#' @param model A model, with its priors resolved.
#' @param response A list from the family's `response()`.
#' @param fixed A list from `build_matrix()`.
#' @param is_separated `TRUE` if the coefficients alone may predict every row.
#' @noRd
check_identified <- function(model, response, fixed, is_separated) {
  terms <- unrelated_terms(model$terms, model$groups)
  factors <- unique(vapply(terms, `[[`, 1, "factor"))
  free <- Filter(function(f) !has_own_sd_priors(model, f), factors)
  for (f in free) {
    check_apart_from_rows(model, f, response)
    for (other in free[free < f]) {
      check_distinct_groups(model, other, f)
    }
    if (has_single_categories(model, response) && !is_separated) {
      check_categories_vary(model, f, response$y)
    }
    check_apart_from_coefficients(model, f, fixed$x)
  }
  check_inexact(model, response, fixed)
}

has_own_sd_priors <- function(model, f) {
  own <- which(vapply(model$terms, `[[`, 1, "factor") == f)
  all(model$priors$given[model$table$class == "sd" & model$table$term %in% own])
}

has_level_means <- function(model, f) "(Intercept)" %in% factor_labels(model, f)

#' The column that says how far rows lie from their means, if there is one
#' @noRd
spread_column <- function(model) {
  name <- if (model$family$family == "Gamma") "shape" else "sigma"
  which(model$table$class == name)
}

has_single_categories <- function(model, response) {
  has_trait(model, "latent") && max(response$counts %||% 1) <= 1
}

#' The whitened columns that vary over grouping factor `f`
#' @noRd
factor_columns <- function(model, f) {
  whitened <- function(term) {
    in_basis(rebuild_matrix(term$recipe, model$frame), term$whitening)
  }
  do.call(cbind, lapply(factor_terms(model, f), whitened))
}

check_apart_from_rows <- function(model, f, response) {
  spread <- spread_column(model)
  is_latent <- has_single_categories(model, response)
  if (
    (is_latent || isFALSE(model$priors$given[spread])) &&
      mimics_residual(model, f, if (!is_latent) response$weights)
  ) {
    refuse_row_level(model, f, model$columns[spread])
  }
}

refuse_row_level <- function(model, f, spread) {
  width <- length(factor_labels(model, f))
  refuse(
    "`",
    names(model$groups)[f],
    if (width == 1) {
      "` has one row per group, so its sd"
    } else {
      paste(
        "` has no more rows per group than its",
        width,
        "effects, so their sds"
      )
    },
    " cannot be told apart from ",
    if (length(spread) == 0) {
      "the scale of the coefficients, when each row is one category"
    } else {
      paste0("the residual spread, `", spread, "`")
    },
    if (width == 1) ". Drop the term, " else ". Let fewer columns vary, ",
    if (identical(spread, "sigma")) "give known standard errors in `se`, ",
    "or give informative priors of your own in `prior`."
  )
}

#' Can factor `f` give every row an independent error, as the residual does?
#'
#' That is so if some S, with a block for each term, has Z S Z' = I in each
#' level's weighted rows Z. Least squares finds the nearest.
#' @param weights A numeric vector, or `NULL`.
#' @noRd
mimics_residual <- function(model, f, weights) {
  codes <- model$groups[[f]]$codes
  widths <- lengths(lapply(factor_terms(model, f), `[[`, "labels"))
  width <- sum(widths)
  levels <- length(model$groups[[f]]$labels)
  if (length(codes) > levels * width || max(tabulate(codes)) > width) {
    return(FALSE)
  }
  z <- factor_columns(model, f) * sqrt(relative_weights(weights))
  products <- lapply(seq_len(width), function(j) rowsum(z * z[, j], codes))
  products <- do.call(cbind, products)
  gram <- aperm(array(crossprod(products), rep(width, 4)), c(1, 3, 2, 4))
  term <- rep(seq_along(widths), widths)
  free <- c(outer(term, term, `==`))
  target <- colSums(products)[free]
  s <- qr.coef(qr(matrix(gram, width^2)[free, free], tol = 1e-10), target)
  sum(s * target, na.rm = TRUE) > (1 - 1e-8) * length(codes)
}

check_distinct_groups <- function(model, first, second) {
  groups <- model$groups[c(first, second)]
  levels <- vapply(groups, function(group) max(group$codes), 1)
  if (
    levels[1] == levels[2] &&
      any(factor_labels(model, first) %in% factor_labels(model, second)) &&
      is_constant_within(groups[[1]]$codes, groups[[2]]$codes)
  ) {
    refuse(
      enumerate(names(groups)),
      " divide the rows into the same groups, so their sds cannot be told ",
      "apart. Drop one of the terms, or give an informative prior of your own ",
      "in `prior`."
    )
  }
}

#' Is `x` the same in all rows of each level? A few rows usually settle it.
#' @param x,codes Vectors of one length; `codes` is whole numbers from one.
#' @noRd
is_constant_within <- function(x, codes) {
  holds <- function(x, codes) {
    all(x == replace(numeric(max(codes)), codes, x)[codes])
  }
  few <- seq_len(min(length(x), 5000))
  holds(x[few], codes[few]) && holds(x, codes)
}

# A few groups can be unanimous by chance, and so can many in a common category.
check_categories_vary <- function(model, f, y) {
  codes <- model$groups[[f]]$codes
  if (
    has_level_means(model, f) &&
      is_constant_within(y, codes) &&
      sum(table(y[duplicated(codes)]) >= 10) > 1
  ) {
    refuse(
      "The response `",
      names(model$frame)[1],
      "` is constant within each level of `",
      names(model$groups)[f],
      "`, so the data put no upper limit on that sd. Fit one row for each ",
      "level, without the term."
    )
  }
}

# The other coefficients keep their meaning, so this is only a warning.
check_apart_from_coefficients <- function(model, f, x) {
  codes <- model$groups[[f]]$codes
  if (
    max(codes) <= ncol(x) &&
      has_level_means(model, f) &&
      !any(model$priors$given[model$table$class == "b"]) &&
      spans_levels(x, codes)
  ) {
    warn(
      "The coefficients already give each level of `",
      names(model$groups)[f],
      "` its own mean, so the data say nothing about the sd of its intercept. ",
      "Drop that intercept, or the predictors that are constant within levels."
    )
  }
}

#' Can the columns `x` give the levels any values? A few rows usually tell.
#' @noRd
spans_levels <- function(x, codes) {
  holds <- function(rows) {
    fit <- stats::.lm.fit(x[rows, , drop = FALSE], sin(codes[rows]^2))
    max(abs(fit$residuals)) < 1e-8
  }
  holds(round(seq(1, nrow(x), length.out = ncol(x) + 50))) && holds(TRUE)
}
