# What is settled about a response once, before its family reads it. The result
# stays in the model frame, so every later reading of a fit agrees with it.

#' @param frame A model frame.
#' @param family A value of `resolve_family()`.
#' @return `frame`, with an ordinal response's categories in their order.
#' @noRd
check_response <- function(frame, family) {
  name <- names(frame)[1]
  if (inherits(frame[[1]], c("Surv", "Surv2"))) {
    refuse(
      "The response `",
      name,
      "` holds censored times, and no family here models censoring. For a ",
      "piecewise exponential model, split the times with survSplit() and fit ",
      "the events with `family = poisson` and an offset of log(time at risk)."
    )
  }
  if (family$family == "cumulative" && NCOL(frame[[1]]) == 1) {
    frame[[1]] <- if (is_text(frame[[1]])) {
      order_labels(frame[[1]], name)
    } else {
      merge_scores(frame[[1]])
    }
  }
  frame
}

# Alphabetical order is what factor() gives when no order was chosen.
order_labels <- function(y, name) {
  labels <- distinct_labels(y)
  check_similar_labels(labels, name)
  if (is.character(y) || is_alphabetical(labels)) {
    return(order_sorted_labels(y, labels, name))
  }
  if (!is.ordered(y)) {
    inform("The order of `", name, "` is ", enumerate(labels, "\"", 10), ".")
  }
  y
}

order_sorted_labels <- function(y, labels, name) {
  numbers <- category_numbers(labels)
  # ordered(x, c(100, 25, 5)) is alphabetical only by chance.
  falling <- is.ordered(y) && isTRUE(all(diff(numbers) < 0))
  if (!anyNA(numbers) && !anyDuplicated(numbers) && !falling) {
    return(factor(y, labels[order(numbers)]))
  }
  if (!is.ordered(y) && length(labels) > 1) {
    refuse(
      "The ordinal response `",
      name,
      "` is ",
      if (is.factor(y)) "a factor whose levels are only sorted ",
      "text, which has no order: ",
      enumerate(labels, "\"", 10),
      ". Give one with ordered(x, levels = ), from the lowest to the highest."
    )
  }
  as.factor(y)
}

# The factor may have been made in another locale.
is_alphabetical <- function(labels) {
  labels <- valid_text(labels[!is.na(labels)])
  in_order <- function(x) !is.unsorted(order(x, method = "radix"))
  !is.unsorted(labels) || in_order(labels) || in_order(tidy_labels(labels))
}

#' The numbers that labels spell, or the lower ends of cut()'s intervals
#' @noRd
category_numbers <- function(labels) {
  read_numbers(sub("^[[(]([^,]+),[^,]+[])]$", "\\1", valid_text(labels)))
}

#' Scores in which sums such as 0.1 + 0.2 and 0.3 are one value
#' @param y A vector.
#' @noRd
merge_scores <- function(y) {
  if (!is.double(y) || is.object(y)) {
    return(y)
  }
  values <- sort(unique(c(y)))
  if (!all(is.finite(values))) {
    return(y)
  }
  category <- cumsum(c(TRUE, diff(values) > score_slack(values)))
  if (!anyDuplicated(category)) {
    return(y)
  }
  # The value with the fewest digits is the one that was meant.
  error <- abs(values - round(values, 10))
  best <- order(category, error)[!duplicated(category)]
  values[best][category][match(y, values)]
}

score_slack <- function(values) 1e-13 * diff(range(values))

#' New scores as the fitted ones that they equal, apart from rounding error
#' @param new,fitted Vectors; `fitted` has no repeats.
#' @noRd
as_fitted_scores <- function(new, fitted) {
  if (is.numeric(fitted)) {
    slack <- score_slack(fitted)
    for (score in fitted) {
      new[which(abs(new - score) <= slack & !new %in% fitted)] <- score
    }
  }
  new
}
