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
    values <- unique(x)
    values <- values[order(values)]
    coded <- list(codes = match(x, values), labels = value_labels(values))
  }
  if (is_text(x)) {
    check_similar_labels(coded$labels, name)
  }
  coded$labels <- make.unique(replace(coded$labels, is.na(coded$labels), "NA"))
  coded
}

is_small_integers <- function(x) {
  is.integer(x) && !is.object(x) && isTRUE(min(x) > 0 && max(x) <= length(x))
}

# Counting is several times faster than hashing.
code_small_integers <- function(x) {
  seen <- tabulate(x) > 0
  list(codes = cumsum(seen)[x], labels = as.character(which(seen)))
}

# as.character() writes 100000 as 1e+05, and gives two long IDs the same label.
value_labels <- function(values) {
  if (!is.double(values) || is.object(values)) {
    return(as.character(values))
  }
  whole <- values == round(values) & abs(values) < 1e20
  ifelse(whole, sprintf("%.0f", values), as.character(values))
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
