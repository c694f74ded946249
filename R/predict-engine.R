# A prediction is a quantity with a value for each row and draw. R describes it,
# and src/predict works through it in tiles.

#' Describe a prediction
#' @param fit A fit from `gibbs_glmm()`.
#' @param type A string: "link", "inverse_link", "response", "prediction" or
#'   "log_lik"; or, for the fitted rows, "residual".
#' @param pick A function of the count of usable draws that says which to use.
#' @param terms A list from `chosen_terms()`. A term with no `levels` draws new
#'   effects for every row's level.
#' @param numbered `TRUE` to use only the draws of `numbered_rows()`, even where
#'   no effects are needed; for results whose draws a user may match to others.
#' @return A list of the `model`, `type`, `cores` and `rows` (see
#'   R/predict-rows.R), and of what `posterior_parts()` gives.
#' @noRd
new_prediction <- function(
  fit,
  newdata = NULL,
  type = "response",
  re_form = NULL,
  allow_new = FALSE,
  pick = seq_len,
  cores = getOption("mc.cores", 2L),
  terms = chosen_terms(glmm_model(fit), re_form),
  numbered = FALSE
) {
  model <- glmm_model(fit)
  check_flag(allow_new, "allow.new.levels")
  rows <- if (is.null(newdata)) {
    fitted_rows(model)
  } else {
    newdata <- check_newdata(newdata)
    extra <- new_response_columns(model, newdata, type)
    new_rows(model, newdata, terms, allow_new, extra)
  }
  rows$response <- prediction_response(
    model,
    rows$frame,
    type,
    is.null(newdata)
  )
  c(
    list(
      model = model,
      type = type,
      cores = min(check_count(cores, "cores"), 256),
      rows = rows
    ),
    posterior_parts(fit, terms, rows$levels, pick, numbered)
  )
}

#' The draws that a prediction reads
#' @param terms A list from `chosen_terms()`.
#' @param levels For each grouping factor, the level of each row.
#' @return A list of `columns` (draws x columns), `effects` (all that are
#'   stored, or `NULL`), `effect_draw` (each draw's place among those) and
#'   `terms`.
#' @noRd
posterior_parts <- function(fit, terms, levels, pick, numbered) {
  record <- fit_record(fit)
  model <- record$model
  is_new <- lapply(terms, function(term) levels[[term$factor]] > term$levels)
  if (!all(vapply(is_new, all, NA))) {
    require_effects(record)
  }
  columns <- draws_matrix(fit)
  with_effects <- has_stored_effects(fit) &&
    any(vapply(terms, function(term) term$levels > 0, NA))
  available <- if (with_effects || numbered) {
    numbered_rows(fit)
  } else {
    seq_len(nrow(columns))
  }
  chosen <- as.integer(pick(length(available)))
  columns <- columns[available[chosen], , drop = FALSE]
  for (i in seq_along(terms)) {
    if (any(is_new[[i]])) {
      terms[[i]]$roots <- covariance_roots(terms[[i]]$number, model, columns)
      terms[[i]]$seed <- new_key()
    }
  }
  list(
    columns = columns,
    effects = if (with_effects) record$effects$values,
    effect_draw = chosen,
    terms = terms
  )
}

#' A seed for C++, from R's generator: two 32-bit numbers
#' @noRd
new_key <- function() floor(stats::runif(2) * 2^32)

#' A prediction's rows, or some of them, as src/bind_predict.cpp reads them
#' @noRd
prediction_spec <- function(prediction, which = NULL) {
  model <- prediction$model
  rows <- prediction$rows
  response <- rows$response
  if (!is.null(which) && !identical(which, seq_len(nrow(rows$frame)))) {
    rows <- slice_rows(rows, which)
    response <- lapply(response, `[`, which)
  }
  frame <- rows$frame
  terms <- lapply(prediction$terms, split_term, rows)
  part <- function(name) Filter(length, lapply(terms, `[[`, name))
  slopes <- linear_coefficients(model)
  list(
    type = prediction$type,
    ordinal = !is.null(model[["categories"]]),
    cores = prediction$cores,
    most_lanes = most_lanes(),
    offset = frame_offset(frame) + numeric(nrow(frame)),
    columns = predictor_matrix(model, frame),
    coefficients = t(prediction$columns[, slopes, drop = FALSE]),
    fitted_terms = part("fitted"),
    new_terms = part("new"),
    effects = prediction$effects,
    effect_draw = prediction$effect_draw - 1L,
    family = if (prediction$type == "inverse_link") {
      plain_family(model$family$link)
    } else {
      model$family
    },
    parameters = t(prediction$columns[, own_parameters(model), drop = FALSE]),
    response = response,
    seed = if (prediction$type == "prediction") new_key() else c(0, 0)
  )
}

