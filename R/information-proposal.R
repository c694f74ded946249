# Proposals that are fitted to the draws: a Student t regression on transformed
# columns. Each fold is served by a fit to the others, so that overfitting can
# loosen a bound but never bias it.

power_transform <- function(power) {
  list(
    suits = function(x) all(x > 0),
    to = function(x) x^(1 / power),
    from = function(z) sign(z) * abs(z)^power,
    log_slope = function(z) log(power) + (power - 1) * log(abs(z))
  )
}

# `log_slope` is that of `from`.
column_transforms <- list(
  none = list(
    suits = function(x) TRUE,
    to = identity,
    from = identity,
    log_slope = function(z) 0 * z
  ),
  log = list(suits = \(x) all(x > 0), to = log, from = exp, log_slope = c),
  logit = list(
    suits = function(x) all(x > 0 & x < 1),
    to = stats::qlogis,
    from = stats::plogis,
    log_slope = function(z) stats::dlogis(z, log = TRUE)
  ),
  square_root = power_transform(2),
  cube_root = power_transform(3)
)

#' The name of the transform that makes a vector the most nearly normal
#' @noRd
best_transform <- function(x) {
  x <- x[evenly_spaced(length(x), 1000)]
  fit <- function(transform) {
    if (!transform$suits(x)) {
      return(-Inf)
    }
    z <- transform$to(x)
    -log(stats::sd(z)) - mean(transform$log_slope(z))
  }
  fits <- vapply(column_transforms, fit, 1)
  fits[["none"]] <- fits[["none"]] + 0.005 # a smaller gain may be chance
  names(fits)[c(which.max(fits), 1)[1]]
}

#' How to make each column of a matrix roughly standard normal
#' @noRd
fit_scaling <- function(x) {
  kinds <- vapply(seq_len(ncol(x)), function(j) best_transform(x[, j]), "")
  z <- transform_columns(x, kinds, "to")
  centre <- colMeans(z)
  spread <- sqrt(colMeans((z - rep(centre, each = nrow(z)))^2))
  list(kinds = kinds, centre = centre, spread = spread)
}

transform_columns <- function(x, kinds, part) {
  for (kind in unique(kinds)) {
    x[, kinds == kind] <- column_transforms[[kind]][[part]](x[, kinds == kind])
  }
  x
}

standardise <- function(x, scaling) {
  z <- suppressWarnings(transform_columns(x, scaling$kinds, "to"))
  t((t(z) - scaling$centre) / scaling$spread)
}

#' The `values` that have standard scores `z`, and each row's `log_slope`
#' @noRd
unstandardise <- function(z, scaling) {
  z <- t(t(z) * scaling$spread + scaling$centre)
  slopes <- transform_columns(z, scaling$kinds, "log_slope")
  list(
    values = transform_columns(z, scaling$kinds, "from"),
    log_slope = rowSums(slopes) + sum(log(scaling$spread))
  )
}

# Any function of what is given may serve as a predictor, so values that the
# transforms cannot take are simply moved.
design_of <- function(given, scaling) {
  z <- standardise(given, scaling)
  z[is.na(z)] <- 0
  cbind(1, pmin(pmax(z, -8), 8))
}

#' Regress `z` on `design`, leaving out each fold in turn
#' @return For each fold, a list of `slopes` and `root`, the upper Cholesky
#'   factor of the residual covariance; `NULL` if that is singular.
#' @noRd
cross_fit <- function(z, design, fold) {
  both <- cbind(design, z)
  given <- seq_len(ncol(design))
  grams <- lapply(seq_len(fold_count), function(f) {
    crossprod(both[fold == f, , drop = FALSE])
  })
  ridge <- diag(rep(c(1e-6, 0), c(ncol(design), ncol(z))))
  total <- Reduce(`+`, grams) + ridge
  fit <- function(f) {
    root <- chol(total - grams[[f]])
    list(
      slopes = backsolve(root, root[given, -given, drop = FALSE], ncol(design)),
      root = root[-given, -given, drop = FALSE] / sqrt(sum(fold != f))
    )
  }
  tryCatch(lapply(seq_len(fold_count), fit), error = function(e) NULL)
}

#' Each row's `squares`, its squared distance from its fold's fit, and the
#' `log_volume` of that fit
#' @noRd
held_out <- function(fits, z, design, fold) {
  squares <- log_volume <- numeric(nrow(z))
  for (f in unique(fold)) {
    here <- fold == f
    residuals <- z[here, ] - design[here, , drop = FALSE] %*% fits[[f]]$slopes
    white <- backsolve(fits[[f]]$root, t(residuals), transpose = TRUE)
    squares[here] <- colSums(white^2)
    log_volume[here] <- sum(log(diag(fits[[f]]$root)))
  }
  list(squares = squares, log_volume = log_volume)
}

