# The bounds on one block's information and on its four entropies.

#' What can be estimated of one block by itself
#' @param columns An integer vector.
#' @return A list of `method`, `dim`, and bounds by batch: `mi`, and perhaps `h`
#'   and `h_given_rest`.
#' @noRd
block_bounds <- function(columns, target) {
  own <- intersect(columns, target$modelled)
  found <- if (length(own) == 0) {
    derived_bounds(target, columns)
  } else {
    modelled_bounds(target, own)
  }
  found$dim <- found$dim %||% length(own)
  tie <- if (length(own) > 0) derived_tie(target, columns)
  if (identical(tie, "infinite")) {
    found$method <- "determined"
  } else if (identical(tie, "finite")) {
    found$mi$high[] <- Inf
    found$h_given_rest <- found$h_rest <- unknown_bounds()
  }
  found
}

modelled_bounds <- function(target, columns) {
  given <- conditional_method(target, columns)
  entropies <- if (!is.null(given)) entropy_methods(target, columns)
  alone <- length(columns) == length(target$modelled)
  if (length(entropies) == 0) {
    return(draws_bounds(target, columns, alone))
  }
  found <- estimate_entropies(target, entropies, given)
  mi <- by_batch(minus(found$entropy, found$given), target$cuts)
  if (mean(mi$low) == -Inf && !alone) {
    found <- utils::modifyList(found, draws_information(target, columns))
    mi <- found$mi
  }
  list(
    mi = if (alone) batch_bounds(0) else mi,
    h = by_batch(found$entropy, target$cuts),
    h_given_rest = by_batch(found$given, target$cuts),
    method = found$method
  )
}

draws_bounds <- function(target, columns, alone) {
  found <- if (alone) {
    list(mi = batch_bounds(0), method = "draws only")
  } else {
    draws_information(target, columns)
  }
  free <- free_columns(target, columns)
  c(found, list(h = draws_entropy(target, free), dim = length(free)))
}

derived_bounds <- function(target, columns) {
  found <- draws_bounds(target, columns, alone = TRUE)
  if (!all(target$kinds[columns] %in% c("discrete", "constant"))) {
    return(replace(found, "method", "determined"))
  }
  found[c("mi", "h_given_rest")] <- list(found$h, batch_bounds(0))
  replace(found, "method", "function of the rest")
}

#' Does a block that is a function of others tie these columns to the rest?
#' @return `"infinite"`, `"finite"` or `NULL`: the information that it adds.
#' @noRd
derived_tie <- function(target, columns) {
  ties <- lapply(names(target$parents), function(name) {
    own <- target$blocks[[name]]
    side <- own[1] %in% columns
    across <- function(j) (j %in% columns) != side
    smooth <- function(j) any(target$kinds[j] %in% c("continuous", "mixed"))
    parents <- target$blocks[target$parents[[name]]]
    whole <- vapply(parents, function(j) all(across(j)) && smooth(j), NA)
    if (smooth(own) && any(whole)) {
      "infinite"
    } else if (any(across(c(own, unlist(parents))))) {
      "finite"
    }
  })
  Find(function(tie) tie %in% ties, c("infinite", "finite"))
}

# Each of two blocks is the other's rest, so the better estimate serves both.
as_complements <- function(rows) {
  if (any(vapply(rows, function(row) row$method == "determined", NA))) {
    return(rows)
  }
  widths <- vapply(rows, function(row) diff(interval_of(row$mi)), 1)
  best <- c(which.min(widths), 1)[1]
  shared <- rows[[best]][c("mi", "method")]
  rows <- lapply(rows, function(row) {
    balance(replace(row, names(shared), shared))
  })
  for (k in 1:2) {
    rest <- c("h_rest", "h_rest_given")
    rows[[k]][rest] <- rows[[3 - k]][c("h", "h_given_rest")]
    if (k != best && identical(rows[[k]]$implied, "mi")) {
      rows[[k]]$implied <- "h"
    }
    rows[[k]]$implied <- c(rows[[k]]$implied, rest)
  }
  rows
}

#' Make the entropies of a block differ by its information
#' @noRd
balance <- function(row) {
  if (!is.null(row$implied)) {
    return(row)
  }
  if (is.null(row$h_given_rest)) {
    return(c(
      row,
      list(h_given_rest = minus(row$h, row$mi), implied = "h_given_rest")
    ))
  }
  if (is_bounded(row$mi) && is_bounded(row$h_given_rest)) {
    summed <- plus(row$h_given_rest, row$mi)
    half <- min(gap_of(summed), gap_of(row$h)) / 2
    row$h <- bounds(middle(summed) - half, middle(summed) + half)
  }
  c(row, implied = "mi")
}

#' Add the entropies of the rest, and drop those that do not exist
#' @noRd
complete_bounds <- function(row, columns, target) {
  if (row$method == "determined") {
    row$h_rest <- row$h_rest_given <- unknown_bounds()
  } else {
    row <- balance(row)
  }
  if (is.null(row$h_rest_given)) {
    joint <- target$joint_entropy %||%
      remembered(target, "joint entropy", {
        draws_entropy(target, free_columns(target, target$modelled))
      })
    if (setequal(columns, target$modelled)) {
      row$h_rest <- row$h_rest_given <- batch_bounds(0)
    }
    row$h_rest <- row$h_rest %||% minus(joint, row$h_given_rest)
    row$h_rest_given <- row$h_rest_given %||% minus(joint, row$h)
    row$implied <- c(row$implied, "h_rest", "h_rest_given")
  }
  mixed <- which(target$kinds == "mixed")
  lacking <- c(
    if (any(mixed %in% columns)) c("h", "h_given_rest"),
    if (any(!mixed %in% columns)) c("h_rest", "h_rest_given")
  )
  replace(row, lacking, list(unknown_bounds()))
}
