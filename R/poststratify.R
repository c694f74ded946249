#' Average predictions over a population
#'
#' In every draw, takes the weighted mean of the predictions for the rows of
#' `newdata`, within each group of `by`. It works through the rows in chunks,
#' so a table of millions needs little more memory than it takes itself.
#'
#' @param fit A fit from [gibbs_glmm()].
#' @param newdata A data frame with a row for each cell, or each member, of the
#'   population; as for [predict.hgibbs_glmm()], but with no missing values.
#' @param weights A numeric vector, looked for in `newdata` first, or a column's
#'   name: each row's share of the population, on any scale. Rows of weight zero
#'   are left out. `NULL` weights all rows equally.
#' @param by `NULL` for one mean over all rows; or the columns that define the
#'   groups, as bare names, a character vector or a one-sided formula; or a
#'   vector or list of vectors with a value for each row.
#' @param type A string, as for [predict.hgibbs_glmm()]. `"prediction"` averages
#'   one new response for each row, whatever its weight.
#' @inheritParams predict.hgibbs_glmm
#' @return A data frame with a row for each group: the columns of `by`, then
#'   `estimate`, `sd`, `lower` and `upper`. With `summary = FALSE`, a draws x
#'   groups matrix. A group without weight gives `NA`. Ordinal probabilities add
#'   a column `category`, or a last dimension.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time * Diet + (1 | Chick), ChickWeight, seed = 1)
#' flock <- expand.grid(Time = c(7, 14, 21), Diet = 1:4)
#' flock$birds <- c(50, 30, 20)
#' poststratify(fit, flock, birds, by = "Diet", re.form = NA)
#' @export
poststratify <- function(
  fit,
  newdata,
  weights = NULL,
  by = NULL,
  type = c("response", "link", "prediction"),
  re.form = NULL, # nolint: object_name_linter.
  allow.new.levels = FALSE, # nolint: object_name_linter.
  summary = TRUE,
  level = 0.95,
  ...,
  seed = NULL,
  cores = getOption("mc.cores", 2L)
) {
  refuse_dots(...)
  glmm_model(fit)
  type <- check_option(type, "type")
  limits <- if (check_flag(summary, "summary")) {
    central_limits(check_level(level))
  }
  newdata <- check_newdata(refuse_on_error(newdata))
  calls <- calls_through_dots()
  weights <- population_weights(
    table_argument(substitute(weights), "weights", newdata, calls),
    newdata
  )
  strata <- strata_of(
    table_argument(substitute(by), "by", newdata, calls),
    newdata
  )
  counted <- weights > 0
  if (!all(counted)) {
    newdata <- newdata[counted, , drop = FALSE]
  }
  with_seed(seed, {
    prediction <- new_prediction(
      fit,
      newdata,
      type,
      re.form,
      allow.new.levels,
      cores = cores,
      numbered = !summary
    )
    refuse_incomplete(prediction$rows)
    cells <- merge_rows(prediction, strata$codes[counted], weights[counted])
    average_cells(prediction, cells, strata$table, limits)
  })
}

#' Sort rows so that equal ones are adjacent
#' @param keys A list of equally long vectors.
#' @return A list of `order`, and `starts`, which flags each run's first row.
#' @noRd
equal_runs <- function(keys) {
  keys <- lapply(unname(keys), function(x) {
    as.vector(unclass(if (is.character(x)) factor(x) else x))
  })
  order <- do.call(base::order, c(keys, method = "radix"))
  later <- order[-1]
  earlier <- order[-length(order)]
  differs <- logical(length(later))
  for (key in keys) {
    differs <- differs | key[later] != key[earlier]
  }
  list(order = order, starts = c(TRUE, differs))
}

refuse_incomplete <- function(rows) {
  if (!all(rows$complete)) {
    refuse(
      "`newdata` has missing values in the model's variables, in rows ",
      enumerate(rows$names[!rows$complete], ""),
      ". Fill them in, or remove those rows."
    )
  }
}

#' The distinct rows of each stratum, in the order of the strata
#'
#' A census of individuals has few distinct rows, and each needs one prediction.
#' @return A list of `row`, `stratum` and `weight`, which sums to one in each.
#' @noRd
merge_rows <- function(prediction, strata, weights) {
  rows <- prediction$rows
  keys <- if (prediction$type == "prediction") {
    list(seq_along(strata))
  } else {
    columns <- lapply(rows$frame, function(x) {
      if (is.matrix(x)) asplit(x, 2) else list(x)
    })
    c(Filter(length, rows$levels), flatten(columns))
  }
  runs <- equal_runs(c(list(strata), keys))
  row <- runs$order[runs$starts]
  weight <- sum_runs(weights[runs$order], runs$starts)
  first <- !duplicated(strata[row])
  totals <- sum_runs(weight, first)
  list(
    row = row,
    stratum = strata[row],
    weight = weight / totals[cumsum(first)]
  )
}

sum_runs <- function(x, starts) {
  if (all(starts)) x else c(rowsum(x, cumsum(starts), reorder = FALSE))
}

#' @param cells A list from `merge_rows()`.
#' @param table A data frame with a row for each stratum.
#' @param limits The quantiles of a summary, or `NULL` for the draws.
#' @noRd
average_cells <- function(prediction, cells, table, limits) {
  layers <- layer_labels(prediction)
  depth <- layer_count(prediction)
  draws <- nrow(prediction$columns)
  if (is.null(limits)) {
    shape <- draws_shape(prediction, nrow(table))
    require_room_for(shape)
    means <- stratum_means(prediction, cells, nrow(table))
    means[, !seq_len(nrow(table)) %in% cells$stratum, ] <- NA
    dim(means) <- shape
    labels <- do.call(paste, c(unname(lapply(table, value_labels)), sep = ":"))
    rows <- list(complete = TRUE, names = if (length(table)) labels else "all")
    return(label_draws(means, rows, layers))
  }
  found <- matrix(NA_real_, nrow(table), 4 * depth)
  ends <- c(0, cumsum(tabulate(cells$stratum, nrow(table))))
  for (batch in row_chunks(nrow(table), draws * depth)) {
    before <- ends[batch[1]]
    own <- lapply(cells, `[`, before + seq_len(ends[max(batch) + 1] - before))
    own$stratum <- own$stratum - (batch[1] - 1L)
    means <- stratum_means(prediction, own, length(batch))
    found[batch, ] <- summarise_columns(means, limits)
  }
  found[diff(ends) == 0, ] <- NA
  summaries <- summary_table(matrix(found, ncol = 4))
  if (!is.null(layers)) {
    table <- by_category(table, layers)
  }
  list2DF(c(table, summaries))
}

#' A draws x strata x layers array
#' @noRd
stratum_means <- function(prediction, cells, count) {
  depth <- layer_count(prediction)
  means <- array(0, c(nrow(prediction$columns), count, depth))
  width <- prediction_width(prediction)
  for (chunk in row_chunks(length(cells$row), width)) {
    strata <- cells$stratum[chunk]
    span <- strata[1]:max(strata)
    means[, span, ] <- means[, span, , drop = FALSE] +
      predict_sums(
        prediction_spec(prediction, cells$row[chunk]),
        as.integer(strata - strata[1]),
        cells$weight[chunk]
      )
  }
  means
}
