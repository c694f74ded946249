# New effects for simulate(), where the levels have a known covariance.

#' Draw afresh the related terms that have no fitted levels
#' @param prediction A value of `new_prediction()`.
#' @return The same, in which those terms read effects of their own.
#' @noRd
redraw_related <- function(prediction) {
  model <- prediction$model
  for (i in seq_along(prediction$terms)) {
    term <- prediction$terms[[i]]
    if (term$levels > 0 || !is_related(model)[term$factor]) {
      next
    }
    roots <- covariance_roots(term$number, model, prediction$columns)
    kept <- prediction$effects[, prediction$effect_draw, drop = FALSE]
    prediction$effects <- rbind(kept, related_effects(model, term, roots))
    prediction$effect_draw <- seq_len(nrow(prediction$columns))
    prediction$terms[[i]]$first_effect <- nrow(kept) %||% 0
    prediction$terms[[i]]$levels <- length(model$groups[[term$factor]]$labels)
  }
  prediction
}

#' A term's effects, levels fastest, with a column for each draw
#' @param roots An array from `covariance_roots()`.
#' @noRd
related_effects <- function(model, term, roots) {
  group <- model$groups[[term$factor]]
  width <- dim(roots)[1]
  draws <- dim(roots)[3]
  count <- sampled_levels(group) * width * draws
  require_memory(32 * count, "The new effects", "Use a smaller `nsim`")
  related <- correlate_levels(
    factor_entries(model, term$factor),
    matrix(stats::rnorm(count), sampled_levels(group)),
    most_lanes()
  )
  vapply(
    seq_len(draws),
    function(d) {
      own <- related[seq_along(group$labels), (d - 1) * width + seq_len(width)]
      c(tcrossprod(own, matrix(roots[, , d], width)))
    },
    numeric(length(group$labels) * width)
  )
}