#' A family whose mean is just the inverse of this link
#' @noRd
plain_family <- function(link) {
  name <- switch(link, identity = "gaussian", log = "poisson", "binomial")
  list(family = name, link = link)
}

#' A term's part for the rows of `fitted` levels, and its part for `new` ones
#' @noRd
split_term <- function(term, rows) {
  columns <- rebuild_matrix(term$recipe, rows$frame)
  if (!all(term$used)) {
    columns[, !term$used] <- 0
  }
  level <- as.integer(rows$levels[[term$factor]]) - 1L
  new <- level >= term$levels
  if (!any(new)) {
    return(list(fitted = c(term, list(columns = columns, level = level))))
  }
  list(
    fitted = if (!all(new)) {
      c(term, list(columns = columns * !new, level = level * !new))
    },
    new = c(term, list(columns = columns, level = replace(level, !new, -1L)))
  )
}

#' The labels of a prediction's layers: an ordinal response's categories
#' @noRd
layer_labels <- function(prediction) {
  if (prediction$type == "response") prediction$model[["categories"]]
}

layer_count <- function(prediction) max(1, length(layer_labels(prediction)))

#' About how many numbers `prediction_spec()` holds for each row
#' @noRd
prediction_width <- function(prediction) {
  widths <- vapply(prediction$terms, function(x) length(x$used) + 1, 1)
  4 + sum(widths) + length(prediction$model$coefficients$labels)
}

#' A prediction as a draws x rows matrix, or draws x rows x categories
#' @noRd
prediction_draws <- function(prediction) {
  rows <- prediction$rows
  layers <- layer_labels(prediction)
  shape <- draws_shape(prediction, nrow(rows$frame))
  require_room_for(shape)
  if (shape[2] == 0) {
    return(label_draws(array(0, shape), rows, layers))
  }
  order <- working_order(prediction)
  draws <- predict_draws(prediction_spec(prediction, order), order - 1L)
  label_draws(draws, rows, layers)
}

#' The order in which to work through a prediction's rows
#'
#' All the draws of all the effects overflow the cache, so rows that share
#' levels go together.
#' @noRd
working_order <- function(prediction) {
  count <- nrow(prediction$rows$frame)
  factors <- unique(vapply(prediction$terms, `[[`, 1, "factor"))
  if (length(factors) == 0 || count < 1000 || nrow(prediction$columns) < 100) {
    return(seq_len(count))
  }
  levels <- unname(prediction$rows$levels[factors])
  do.call(order, levels[order(-vapply(levels, max, 1))])
}

draws_shape <- function(prediction, rows) {
  layers <- length(layer_labels(prediction))
  c(nrow(prediction$columns), rows, if (layers > 0) layers)
}

require_room_for <- function(shape) {
  require_memory(
    8 * prod(shape),
    paste(count_of(shape[1], "draw"), "of", count_of(shape[2], "row")),
    "Ask for a summary, or for fewer rows or draws"
  )
}

#' Name the draws of the complete rows, and give the others `NA`
#' @param draws A draws x rows matrix, or an array with `layers`. It is changed
#'   in place, since a copy would take as long as making it.
#' @param rows A list with `complete` and `names`.
#' @noRd
label_draws <- function(draws, rows, layers) {
  if (!all(rows$complete)) {
    at <- padding(rows$complete)
    draws <- if (is.null(layers)) {
      draws[, at, drop = FALSE]
    } else {
      draws[, at, , drop = FALSE]
    }
  }
  labels <- list(NULL, as.character(rows$names), layers)
  set_dimnames(draws, labels[seq_along(dim(draws))])
  draws
}

#' For each flag, its place among those that are set; `NA` if it is not
#' @noRd
padding <- function(complete) replace(cumsum(complete), !complete, NA)

#' Statistics of every row and layer, with `NA` for incomplete rows
#' @param count A whole number: how many statistics.
#' @param compute A function of a `prediction_spec()` and the positions of its
#'   rows, which gives their statistics.
#' @return A matrix with a row for each row and layer, the rows fastest.
#' @noRd
prediction_statistics <- function(prediction, count, compute) {
  complete <- prediction$rows$complete
  layers <- layer_count(prediction)
  found <- matrix(NA_real_, length(complete), layers * count)
  places <- which(complete)
  order <- working_order(prediction)
  for (chunk in row_chunks(length(places), prediction_width(prediction))) {
    own <- order[chunk]
    found[places[own], ] <- compute(prediction_spec(prediction, own), own)
  }
  `dim<-`(found, c(length(complete) * layers, count))
}

#' The same, where they are the mean, the sd and some quantiles
#' @noRd
prediction_summaries <- function(prediction, probabilities = numeric()) {
  prediction_statistics(prediction, 2 + length(probabilities), \(spec, own) {
    predict_summaries(spec, probabilities)
  })
}
