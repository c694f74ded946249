# Successes in trials, however they are written.

binomial_family <- function() {
  link_family(
    c("logit", "probit", "cloglog"),
    binomial_response,
    binomial_centre,
    logistic_rough_fit,
    traits = c("discrete", "trials", "latent")
  )
}

binomial_response <- function(frame) {
  y <- frame[[1]]
  response <- if (NCOL(y) > 1) {
    successes_and_failures(frame)
  } else if (is_text(y)) {
    c(list(y = two_labels(y, names(frame)[1])), repeated_rows(frame))
  } else {
    proportions_of_trials(frame)
  }
  if (!is.null(response$weights)) {
    response$counts <- pmax(response$weights, 1) * (response$multiplier %||% 1)
  }
  response
}

successes_and_failures <- function(frame) {
  y <- frame[[1]]
  if (ncol(y) != 2 || !(is.numeric(y) || is.logical(y))) {
    refuse(
      "A binomial response that is a matrix must be cbind(successes, ",
      "failures), of numbers; `",
      names(frame)[1],
      "` is not."
    )
  }
  y <- as.double(y)
  dim(y) <- c(nrow(frame), 2)
  check_finite(y, frame, 1)
  y <- check_counts(y, frame, 1)
  c(list(y = y[, 1], weights = drop(y %*% c(1, 1))), repeated_rows(frame))
}

two_labels <- function(y, name) {
  as_given <- is.factor(y)
  if (!as_given) {
    y <- factor(y, sort(unique(y), method = "radix"))
  } else if (nlevels(y) > 2) {
    y <- droplevels(y)
  }
  if (nlevels(y) != 2) {
    refuse(
      "The binomial response `",
      name,
      "` must have two labels, but it has ",
      enumerate(levels(y), "\""),
      "."
    )
  }
  if (anyDuplicated(tidy_labels(levels(y))) || "" %in% tidy_labels(levels(y))) {
    refuse(
      "The labels of `",
      name,
      "`, ",
      enumerate(levels(y), "\""),
      ", are blank or differ only in ",
      slight_differences,
      "."
    )
  }
  if (!as_given) {
    inform("A success is `", name, "` = ", enumerate(levels(y)[2], "\""), ".")
  }
  as.double(y) - 1
}

# For zeros and ones, trials and multipliers give the same posterior.
proportions_of_trials <- function(frame) {
  y <- numeric_column(frame, 1)
  weights <- positive_column(frame, "(weights)")
  remedy <- " (give cbind(successes, failures), or trials in `weights`)"
  if (min(y) < 0 || max(y) > 1) {
    fault <- paste0("is not between 0 and 1", remedy)
    refuse_rows(y < 0 | y > 1, frame, 1, fault)
  }
  as_trials <- !is.logical(frame[[1]]) && !is.null(weights) && is_whole(weights)
  if (!as_trials && is_whole(unclass(frame[[1]]))) {
    return(c(list(y = y), repeated_rows(frame)))
  }
  trials <- if (is.null(weights)) {
    1
  } else {
    check_counts(weights, frame, "(weights)")
  }
  successes <- round(y * trials)
  fault <- paste0("is not a whole number of successes", remedy)
  refuse_rows(abs(y * trials - successes) > 1e-3, frame, 1, fault)
  list(y = successes, weights = if (!is.null(weights)) trials)
}

binomial_centre <- function(response, offset, link) {
  total <- function(x) {
    sum(if (is.null(response$multiplier)) x else x * response$multiplier)
  }
  trials <- if (is.null(response$weights)) {
    sum(response$multiplier %||% length(response$y))
  } else {
    total(response$weights)
  }
  share <- (total(response$y) + 0.5) / (trials + 1)
  stats::make.link(link)$linkfun(share) - counted_mean(offset, response$counts)
}
