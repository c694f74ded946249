# Models whose parameters the data cannot tell apart.

#' Refuse or flag variances that the data cannot separate
#' @param terms A list of terms from `group_terms()`.
#' @param groups A list from `grouping_factors()`.
#' @param has_residual `TRUE` if each row has a normal or t error of its own.
#' @noRd
check_separable <- function(terms, groups, has_residual) {
  with_intercept <- Filter(function(x) "(Intercept)" %in% x$labels, terms)
  groups <- groups[unique(vapply(with_intercept, `[[`, 1, "factor"))]
  levels <- vapply(groups, function(group) max(group$codes), 1)
  for (i in seq_along(groups)) {
    if (has_residual && levels[i] == length(groups[[i]]$codes)) {
      refuse(
        "`",
        names(groups)[i],
        "` has one row per group, so its sd cannot be ",
        "told apart from the residual sd, `sigma`. Drop the term, or give ",
        "known standard errors in `se`."
      )
    }
    for (j in which(levels[seq_len(i - 1)] == levels[i])) {
      if (length(combine_codes(groups[[i]], groups[[j]])$labels) == levels[i]) {
        warn(
          enumerate(names(groups)[c(j, i)]),
          " divide the rows into the same ",
          "groups, so the data cannot tell their sds apart."
        )
      }
    }
  }
}
