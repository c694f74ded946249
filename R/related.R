# Gives grouping factors the known covariances in `cov`.

#' The user's `cov`, as a named list of precisions, or `NULL`
#' @noRd
check_cov <- function(cov) {
  if (length(cov) == 0) {
    return(NULL)
  }
  if (!is.list(cov) || is.object(cov)) {
    refuse(
      "`cov` must be a list that is named by grouping factor, such as ",
      "list(species = tree)."
    )
  }
  check_named_list(cov, "cov")
  Map(as_precision, cov, paste0("`cov` for `", names(cov), "`"))
}

as_precision <- function(x, what) {
  if (inherits(x, "hgibbs_precision")) {
    return(x)
  }
  if (inherits(x, "phylo")) {
    return(refuse_on_error(tree_precision(x, what), paste0(what, ": ")))
  }
  if (is.data.frame(x) && nrow(x) == ncol(x)) {
    x <- as.matrix(x)
  }
  if (!is.matrix(x) && !inherits(x, "Matrix")) {
    refuse(
      what,
      " must be a covariance matrix, one tree, or the value of ",
      "known_precision() or pedigree_precision(), not a ",
      class(x)[1],
      "."
    )
  }
  covariance_precision(x, what)
}

#' Relate the levels of the factors that `cov` names
#' @param groups A list from `grouping_factors()`.
#' @param cov A value of `check_cov()`.
#' @return `groups`. A related one gains labels for its levels without rows, and
#'   a list `related` of each of the precision's levels' `place`, its `log_det`,
#'   the `entries` in its factor, and the `spread` (an sd) that it gives the
#'   levels with rows.
#' @noRd
relate_groups <- function(groups, cov) {
  unused <- setdiff(names(cov), names(groups))
  if (length(unused) > 0) {
    refuse(
      "`cov` names ",
      enumerate(unused),
      ", and the formula has ",
      if (length(groups) == 0) {
        "no group term."
      } else {
        paste0("only the grouping factors ", enumerate(names(groups)), ".")
      }
    )
  }
  groups[names(cov)] <- Map(relate_group, groups[names(cov)], cov, names(cov))
  groups
}

relate_group <- function(group, known, name) {
  seen <- match_known_levels(group$labels, known$labels, name)
  unseen <- setdiff(order(known$labels, method = "radix"), seen)
  place <- seq_len(known$size)
  place[c(seen, unseen)] <- seq_along(known$labels)
  measured <- refuse_on_error(
    measure_known(
      known_entries(known, place),
      known$size,
      length(seen),
      most_lanes()
    )
  )
  if (!all(is.finite(measured))) {
    refuse(
      "The precision in `cov` for `",
      name,
      "` is not positive definite. ",
      "If it is an intrinsic one, add a little to its diagonal."
    )
  }
  group$labels <- c(group$labels, known$labels[unseen])
  group$related <- list(
    place = place,
    log_det = measured[1],
    spread = sqrt(measured[2]),
    entries = measured[3],
    is_uniform = all(known$i == known$j) && all(known$x == known$x[1])
  )
  group
}

match_known_levels <- function(labels, known, name) {
  found <- match(labels, known)
  missed <- is.na(found)
  free <- plain_numbers(replace(known, found[!missed], NA))
  found[missed] <- match(plain_numbers(labels[missed]), free)
  absent <- labels[is.na(found) | duplicated(found)]
  if (length(absent) == 0) {
    return(found)
  }
  loosely <- function(x) chartr(" ", "_", tidy_labels(x))
  similar <- known[loosely(known) %in% loosely(absent)]
  refuse(
    "`cov` lacks ",
    count_of(length(absent), "level"),
    " of `",
    name,
    "`: ",
    enumerate(absent, "\""),
    ". ",
    if (length(similar) > 0) {
      paste0("It has ", enumerate(similar, "\""), ", spelled differently.")
    } else {
      paste0("Its levels are ", enumerate(known, "\""), ".")
    }
  )
}

#' A precision's entries, as src/bind_model.cpp reads them
#' @param place An integer vector: where each of its levels goes.
#' @param log_det A number.
#' @noRd
known_entries <- function(known, place, log_det = 0) {
  list(
    rows = place[known$i] - 1L,
    columns = place[known$j] - 1L,
    values = known$x,
    log_det = log_det,
    unreported = known$size - length(known$labels)
  )
}

#' The same for a model's factor `f`; `NULL` if its levels are not related
#' @noRd
factor_entries <- function(model, f) {
  related <- model$groups[[f]]$related
  if (!is.null(related)) {
    known <- model$arguments$cov[[names(model$groups)[f]]]
    known_entries(known, related$place, related$log_det)
  }
}

#' The levels that the sampler holds, those that are not reported included
#' @noRd
sampled_levels <- function(group) {
  max(length(group$labels), length(group$related$place))
}

#' The effects that the sampler holds for each grouping factor
#' @noRd
sampled_effects <- function(model) {
  share <- function(group) length(group$labels) / sampled_levels(group)
  round(effect_counts(model) / vapply(unname(model$groups), share, 1))
}

#' The bytes in related factors' Cholesky factors and their patterns
#' @param widths A numeric vector: each grouping factor's columns.
#' @noRd
related_bytes <- function(groups, widths, chains) {
  entries <- vapply(groups, function(x) x$related$entries %||% 0, 1)
  8 * sum(entries * widths^2) * (2 + chains)
}

#' The scales for a term whose factor's covariance has units of its own
#' @param scales A list from the family's `scales()`.
#' @param spread A number: see `relate_groups()`.
#' @noRd
related_scales <- function(scales, spread) {
  scales$unit <- scales$unit / spread
  scales$group_spread <- scales$group_spread / spread
  scales
}

#' The terms whose levels are interchangeable, and so may be confounded
#' @noRd
unrelated_terms <- function(terms, groups) {
  Filter(function(x) groups[[x$factor]]$related$is_uniform %||% TRUE, terms)
}
