# The precision of a pedigree's additive effects (Henderson, 1976).

#' @rdname known_precision
#' @export
pedigree_precision <- function(id, dam, sire) {
  given <- list(
    id = pedigree_labels(refuse_on_error(id), "id"),
    dam = pedigree_labels(refuse_on_error(dam), "dam"),
    sire = pedigree_labels(refuse_on_error(sire), "sire")
  )
  given <- distinct_individuals(without_placeholders(given))
  founders <- setdiff(c(given$dam, given$sire), c(given$id, NA))
  refuse_doubtful_parents(given, founders)
  refuse_misspelt_parents(given$id, founders)
  labels <- c(given$id, founders)
  check_similar_labels(labels, "id")
  if (length(founders) > 0) {
    inform(
      "Added ",
      count_of(length(founders), "parent"),
      " that `id` lacks, as ",
      "unrelated founders: ",
      enumerate(founders, "\""),
      "."
    )
  }
  parent <- function(x) c(match(x, labels, 0L), integer(length(founders)))
  parents <- cbind(parent(given$dam), parent(given$sire))
  found <- pedigree_variances(parents[, 1], parents[, 2])
  if (!is.null(found$loop)) {
    refuse(
      "The pedigree has a loop: \"",
      labels[found$loop[1]],
      "\" is its own ",
      "ancestor. From child to parent, it runs ",
      enumerate(labels[c(found$loop, found$loop[1])], "\"", 10),
      "."
    )
  }
  inherited_precision(labels, parents, 1 / 2, found$variances)
}

#' One of a pedigree's columns as text, with `NA` for unknown
#' @noRd
pedigree_labels <- function(x, name) {
  if (inherits(x, c("haven_labelled", "integer64"))) {
    x <- plain_column(x)
  }
  if (!is.atomic(x) || length(x) == 0 || NCOL(x) > 1) {
    refuse("`", name, "` must be a vector of labels, one for each individual.")
  }
  labels <- plain_numbers(value_labels(x))
  replace(labels, is.na(x) | trimws(labels) %in% c("", "0"), NA)
}

#' A list of `id`, `dam` and `sire`, with `NA` for each code for "unknown" that
#' is not an individual's `id`
#' @noRd
without_placeholders <- function(given) {
  unlisted <- setdiff(c(given$dam, given$sire), c(given$id, NA))
  codes <- unlisted[is_unknown_parent(unlisted)]
  # Among other negative numbers, -1 or -9 is one of a series.
  if (any(is_negative(c(setdiff(unlisted, codes), given$id)), na.rm = TRUE)) {
    codes <- codes[!is_negative(codes)]
  }
  if (length(codes) > 0) {
    inform("Took ", enumerate(codes, "\""), " as an unknown parent.")
    for (parent in c("dam", "sire")) {
      given[[parent]][given[[parent]] %in% codes] <- NA
    }
  }
  given
}

is_unknown_parent <- function(labels) {
  tidy <- tidy_labels(labels)
  is_placeholder(tidy) |
    grepl("^(0+(\\.0+)?|-1|-9+8?|none|unk|unknown)$", tidy)
}

is_negative <- function(labels) startsWith(labels, "-")

#' Refuse parents that may be codes for "unknown", which would make relatives of
#' all their offspring
#' @param founders A character vector: the parents that `id` lacks.
#' @noRd
refuse_doubtful_parents <- function(given, founders) {
  selfed <- unique(given$dam[which(given$dam == given$sire)])
  listed_codes <- selfed[is_placeholder(tidy_labels(selfed))]
  if (length(listed_codes) > 0) {
    refuse(
      enumerate(listed_codes, "\""),
      " looks like a code for an unknown parent, but it is in `id`. Remove ",
      "its row, or rename it if it is an individual."
    )
  }
  doubtful <- founders[founders %in% selfed | is_negative(founders)]
  if (length(doubtful) > 0) {
    refuse(
      "`id` lacks ",
      enumerate(doubtful, "\""),
      ", and a parent that is a negative number, or both dam and sire, ",
      "may be a code for unknown. If so, make it NA. If it is one individual, ",
      "give it a row of its own."
    )
  }
}

# Such a parent would be added as a founder, and cut off from its relatives.
refuse_misspelt_parents <- function(id, founders) {
  if (length(founders) == 0) {
    return()
  }
  misspelt <- founders[tidy_labels(founders) %in% tidy_labels(id)]
  if (length(misspelt) > 0) {
    refuse(
      "Some parents differ from an `id` only in ",
      slight_differences,
      ": ",
      enumerate(misspelt, "\""),
      ". Spell each as in `id`, or give it a row of its own."
    )
  }
}

#' A list of `id`, `dam` and `sire`, without rows that repeat
#' @noRd
distinct_individuals <- function(given) {
  if (any(lengths(given) != length(given$id))) {
    refuse(
      "`id`, `dam` and `sire` must have one length, not ",
      enumerate(lengths(given), ""),
      "."
    )
  }
  # A spreadsheet's empty rows say nothing.
  empty <- is.na(given$id) & is.na(given$dam) & is.na(given$sire)
  nameless <- is.na(given$id) & (!empty | all(empty))
  if (any(nameless)) {
    refuse(
      "`id` is missing, empty or 0 in rows ",
      enumerate(which(nameless), ""),
      "."
    )
  }
  first <- match(given$id, given$id)
  differs <- function(x) match(x, x) != match(x, x)[first]
  conflicts <- unique(given$id[differs(given$dam) | differs(given$sire)])
  if (length(conflicts) > 0) {
    refuse(
      "`id` has ",
      enumerate(conflicts, "\""),
      " more than once, with ",
      "different parents."
    )
  }
  lapply(given, `[`, first == seq_along(first) & !empty)
}
