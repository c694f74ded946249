# Where a chain of a hierarchical regression starts.

#' A function of `init` that gives the start of each chain in turn
#' @noRd
glmm_starter <- function(model) {
  chain <- 0
  function(init) {
    chain <<- chain + 1
    glmm_start(model, init, chain)
  }
}

#' One chain's start: dispersed, except for what `init` gives
#' @param model A model from `specify_glmm()`.
#' @param init A named list.
#' @param chain A whole number.
#' @return A list of `state` (see src/glmm/model.h) and `values`.
#' @noRd
glmm_start <- function(model, init, chain = 1) {
  dispersed <- dispersed_start(model, chain)
  values <- dispersed$values
  if (length(init) > 0) {
    values <- apply_init(values, init, model$table)
    check_start(values, model)
  }
  # A correlation near one is rounded, so a root is kept unless `init` moves it.
  moved <- model$table$term[values != dispersed$values]
  roots <- replace(dispersed$roots, moved, list(NULL))
  names(values) <- model$columns
  list(values = as.list(values), state = glmm_state(model, values, roots))
}

#' A list of the columns' `values`, and the `roots` of the terms' covariances
#'
#' In the sampler's basis, the residual is about one.
#' @noRd
dispersed_start <- function(model, chain) {
  table <- model$table
  disperse <- function(n) exp(stats::runif(n, -1.5, 0.5))
  values <- numeric(length(table$name))
  b <- model$coefficients
  width <- length(b$centre)
  noise <- stats::runif(width, -1, 1) * min(1, 2 / sqrt(width))
  coefficients <- drop(b$centre + b$basis %*% noise)
  roots <- vector("list", length(model$terms))
  for (i in seq_along(roots)) {
    basis <- start_basis(model, i, chain)
    root <- roots[[i]] <- basis * rep(disperse(ncol(basis)), each = nrow(basis))
    sds <- row_norms(root)
    values[term_columns(table, i, "sd")] <- sds
    values[term_columns(table, i, "cor")] <-
      tcrossprod(root / sds)[upper.tri(root)]
  }
  own <- vapply(
    model$family_parameters,
    function(x) x$unit * ranges[[x$range]]$value(log(disperse(1))),
    1
  )
  if (!is.null(model$anchor)) {
    thresholds <- cumsum(c(0, own))
    anchor <- thresholds[model$anchor$threshold] + coefficients[1]
    coefficients <- c(thresholds - anchor, coefficients[-1])
  }
  values[is_coefficient(table)] <- coefficients
  values[is_family_column(table)] <- own
  list(values = values, roots = roots)
}

#' The basis in which term `i` starts with uncorrelated effects
#'
#' A term whose predictor is far from zero can have two modes: one where the
#' data put it, with a huge sd for the intercept, and one where that sd is
#' moderate and the slopes do not vary. So chains start by turns in the whitened
#' basis and in the prior's.
#' @noRd
start_basis <- function(model, i, chain) {
  term <- model$terms[[i]]
  if (length(term$labels) == 1 || chain %% 2 == 0) {
    term$prior[["basis"]] %||% term$basis
  } else {
    term$whitening * model$unit / term$level_spread
  }
}

# Between a family parameter and its coordinate: see src/glmm/model.h.
ranges <- list(
  positive = list(value = exp, coordinate = log, slope = identity),
  above_one = list(
    value = function(x) 1 + exp(x),
    coordinate = function(x) log(x - 1),
    slope = function(x) x - 1
  ),
  probability = list(
    value = function(x) 1 / (1 + exp(-x)),
    coordinate = function(x) log(x / (1 - x)),
    slope = function(x) x * (1 - x)
  )
)

is_family_column <- function(table) table$term == 0 & !is_coefficient(table)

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
  values
}

check_start <- function(values, model) {
  table <- model$table
  require_that <- function(holds, wanted) {
    if (!all(holds)) {
      refuse(
        "`init` for ",
        enumerate(table$name[!holds]),
        " must be ",
        wanted,
        "."
      )
    }
  }
  class <- table$class
  require_that(
    values > 0 | is_coefficient(table) | class == "cor",
    "above zero"
  )
  range <- vapply(model$family_parameters, `[[`, "", "range")[class]
  require_that(values > 1 | !range %in% "above_one", "above one")
  require_that(values < 1 | !range %in% "probability", "below one")
  ordered <- !is.unsorted(values[class == "Intercept"], strictly = TRUE)
  require_that(ordered | class != "Intercept", "increasing")
}

#' A chain's state, from reported values and with all group effects at zero
#' @param values A numeric vector, one for each column.
#' @param roots A list of what `term_coordinates()` takes, for each term.
#' @noRd
glmm_state <- function(model, values, roots = NULL) {
  coefficients <- values[is_coefficient(model$table)]
  own <- values[is_family_column(model$table)]
  if (!is.null(model$anchor)) {
    first <- seq_len(length(model$categories) - 1)
    own <- diff(coefficients[first])
    coefficients <- c(
      -coefficients[model$anchor$threshold],
      coefficients[-first]
    )
  }
  coordinates <- c(
    lapply(seq_along(model$terms), function(i) {
      term_coordinates(i, model, values, roots[[i]])
    }),
    Map(
      function(x, value) ranges[[x$range]]$coordinate(value / x$unit),
      model$family_parameters,
      own
    )
  )
  state_at(
    model,
    sampler_coefficients(model, coefficients),
    unlist(coordinates)
  )
}

sampler_coefficients <- function(model, reported) {
  b <- model$coefficients
  centred <- reported - b$centre
  if (length(centred) > 0) solve(b$basis, centred, tol = 0) else centred
}

#' A chain's state, from numeric vectors in the sampler's basis
#' @noRd
state_at <- function(model, coefficients, coordinates) {
  c(
    list(coefficients),
    lapply(sampled_effects(model), numeric),
    list(
      as.double(coordinates),
      rep(1, sum(is.finite(model$coefficients$prior$df))),
      rep(NaN, (length(model$groups) + 1)^2)
    )
  )
}

#' The coordinates of src/glmm/covariance.h, for term `i`
#' @param reported A root of its reported covariance, or `NULL` to find one.
#' @noRd
term_coordinates <- function(i, model, values, reported = NULL) {
  term <- model$terms[[i]]
  sds <- values[term_columns(model$table, i, "sd")]
  if (length(sds) == 1) {
    return(log(sds / abs(term$basis[1])))
  }
  cors <- values[term_columns(model$table, i, "cor")]
  reported <- reported %||% (t(refuse_on_error(
    chol(correlation_matrix(cors, length(sds))),
    paste0("The starting correlations for `", term$group, "` are invalid: ")
  )) *
    sds)
  # Column j of the upper root holds row j of the lower.
  root <- qr.R(qr(t(solve(term$basis, reported, tol = 0)), tol = 0))
  root <- root * sign(diag(root))
  left <- sqrt(apply(root^2, 2, function(x) rev(cumsum(rev(x)))))
  c(log(left[1, ]), atanh((root / left)[upper.tri(root)]))
}
