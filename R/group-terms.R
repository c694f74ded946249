# Group terms: the columns that vary over each grouping factor.

#' The covariance terms of some bars, in the order of their grouping factors
#' @param groups A list of those factors.
#' @param shares The rows' weights, from the family's `scales()`.
#' @return A list of terms. Each has its `group`'s name and number (`factor`),
#'   its columns' `recipe`, `labels`, `column_rms`, and `whitening` and
#'   `centring` bases, whether it is its group's only term (`alone`), and its
#'   `level_spread`.
#' @noRd
group_terms <- function(bars, frame, groups, shares) {
  terms <- flatten(lapply(bars, bar_terms, frame, shares))
  factors <- match(vapply(terms, `[[`, "", "group"), names(groups))
  for (f in unique(factors)) {
    check_group_columns(terms[factors == f], names(groups)[f], frame)
  }
  alone <- tabulate(factors)[factors] == 1
  spreads <- vapply(groups[factors], function(x) x$related$spread %||% 1, 1)
  terms <- Map(
    c,
    terms,
    factor = factors,
    alone = alone,
    level_spread = spreads
  )
  terms[order(factors)]
}

bar_terms <- function(bar, frame, shares) {
  if (is_constant(bar$terms)) {
    frame <- list2DF(nrow = 1) # one row of an intercept tells all
    shares <- NULL
  }
  what <- paste0("the term for `", bar$group, "`")
  built <- build_matrix(
    bar$terms,
    frame,
    most_group_columns,
    what,
    bar$correlated
  )
  if (ncol(built$x) == 0) {
    refuse("No column is left in ", what, ".")
  }
  built <- count_rows(built, shares)
  sizes <- rms(built$x, shares)
  all <- seq_along(sizes)
  lapply(if (bar$correlated) list(all) else all, function(j) {
    recipe <- built$recipe
    recipe$kept <- recipe$kept[j]
    list(
      group = bar$group,
      recipe = recipe,
      labels = colnames(built$x)[j],
      column_rms = sizes[j],
      whitening = built$basis %||% matrix(1 / sizes[j]),
      centring = if (length(j) > 1) centring_basis(built, frame)
    )
  })
}

#' The labels of columns that an earlier term has, by name or, as `b:a` repeats
#' `a:b`, by value
#' @param terms A list of one grouping factor's terms.
#' @noRd
repeated_columns <- function(terms, frame) {
  part <- function(name) unlist(lapply(terms, `[[`, name))
  labels <- unlist(lapply(terms, function(x) unique(x$labels)))
  if (anyDuplicated(labels) || length(terms) == 1) {
    return(labels[duplicated(labels)])
  }
  if (anyDuplicated(part("column_rms"))) {
    columns <- lapply(terms, \(x) asplit(rebuild_matrix(x$recipe, frame), 2))
    part("labels")[duplicated(unname(flatten(columns)))]
  }
}

check_group_columns <- function(terms, group, frame) {
  labels <- unlist(lapply(terms, `[[`, "labels"))
  repeated <- repeated_columns(terms, frame)
  if (length(repeated) > 0) {
    refuse(
      enumerate(unique(repeated)),
      " varies over `",
      group,
      "` in more than one term, and those variances cannot be told apart. ",
      "Write (0 + x | g) to leave a term's intercept out."
    )
  }
  if (length(labels) > most_group_columns) {
    refuse(
      length(labels),
      " columns vary over `",
      group,
      "`, and the limit is ",
      most_group_columns,
      "."
    )
  }
}
