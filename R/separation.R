# Coefficients whose likelihood has no maximum, and the warning that names them.
#
# Their `doubt` is a matrix with a row for each reported coefficient. It is a
# root of the maximum likelihood estimate's covariance, with each row in units
# of the standard error of Firth's estimate. NULL means that none is in doubt.

# Along a separated direction, the ratio of the two standard errors is in the
# hundreds when the climb stops; along others it is near one. A coefficient's
# own ratio may lie between, as it has the error of the other directions too.
separated_ratio <- 30
most_doubt <- 4

#' @param firth A list from `firth_fit()`.
#' @param basis A matrix: the reported coefficients are it times the fit's.
#' @noRd
separation_doubt <- function(firth, basis) {
  root <- firth$unpenalised_root
  if (any(row_norms(backsolve(firth$root, root)) > separated_ratio)) {
    basis %*% root / row_norms(basis %*% firth$root)
  }
}

#' The doubt of an ordinal model's thresholds and coefficients
#' @param rows A list, as R/scales-link.R describes.
#' @param suspect `FALSE` if one split of the categories is known to settle all
#'   the coefficients.
#' @noRd
ordinal_doubt <- function(rows, suspect) {
  seen <- tabulate(rows$response$y, length(rows$response$categories)) > 0
  cut <- utils::head(cumsum(seen), -1) # among the categories that were seen
  outside <- cut == 0 | cut == sum(seen)
  slopes <- ncol(rows$white) - 1
  doubt <- diag(
    c(outside, logical(slopes)) * 2 * most_doubt,
    length(cut) + slopes
  )
  found <- if (suspect && sum(seen) > 1) doubt_between_cuts(rows, seen)
  if (suspect && sum(seen) == 1) {
    diag(doubt) <- 2 * most_doubt
  } else if (!is.null(found)) {
    source <- c(ifelse(outside, NA, cut), sum(seen) - 1 + seq_len(slopes))
    spread <- found[source, , drop = FALSE]
    doubt <- cbind(doubt, replace(spread, is.na(spread), 0))
  }
  if (any(doubt != 0)) doubt
}

# Each row lies below one threshold and above another, which is a pair of binary
# responses that are separated exactly when the ordinal one is.
doubt_between_cuts <- function(rows, seen) {
  rank <- cumsum(seen)[rows$response$y]
  cuts <- sum(seen) - 1
  row <- c(which(rank <= cuts), which(rank > 1))
  below <- seq_along(row) <= sum(rank <= cuts)
  x <- cbind(
    diag(cuts)[rank[row] - !below, , drop = FALSE],
    -rows$white[row, -1, drop = FALSE]
  )
  response <- list(y = as.double(below), multiplier = rows$bulk[row])
  basis <- diag(ncol(x))
  slopes <- -seq_len(cuts)
  basis[slopes, slopes] <- rows$basis[-1, -1]
  basis[-slopes, slopes] <- rep(-rows$basis[1, -1], each = cuts)
  separation_doubt(firth_fit(x, response, numeric(length(row)), TRUE), basis)
}

#' Warn of coefficients that only their default prior holds
#' @param doubt A matrix, or `NULL`.
#' @param model A model, with its priors resolved.
#' @noRd
warn_of_separation <- function(doubt, model) {
  if (is.null(doubt)) {
    return()
  }
  b <- is_coefficient(model$table)
  given <- model$priors$given[b]
  # A user's prior on one coefficient holds those that are tied to it.
  held <- qr(t(doubt[given, , drop = FALSE]), tol = 0)
  left <- if (any(given)) t(qr.resid(held, t(doubt))) else doubt
  open <- model$columns[b][row_norms(left) > most_doubt & !given]
  if (length(open) > 0) {
    warn(
      "The data do not settle ",
      enumerate(open),
      ": the likelihood has no maximum, as when a level has no events or a ",
      "predictor separates the outcomes. The size of such an estimate comes ",
      "from the default prior. Give a prior of your own; see ?priors_used.",
      class = "hgibbs_separation"
    )
  }
}
