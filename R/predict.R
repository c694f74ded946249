#' Predict from a regression
#'
#' Every draw of the posterior gives one prediction for each row. A summary is
#' made a few rows at a time, so it never holds draws x rows.
#'
#' | `type` | each draw gives |
#' | --- | --- |
#' | `"response"` | the expected response, zero inflation included |
#' | `"link"` | the linear predictor, offsets included |
#' | `"prediction"` | a new response |
#'
#' For a binomial model, `"response"` is the probability, and `"prediction"` is
#' a count of successes. For an ordinal model, `"response"` is the probability
#' of each category, and `"prediction"` is a category's number.
#'
#' @section New data:
#' `newdata` needs the variables of the coefficients, of any offset, and of the
#' group terms that `re.form` keeps. `"prediction"` also takes trials, `se` and
#' precision weights from it. Levels are matched by label. A row with a missing
#' value gives `NA`.
#'
#' Whatever a term learned from the fitted data is kept: the basis of `poly()`
#' or `ns()`, and the mean in `I(x - mean(x))`. A term such as `rank(x)`, which
#' has no value for one row alone, is refused.
#'
#' @param object A fit from [gibbs_glmm()].
#' @param newdata A data frame, or `NULL` for the rows that were fitted.
#' @param type A string from the table.
#' @param re.form `NULL` to include all group effects, `NA` to set them to zero,
#'   or a formula of the terms to include, such as `~ (1 | g)`. With a link
#'   other than the identity, zero gives a typical group, not the mean of all.
#' @param allow.new.levels `TRUE` or `FALSE`: accept groups that were not
#'   fitted? Each draw then gives each such group effects of its own, from that
#'   draw's covariance. A factor with a `cov` takes only the levels in that.
#' @param summary `TRUE` or `FALSE`: summarise the draws?
#' @param level A number between 0 and 1: the probability in each interval.
#' @param ... Nothing: an unknown argument is an error.
#' @param seed A whole number that fixes new responses and new groups' effects,
#'   and leaves R's generator as it was; or `NULL`, and [set.seed()] fixes them.
#' @param cores A whole number: the threads to use. It never changes the result.
#' @return A data frame of `estimate` (the posterior mean), `sd`, `lower` and
#'   `upper`, with a row for each row. With `summary = FALSE`, a draws x rows
#'   matrix, if that fits in memory. If only some draws stored their group
#'   effects, the matrix has just those; see [hgibbs_draws].
#'
#'   Ordinal probabilities are a draws x rows x categories array. Their summary
#'   has a row for each `row` and `category`, and starts with those columns.
#' @seealso [poststratify()], [fitted.hgibbs_glmm()], [hgibbs_ecosystem]
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' predict(fit, data.frame(Time = c(10, 20), Chick = "1"))
#' predict(fit, data.frame(Time = c(10, 20)), re.form = NA)
#' predict(fit, data.frame(Time = 20, Chick = "new"),
#'   type = "prediction", allow.new.levels = TRUE
#' )
#' @importFrom stats predict
#' @export
predict.hgibbs_glmm <- function(
  object,
  newdata = NULL,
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
  type <- check_option(type, "type")
  check_flag(summary, "summary")
  limits <- central_limits(check_level(level))
  with_seed(seed, {
    prediction <- new_prediction(
      object,
      newdata,
      type,
      re.form,
      allow.new.levels,
      cores = cores,
      numbered = !summary
    )
    if (summary) {
      summarise_prediction(prediction, limits)
    } else {
      prediction_draws(prediction)
    }
  })
}

summarise_prediction <- function(prediction, limits) {
  table <- summary_table(prediction_summaries(prediction, limits))
  names <- prediction$rows$names
  layers <- layer_labels(prediction)
  if (is.null(layers)) {
    return(`attr<-`(table, "row.names", names))
  }
  cbind(by_category(data.frame(row = seq_along(names)), layers), table)
}

#' The rows of a data frame once for each category, with a column that says so
#' @noRd
by_category <- function(rows, categories) {
  category <- rep(factor(categories, categories), each = nrow(rows))
  columns <- lapply(rows, rep, length(categories))
  names(columns)[names(columns) == "category"] <- "by_category"
  list2DF(c(columns, list(category = category)))
}
