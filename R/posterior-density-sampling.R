# Estimates of a marginal density at points that may lie far from the draws.
# Each is a matrix with a row for each point: the log density, and its standard
# error.

most_rounds <- 12

#' The mean of a conditional over the draws
#' @noRd
mixture_density <- function(target, conditional, points, count) {
  donors <- rows_of_turn(target$cuts, ceiling(128 * target$effort))
  batch <- target$cuts$batch[donors]
  pieces <- in_pieces(seq_len(count), 1e6 / length(donors))
  found <- lapply(pieces, function(rows) {
    terms <- conditional$across(points, rows, donors)
    mean <- row_log_mean_exp(terms)
    ratios <- rowsum(t(exp(terms - mean)), batch) / tabulate(batch)
    cbind(mean, apply(ratios, 2, function(x) batch_error(x)$se))
  })
  do.call(rbind, found)
}

#' Importance sampling, up to the evidence, with the same random numbers at
#' every point
#' @param rows An integer vector: which of the points.
#' @noRd
importance_density <- function(target, integral, points, rows) {
  seed <- sample.int(.Machine$integer.max, 1)
  given <- integral$given(points)
  size <- density_size(target, integral)
  tolerance <- 0.03 / sqrt(target$effort)
  seconds <- size * integral$cost[2] / target$effort
  rounds <- min(max(0.5 %/% seconds, 1), most_rounds)
  at_point <- function(row) {
    known <- given[row, , drop = FALSE]
    if (is.null(integral$proposal)) {
      return(log_mean(weigh_proposals(integral, points, row, known, 1, size)))
    }
    weigh <- function(values) integral$evaluate(points, row, values)
    adaptive_mean(integral$proposal, known, weigh, size, rounds, tolerance)
  }
  t(vapply(rows, function(row) with_seed(seed, at_point(row)), c(1, 1)))
}

density_size <- function(target, integral) {
  ceiling(max(min(4000, 0.01 / integral$cost[2]), 32) * max(target$effort, 1))
}

#' The log of the mean of independent weights, and its standard error
#' @param weights A numeric vector of their logarithms.
#' @noRd
log_mean <- function(weights) {
  mean <- row_log_mean_exp(matrix(weights, 1))
  error <- stats::sd(exp(weights - mean)) / sqrt(length(weights))
  c(mean, if (is.finite(mean)) error else 0)
}

#' Adaptive multiple importance sampling (Cornuet et al., 2012)
#'
#' Away from the draws, a proposal that was fitted to them misses the integrand.
#' So each round fits a new one to the weighted sample, and all rounds are
#' weighed against the mixture of the proposals.
#' @param proposal A list from `fit_proposal()`.
#' @param known A matrix with one row: what the proposal is given.
#' @param weigh A function: the log integrand at each row of a matrix.
#' @param size,rounds Whole numbers: the proposals in a round, and the most
#'   rounds.
#' @param tolerance A number: the standard error that is small enough.
#' @noRd
adaptive_mean <- function(proposal, known, weigh, size, rounds, tolerance) {
  fit <- proposal$fits[[1]]
  centre <- design_of(known, proposal$given_scaling) %*% fit$slopes
  shape <- list(centre = c(centre), root = fit$root, tail = proposal$tail)
  shapes <- z <- integrand <- densities <- NULL
  found <- 0
  left <- 1
  for (round in seq_len(rounds)) {
    noise <- student_noise(size, shape$tail)
    new <- noise %*% shape$root + rep(shape$centre, each = size)
    drawn <- proposed_values(proposal, new)
    integrand <- c(integrand, weigh(drawn$values) + drawn$log_slope)
    z <- rbind(z, new)
    old <- do.call(cbind, lapply(shapes, shape_density, new))
    densities <- cbind(rbind(densities, old), shape_density(shape, z))
    shapes <- c(shapes, list(shape))
    weights <- integrand - row_log_mean_exp(densities)
    weights[!is.finite(weights)] <- -Inf
    estimate <- log_mean(weights)
    # Fading from one round to the next keeps the density continuous.
    share <- min(max(3 - 2 * estimate[2] / tolerance, round == rounds), 1)
    found <- found + left * share * estimate
    left <- left * (1 - share)
    if (left == 0) {
      break
    }
    shape <- refit_shape(shape, z, weights)
  }
  found
}

shape_density <- function(shape, z) {
  white <- backsolve(shape$root, t(z) - shape$centre, transpose = TRUE)
  log_student(colSums(white^2), shape$tail) - sum(log(diag(shape$root)))
}

#' Move a proposal towards a weighted sample
#'
#' The weights are flattened until enough of them count, and the old proposal
#' stands in for what they cannot show.
#' @noRd
refit_shape <- function(shape, z, weights) {
  usable <- is.finite(weights)
  z <- z[usable, , drop = FALSE]
  weights <- weights[usable] - max(weights)
  wanted <- min(20 + 5 * ncol(z), nrow(z) / 4)
  shares <- function(power) proportions(exp(exp(power) * weights))
  surplus <- function(power) 1 / sum(shares(power)^2) - wanted
  power <- if (surplus(0) >= 0 || surplus(-40) <= 0) {
    0
  } else {
    stats::uniroot(surplus, c(-40, 0), tol = 1e-9)$root
  }
  w <- shares(power)
  count <- 1 / sum(w^2)
  centre <- colSums(w * z)
  spread <- crossprod(sqrt(w) * (z - rep(centre, each = nrow(z))))
  moves <- count / (count + ncol(z) / 2)
  turns <- count / (count + ncol(z)^2 / 2 + 5)
  list(
    centre = moves * centre + (1 - moves) * shape$centre,
    root = chol(turns * spread + (1 - turns) * crossprod(shape$root)),
    tail = list(df = 4 + ncol(z), dim = ncol(z), scale = 1)
  )
}
