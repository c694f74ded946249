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
  if (has_known_covariance(model, f)) {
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

has_known_covariance <- function(model, f) {
  names(model$groups)[f] %in% names(model$arguments$cov)
}

#' Lower Cholesky factors of a term's covariance: width x width x draws
#'
#' A correlation can round to one, so a pivot of zero is allowed.
#' @param i A whole number: the term's position in the model.
#' @param draws A draws x columns matrix.
#' @noRd
covariance_roots <- function(i, model, draws) {
  left <- term_covariance(i, model, draws, identity)
  width <- dim(left)[2]
  roots <- array(0, dim(left))
  for (k in seq_len(width)) {
    pivot <- left[, k, k]
    scale <- ifelse(pivot > 0, 1 / sqrt(abs(pivot)), 0)
    roots[, k:width, k] <- left[, k:width, k] * scale
    for (j in seq_len(width - k) + k) {
      left[, , j] <- left[, , j] - roots[, , k] * roots[, j, k]
    }
  }
  aperm(roots, c(2, 3, 1))
}
