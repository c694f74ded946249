# Methods for the loo package; see ?hgibbs_ecosystem.

#' @rawNamespace S3method(loo::loo, hgibbs_glmm, leave_one_out)
#' S3method(loo::waic, hgibbs_glmm, widely_applicable)
NULL

leave_one_out <- function(x, ..., r_eff = relative_efficiency(x)) {
  row_by_row(loo::loo, x, ..., r_eff = r_eff)
}

widely_applicable <- function(x, ...) row_by_row(loo::waic, x, ...)

#' Call one of loo's functions, which asks for the rows' log densities in turn
#' @noRd
row_by_row <- function(criterion, fit, ...) {
  if (glmm_model(fit)$prior_only) {
    refuse(
      "The fit ignored the data (`prior_only`), so no row can be left out."
    )
  }
  prediction <- new_prediction(fit, type = "log_lik")
  chunks <- draw_chunks(prediction)
  chunk_of <- rep(seq_along(chunks), lengths(chunks))
  held <- 0
  values <- NULL
  log_density <- function(data_i, draws, ...) {
    row <- c(data_i)
    if (chunk_of[row] != held) {
      held <<- chunk_of[row]
      values <<- chunk_draws(prediction, chunks[[held]])
    }
    values[, row - chunks[[held]][1] + 1]
  }
  rows <- matrix(seq_along(chunk_of))
  criterion(log_density, ..., data = rows, draws = prediction$columns)
}

#' For each row, the effective share of its likelihood's draws
#'
#' It is the bulk figure, which ranks make the same for the log likelihood.
#' @noRd
relative_efficiency <- function(fit) {
  prediction <- new_prediction(fit, type = "log_lik")
  count <- nrow(prediction$columns)
  chains <- split(
    seq_len(count),
    rep(seq_along(fit), each = count / length(fit))
  )
  shares <- lapply(draw_chunks(prediction), function(chunk) {
    values <- chunk_draws(prediction, chunk)
    pieces <- lapply(chains, function(own) values[own, , drop = FALSE])
    diagnose_columns(pieces, prediction$cores)[, 2] / count
  })
  shares <- unlist(shares)
  replace(shares, is.na(shares), 1)
}
