# Matches the groups of new rows to the fitted levels, by label.

#' Each new row's level of a grouping factor
#' @param f A whole number: the factor's position in the model.
#' @param model A model.
#' @param values A list with the new values of each of the factor's variables,
#'   none of them missing.
#' @param allow_new `TRUE` or `FALSE`.
#' @return An integer vector. Codes past the fitted levels are new levels.
#' @noRd
match_levels <- function(f, model, values, allow_new) {
  group <- model$groups[[f]]
  fitted <- which(!duplicated(group$codes))
  old <- .subset(model$frame, frame_positions(model$frame, group$by))
  parts <- Map(code_together, lapply(old, rows_of, fitted), values)
  joint <- Reduce(combine_codes, parts)
  new <- joint$codes[-seq_along(fitted)]
  codes <- group$codes[fitted][match(new, joint$codes[seq_along(fitted)])]

  unmatched <- which(is.na(codes))
  distinct <- unique(new[unmatched])
  labels <- joint$labels[distinct]
  # Only a known covariance gives a factor levels without rows.
  rowless <- replace(group$labels, group$codes[fitted], NA)
  found <- match(labels_like(labels, rowless), rowless)
  unseen <- is.na(found)
  if (any(unseen)) {
    check_new_levels(labels[unseen], model, f, allow_new)
  }
  found[unseen] <- length(group$labels) + seq_len(sum(unseen))
  replace(codes, unmatched, found[match(new[unmatched], distinct)])
}

#' Codes and labels for the old values of a variable, followed by the new
#' @noRd
code_together <- function(old, new) {
  # Numbers and times match by value, since their labels may be rounded.
  joined <- if (
    !is_text(old) && !is_text(new) && identical(oldClass(old), oldClass(new))
  ) {
    c(old, as_fitted_values(new, old))
  } else {
    fitted <- value_labels(without_rounding_error(old))
    c(fitted, labels_like(new, fitted, is.numeric(old) || is.numeric(new)))
  }
  values <- joined[!duplicated(joined)]
  list(
    codes = match(unclass(joined), unclass(values)),
    labels = value_labels(values)
  )
}

#' New values as the `old` that they equal, apart from rounding error
#' @noRd
as_fitted_values <- function(new, old) {
  inexact <- which(!unclass(new) %in% unclass(old))
  found <- match(
    unclass(without_rounding_error(new[inexact])),
    unclass(without_rounding_error(old))
  )
  replace(new, inexact[!is.na(found)], old[found[!is.na(found)]])
}

check_new_levels <- function(labels, model, f, allow_new) {
  name <- names(model$groups)[f]
  near_misses <- name_near_misses(labels, model$groups[[f]]$labels)
  unseen <- paste0(
    "`",
    name,
    "` has levels in `newdata` that were not fitted: ",
    enumerate(labels, "\""),
    ".",
    near_misses
  )
  if (is_related(model)[f]) {
    refuse(
      unseen,
      " Its levels are related, so add these to `cov`, and fit again."
    )
  }
  if (!allow_new) {
    refuse(
      unseen,
      " Use `allow.new.levels = TRUE` to draw their effects, or ",
      "`re.form` to leave the term out."
    )
  }
  if (!is.null(near_misses)) {
    warn(unseen, " They are taken as new levels.")
  }
}
