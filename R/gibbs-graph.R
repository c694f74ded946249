# Which blocks of a gibbs() model read which others, and what follows from that.

variables_read <- function(block) {
  names_reached(c(block$arguments, block$density))$variables
}

#' A logical matrix: does the block of each row read the block of each column?
#' @noRd
read_matrix <- function(model) {
  labels <- names(model$blocks)
  reads <- lapply(model$blocks, function(x) labels %in% variables_read(x))
  matrix(unlist(reads), length(labels), byrow = TRUE)
}

read_by_joint <- function(model) {
  names(model$blocks) %in% names_reached(model$log_joint$code)$variables
}

#' The positions of the blocks that might be mere functions of the others
#' @noRd
derivable_blocks <- function(model) {
  which(vapply(
    model$blocks,
    function(block) {
      block$kind == "custom" &&
        !has_density(block) &&
        !block$name %in% variables_read(block)
    },
    NA
  ))
}

#' Pairs of blocks, by position, of which one may depend on the other
#' @param known An integer vector: the blocks that have a density.
#' @noRd
linked_pairs <- function(model, known) {
  reads <- read_matrix(model)
  for (b in derivable_blocks(model)) {
    reads <- reads | outer(reads[, b], reads[b, ], "&")
  }
  linked <- (reads | t(reads))[known, known, drop = FALSE]
  places <- which(linked & upper.tri(linked), arr.ind = TRUE)
  Map(c, known[places[, 1]], known[places[, 2]])
}

#' The positions of the predictions, each after those that it reads
#'
#' A prediction reads other blocks, and only predictions read it. A step that
#' starts from the block's own value is no draw from its density, so a slice is
#' never one.
#' @noRd
prediction_blocks <- function(model) {
  reads <- read_matrix(model)
  steps <- diag(reads) & vapply(model$blocks, steps_from_itself, NA)
  diag(reads) <- FALSE
  able <- rowSums(reads) > 0 & !steps & !read_by_joint(model)
  found <- integer()
  while (any(last <- able & colSums(reads) == 0)) {
    found <- c(which(last), found)
    able[last] <- FALSE
    reads[last, ] <- FALSE
  }
  unname(found)
}

steps_from_itself <- function(block) {
  block$kind == "slice" ||
    (block$kind == "custom" &&
      has_density(block) &&
      block$name %in% names_reached(block$arguments)$variables)
}

#' The names of the blocks that `log_joint` involves neither directly, nor
#' through a function of them
#' @param derived An integer vector: the blocks that are such functions.
#' @noRd
unmentioned_blocks <- function(model, derived) {
  if (length(model$log_joint$code) == 0) {
    return(character())
  }
  reads <- read_matrix(model)[derived, , drop = FALSE]
  mentioned <- read_by_joint(model)
  for (turn in seq_along(derived)) {
    mentioned <- mentioned | colSums(reads & mentioned[derived]) > 0
  }
  names(model$blocks)[!replace(mentioned, derived, TRUE)]
}

#' A model without some blocks, which none of the others may read
#' @param positions An integer vector.
#' @noRd
without_blocks <- function(model, positions) {
  if (length(positions) == 0) {
    return(model)
  }
  model$blocks <- model$blocks[-positions]
  model$keep <- intersect(model$keep, names(model$blocks))
  model[c("columns", "effect_count")] <- block_columns(model)
  model
}
