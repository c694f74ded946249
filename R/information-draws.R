# Information from draws alone, through R/information-entropy.R.

#' The information between some columns and the others
#' @return A list of `mi`, bounds by batch, and `method`.
#' @noRd
draws_information <- function(target, columns) {
  rest <- setdiff(target$modelled, columns)
  all <- c(columns, rest)
  narrow <- length(all) <= length(target$cuts$fold) / 8
  if (narrow && all(target$kinds[all] == "discrete")) {
    counted <- function(j) counted_entropy(target$draws(j), target$cuts)
    mi <- minus(plus(counted(columns), counted(rest)), counted(all))
    if (is_bounded(mi)) {
      return(list(mi = mi, method = "draws only: frequencies"))
    }
  }
  found <- if (narrow) copula_information(target, columns, rest)
  if (identical(found$method, "determined") || is_bounded(found$mi)) {
    return(found)
  }
  low <- regression_bound(target, columns, rest)
  if (!is.null(found) && mean(found$mi$low) > mean(low)) {
    low <- found$mi$low
  }
  list(mi = batch_bounds(low, Inf), method = "draws only: lower bound")
}

copula_information <- function(target, columns, rest) {
  columns <- free_columns(target, columns)
  rest <- free_columns(target, rest)
  all <- c(columns, rest)
  if (length(free_columns(target, all)) < length(all)) {
    return(list(method = "determined"))
  }
  if (length(columns) == 0 || length(rest) == 0) {
    return(list(mi = batch_bounds(0), method = "constant"))
  }
  all <- sort(all)
  joint <- remembered(target, paste(c("copula", all), collapse = " "), {
    scores <- normal_scores(target$draws(all), target$cuts)
    list(scores = scores, entropy = copula_entropy(scores, TRUE))
  })
  normal <- if (is_bounded(joint$entropy)) TRUE
  part <- function(j) copula_entropy(joint$scores, all %in% j, normal)
  local <- length(all) <= most_local_columns
  parts <- plus(part(columns), part(rest))
  mi <- minus(parts, joint$entropy)
  # What is missed of a side is missed of the whole too, and mostly cancels.
  shared <- if (local && is_bounded(mi)) {
    min(gap_of(parts), gap_of(joint$entropy))
  } else {
    0
  }
  list(
    mi = bounds(mi$low + 0.7 * shared, mi$high - 0.7 * shared),
    method = paste("draws only:", if (local) "neighbours" else "normal copula")
  )
}

#' Some columns, less constants and the continuous ones that earlier columns
#' fix, whether linearly or through their ranks
#' @noRd
free_columns <- function(target, columns) {
  columns <- columns[target$kinds[columns] != "constant"]
  continuous <- columns[target$kinds[columns] == "continuous"]
  if (
    length(continuous) < 2 || length(columns) > length(target$cuts$fold) / 8
  ) {
    return(columns)
  }
  fixed <- function(x) {
    decomposed <- qr(scale(x), tol = 1e-7)
    continuous[decomposed$pivot[-seq_len(decomposed$rank)]]
  }
  x <- target$draws(continuous)
  x <- x[rows_of_turn(target$cuts, 8 + ncol(x) / 8), ]
  setdiff(columns, c(fixed(x), fixed(apply(x, 2, rank))))
}

#' A lower bound on information, by batch, that holds for any distribution
#'
#' Summaries of the two sides share no more information than the sides do, and
#' no fitted conditional has less cross entropy than the true one.
#' @noRd
regression_bound <- function(target, columns, rest) {
  sides <- list(columns, rest)[order(c(length(columns), length(rest)))]
  small <- side_scores(target, sides[[1]])
  large <- side_scores(target, sides[[2]])$z
  large <- cbind(large, large^2)
  strength <- abs(stats::cor(small$z, large))
  # Only what chance cannot explain is chosen, so that the choice adds no bias.
  real <- apply(strength, 2, max) > 5 / sqrt(small$size)
  leading <- utils::head(order(-apply(strength, 1, max)), 3)
  lows <- lapply(seq_along(leading), function(count) {
    z <- small$z[, leading[seq_len(count)], drop = FALSE]
    fitted <- fit_proposal(z, large[, real, drop = FALSE], small$cuts$fold)
    ratio <- (fitted$log_density %||% -Inf) -
      rowSums(stats::dnorm(z, log = TRUE))
    own <- copula_entropy(small, leading[seq_len(count)])
    own$low + batch_means(ratio, small$cuts$batch)
  })
  lows[[which.max(vapply(lows, mean, 1))]]
}

# The scores of a side's summaries, and of as many columns as the draws can fit.
side_scores <- function(target, columns) {
  x <- target$draws(columns)
  summaries <- group_summaries(x, target$variables[columns])
  x <- cbind(summaries, x)
  normal_scores(
    x[, seq_len(min(ncol(x), nrow(x) / 40)), drop = FALSE],
    target$cuts
  )
}
