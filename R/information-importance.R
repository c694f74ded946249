# Marginal densities by importance sampling. A target's `integral(kept)` says
# how to integrate its joint density over the columns that are not `kept`:
#   free      function(points): a matrix of the columns that need proposals;
#             the target integrates over any others itself
#   whole     which of those are whole numbers
#   given     function(points): a matrix of functions of the kept columns
#   evaluate  function(points, rows, values): the log density, up to the
#             evidence, at each row of `values` in place of the free columns.
#             Each of `rows` has an equal run of them. NULL means the points'
#             own values.
#   exact     whether that is the marginal density itself, with no error
#   cost      the rough seconds for each row, and for each of its values

#' An integral with its fitted proposal; `NULL` if there is none
#' @param kept An integer vector: the columns whose density is wanted.
#' @noRd
prepare_integral <- function(target, kept) {
  integral <- if (!is.null(target$integral)) target$integral(kept)
  if (is.null(integral)) {
    return(NULL)
  }
  free <- integral$free(target$points)
  if (ncol(free) == 0) {
    return(integral)
  }
  integral$cost[2] <- integral$cost[2] + 2e-7 * (1 + ncol(free))
  given <- integral$given(target$points)
  proposal <- fit_proposal(free, given, target$cuts$fold, integral$whole)
  if (!is.null(proposal)) c(integral, list(proposal = proposal, known = given))
}

own_weights <- function(integral, target, rows) {
  pieces <- in_pieces(rows, 0.3 / sum(integral$cost))
  found <- lapply(pieces, function(x) integral$evaluate(target$points, x, NULL))
  unlist(found) - (integral$proposal$log_density[rows] %||% 0)
}

# Small pieces bound the memory, and let an interrupt through.
in_pieces <- function(rows, most, group = 0) {
  piece <- (seq_along(rows) - 1) %/% max(1, floor(most))
  unname(split(rows, as.integer(cumsum(c(1, diff(piece + group) != 0)))))
}

#' Log weights of `size` proposals for each of some points, as a matrix
#' @param given A matrix: those points' rows of the integral's `given`.
#' @param fold A whole number: the fold whose fit proposes.
#' @noRd
weigh_proposals <- function(integral, points, rows, given, fold, size) {
  drawn <- if (is.null(integral$proposal)) {
    list(values = matrix(0, length(rows) * size, 0), log_density = 0)
  } else {
    propose(integral$proposal, given, fold, size)
  }
  weights <- integral$evaluate(points, rows, drawn$values) - drawn$log_density
  weights[!is.finite(weights)] <- -Inf
  matrix(weights, ncol = size, byrow = TRUE)
}

proposal_weights <- function(integral, target, rows, size) {
  fold <- target$cuts$fold
  pieces <- in_pieces(rows, 0.1 / (size * integral$cost[2]), fold[rows])
  weights <- lapply(pieces, function(x) {
    given <- integral$known[x, , drop = FALSE]
    weigh_proposals(integral, target$points, x, given, fold[x[1]], size)
  })
  do.call(rbind, weights)
}

#' Bounds on minus the log marginal density, up to the evidence, at some draws
#' @noRd
integral_bounds <- function(integral, target, rows, size) {
  own <- own_weights(integral, target, rows)
  if (integral$exact) {
    return(bounds(-own))
  }
  average <- function(rows, size) {
    row_log_mean_exp(proposal_weights(integral, target, rows, size))
  }
  others <- average(rows, size)
  found <- sandwich(own, others, size)
  # One draw whose proposals all left the support would void the upper bound.
  for (more in c(4, 16, 256)) {
    missed <- which(found$high == Inf)
    if (length(missed) %in% seq_len((4 * length(rows)) %/% more)) {
      found$high[missed] <- log1p(1 / more) - average(rows[missed], more * size)
    }
  }
  found
}

integral_seconds <- function(integral, rows, size) {
  rows * sum(integral$cost * c(2, if (integral$exact) 0 else size + 1))
}

#' A function that gives the log joint density at some draws, each found once
#' @noRd
joint_at_draws <- function(target) {
  integral <- prepare_integral(target, target$modelled)
  known <- rep(NA_real_, length(target$cuts$turn))
  function(rows) {
    new <- rows[is.na(known[rows])]
    if (length(new) > 0) {
      known[new] <<- own_weights(integral, target, new)
    }
    known[rows]
  }
}

#' Bounds on the log evidence, by batch; `NULL` without a joint density
#' @param tolerance A number: the standard error that is worth one second.
#' @noRd
log_evidence <- function(target, tolerance) {
  integral <- prepare_integral(target, integer())
  if (is.null(integral)) {
    return(NULL)
  }
  if (integral$exact) {
    return(c(batch_bounds(own_weights(integral, target, 1)), method = "exact"))
  }
  cuts <- target$cuts
  run <- function(turn, size) {
    rows <- rows_of_turn(cuts, turn)
    own <- own_weights(integral, target, rows)
    bridge(
      own,
      proposal_weights(integral, target, rows, size),
      cuts$batch[rows]
    )
  }
  found <- run(1, 1)
  error <- min(max(point_estimate(found)[2], 0.02), 1, na.rm = TRUE)
  seconds <- integral_seconds(integral, batch_count, 1)
  # The variance falls as one over the time. A small one is not worth long.
  variance <- error^2 * seconds
  longest <- min(max(variance / 0.02^2, 1), 20) * target$effort
  scale <- min(sqrt(variance) / tolerance, longest) / seconds
  if (scale >= 1.5) {
    turn <- min(ceiling(scale), max(cuts$turn))
    found <- run(turn, min(ceiling(2 * scale / turn - 1), 32))
  }
  c(found, method = "bridge sampling")
}

#' The optimal bridge (Meng and Wong, 1996), as bounds by batch
#'
#' A batch's value is the estimate plus its first-order share of the error.
#' Where the two samples hardly overlap that error means little, and the plain
#' bounds are given.
#' @param own A numeric vector: the draws' log weights.
#' @param others A matrix of proposals' log weights, with a row for each draw.
#' @noRd
bridge <- function(own, others, batch) {
  pooled <- tapply(row_log_mean_exp(others), batch, \(x) row_log_mean_exp(t(x)))
  plain <- bounds(as.vector(pooled), batch_means(own, batch))
  if (!all(is.finite(own)) || !any(is.finite(others))) {
    return(plain)
  }
  odds <- log(ncol(others))
  toward <- function(guess) stats::plogis(others - guess - odds)
  away <- function(guess) stats::plogis(guess + odds - own)
  ends <- range(own, others[is.finite(others)]) + c(-20, 20)
  balance <- function(guess) sum(toward(guess)) - sum(away(guess))
  root <- stats::uniroot(balance, ends, tol = 1e-9)$root
  if (sum(away(root)) < 10) {
    return(plain)
  }
  slope <- sum(toward(root) * (1 - toward(root)), away(root) * (1 - away(root)))
  shares <- (rowSums(toward(root)) - away(root)) * length(own) / slope
  bounds(root + batch_means(shares, batch))
}