# The log density of a spherical t, at a squared distance from its centre.
log_student <- function(squares, tail) {
  half <- (tail$df + tail$dim) / 2
  width <- tail$df * tail$scale^2
  constant <- lgamma(half) -
    lgamma(tail$df / 2) -
    tail$dim / 2 * log(pi * width)
  constant - half * log1p(squares / width)
}

# Tails somewhat heavier than those that fit best keep the weights bounded.
fit_tail <- function(squares, dim) {
  squares <- squares[evenly_spaced(length(squares), 500)]
  tails <- lapply(c(3, 6, 12, 30, 30 + 5 * dim), function(df) {
    scale <- sqrt(stats::median(squares) / dim / stats::qf(0.5, dim, df))
    list(df = df, dim = dim, scale = scale)
  })
  fits <- vapply(tails, function(tail) mean(log_student(squares, tail)), 1)
  tails[[which(fits >= max(fits) - 0.01)[1]]]
}

#' Fit a proposal for some columns, given others
#' @param x,given Matrices with a row for each draw.
#' @param fold An integer vector: each draw's fold.
#' @param whole A logical vector: which columns of `x` are whole numbers? They
#'   are spread over unit intervals, and their proposals are rounded.
#' @return A list, in which `log_density` is the proposal's at each draw; or
#'   `NULL` if the draws are too few, or lie in a subspace.
#' @noRd
fit_proposal <- function(x, given, fold, whole = logical(ncol(x))) {
  if (ncol(x) > nrow(x) / 8) {
    return(NULL)
  }
  x[, whole] <- x[, whole] + stats::runif(nrow(x) * sum(whole), -0.5, 0.5)
  scaling <- fit_scaling(x)
  given_scaling <- fit_scaling(given)
  z <- standardise(x, scaling)
  design <- design_of(given, given_scaling)
  fits <- cross_fit(z, design, fold)
  if (is.null(fits)) {
    return(NULL)
  }
  left <- held_out(fits, z, design, fold)
  tail <- fit_tail(left$squares, ncol(x))
  log_slope <- left$log_volume + unstandardise(z, scaling)$log_slope
  list(
    fits = fits,
    tail = tail,
    scaling = scaling,
    given_scaling = given_scaling,
    whole = whole,
    log_density = log_student(left$squares, tail) - log_slope
  )
}

#' Draw `size` proposals for each row of `given`, from one fold's fit
#' @return A list of `values`, a matrix with a run of `size` rows for each row
#'   of `given`, and their `log_density`.
#' @noRd
propose <- function(proposal, given, fold, size) {
  fit <- proposal$fits[[fold]]
  tail <- proposal$tail
  noise <- student_noise(nrow(given) * size, tail)
  means <- design_of(given, proposal$given_scaling) %*% fit$slopes
  z <- means[rep(seq_len(nrow(given)), each = size), ] + noise %*% fit$root
  drawn <- proposed_values(proposal, z)
  log_slope <- sum(log(diag(fit$root))) + drawn$log_slope
  list(
    values = drawn$values,
    log_density = log_student(rowSums(noise^2), tail) - log_slope
  )
}

student_noise <- function(count, tail) {
  stretch <- tail$scale * sqrt(tail$df / stats::rchisq(count, tail$df))
  matrix(stats::rnorm(count * tail$dim), count) * stretch
}

# As unstandardise(), with whole numbers rounded.
proposed_values <- function(proposal, z) {
  drawn <- unstandardise(z, proposal$scaling)
  drawn$values[, proposal$whole] <- round(drawn$values[, proposal$whole])
  drawn
}

#' The mean and the spread of each group of three or more columns
#'
#' A scale parameter follows the spread of its effects, which no linear function
#' of them shows.
#' @param group A vector with a label for each column of `x`.
#' @noRd
group_summaries <- function(x, group) {
  members <- Filter(function(j) length(j) > 2, split(seq_along(group), group))
  summaries <- lapply(members, function(j) {
    own <- x[, j, drop = FALSE]
    mean <- rowMeans(own)
    cbind(mean, sqrt(rowMeans((own - mean)^2)))
  })
  matrix(as.double(unlist(summaries)), nrow(x))
}
