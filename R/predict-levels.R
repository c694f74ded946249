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
  found <- match(labels, replace(group$labels, group$codes[fitted], NA))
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
    c(old, new)
  } else {
    c(labels_like(old, if (is_text(new)) new), labels_like(new, old))
  }
  values <- joined[!duplicated(joined)]
  list(
    codes = match(unclass(joined), unclass(values)),
    labels = value_labels(values)
  )
}

check_new_levels <- function(labels, model, f, allow_new) {
  name <- names(model$groups)[f]
  unseen <- paste0(
    "`",
    name,
    "` has levels in `newdata` that were not fitted: ",
    enumerate(labels, "\""),
    ". "
  )
  if (is_related(model)[f]) {
    refuse(
      unseen,
      "Its levels are related, so add these to `cov`, and fit again."
    )
  }
  if (!allow_new) {
    refuse(
      unseen,
      "Use `allow.new.levels = TRUE` to draw their effects, or ",
      "`re.form` to leave the term out."
    )
  }
  similar <- tidy_labels(labels) %in% tidy_labels(model$groups[[f]]$labels)
  if (any(similar)) {
    warn(
      "`",
      name,
      "` has labels in `newdata` that differ from fitted ones only ",
      "in case or spaces, such as ",
      enumerate(labels[similar], "\""),
      ". They are taken as new levels."
    )
  }
}
