# Grouping factors: a code for each row, and a label for each level.

most_groups <- 50

#' The distinct grouping factors of some bars
#' @param bars A list of bars from `split_formula()`.
#' @param frame A model frame.
#' @return A named list. Each factor has `by`, `codes` and `labels`.
#' @noRd
grouping_factors <- function(bars, frame) {
  names(bars) <- vapply(bars, `[[`, "", "group")
  bars <- bars[!duplicated(names(bars))]
  if (length(bars) > most_groups) {
    refuse(
      "The formula has ",
      length(bars),
      " grouping factors, and the limit is ",
      most_groups,
      "."
    )
  }
  used <- unique(unlist(lapply(bars, `[[`, "by"), use.names = FALSE))
  positions <- frame_positions(frame, used)
  coded <- Map(
    code_variable,
    .subset(frame, positions),
    names(frame)[positions]
  )
  lapply(bars, function(bar) {
    parts <- coded[match(frame_positions(frame, bar$by), positions)]
    group <- Reduce(combine_codes, parts)
    if (length(group$labels) < 2) {
      refuse(
        "The grouping factor `",
        bar$group,
        "` has one level, so its effect ",
        "cannot be told apart from the intercept."
      )
    }
    c(list(by = bar$by), group)
  })
}

code_variable <- function(x, name) {
  if (NCOL(x) > 1 || is.complex(x) || is.raw(x)) {
    refuse("The grouping variable `", name, "` must be one column of labels.")
  }
  if (is.factor(x)) {
    coded <- list(codes = as.integer(x), labels = levels(x))
  } else if (is_small_integers(x)) {
    return(code_small_integers(x))
  } else {
    coded <- code_values(x)
  }
  if (is_text(x)) {
    check_similar_labels(coded$labels, name)
  }
  coded$labels <- make.unique(replace(coded$labels, is.na(coded$labels), "NA"))
  coded
}

code_values <- function(x) {
  values <- unique(x)
  values <- values[order(values)]
  codes <- match(x, values)
  rounded <- without_rounding_error(values)
  if (!identical(rounded, values)) {
    values <- unique(rounded)
    codes <- match(rounded, values)[codes]
  }
  list(codes = codes, labels = value_labels(values))
}

is_small_integers <- function(x) {
  is.integer(x) && !is.object(x) && isTRUE(min(x) > 0 && max(x) <= length(x))
}

# Counting is several times faster than hashing.
code_small_integers <- function(x) {
  seen <- tabulate(x) > 0
  list(codes = cumsum(seen)[x], labels = as.character(which(seen)))
}

#' The combinations of two coded variables that occur
#' @noRd
combine_codes <- function(outer, inner) {
  key <- (outer$codes - 1) * length(inner$labels) + inner$codes
  seen <- sort(unique(key))
  labels <- paste(
    outer$labels[(seen - 1) %/% length(inner$labels) + 1],
    inner$labels[(seen - 1) %% length(inner$labels) + 1],
    sep = ":"
  )
  list(codes = match(key, seen), labels = make.unique(labels))
}
