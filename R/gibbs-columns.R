# Which elements of the blocks are stored, and how the whole is put together
# again. No column is fixed by the others. The last entry of a simplex is stored
# as an effect, since one minus the rest would lose a small one to rounding.

#' The positions in a block of its columns
#' @noRd
free_elements <- function(block) {
  shape <- block$shape
  switch(
    block$support,
    symmetric = which(upper.tri(as.matrix(shape), diag = TRUE)),
    simplex = seq_len(length(shape) - 1),
    seq_along(shape)
  )
}

implied_elements <- function(block) {
  if (block$support == "simplex") length(block$shape) else integer()
}

#' For each block of a model, the positions of its `columns` and its `effects`
#' @noRd
stored_elements <- function(model) {
  stored <- function(elements) {
    lapply(model$blocks, function(block) {
      if (block$name %in% model$keep) elements(block) else integer()
    })
  }
  list(columns = stored(free_elements), effects = stored(implied_elements))
}

element_names <- function(block, positions = seq_along(block$shape)) {
  shape <- block$shape
  if (is.matrix(shape)) {
    place <- arrayInd(positions, dim(shape))
    paste0(block$name, "[", place[, 1], ",", place[, 2], "]", recycle0 = TRUE)
  } else if (length(shape) > 1) {
    paste0(block$name, "[", positions, "]", recycle0 = TRUE)
  } else {
    block$name[positions]
  }
}

stored_names <- function(model, positions) {
  unlist(Map(element_names, model$blocks, positions), use.names = FALSE)
}

block_columns <- function(model) {
  stored <- stored_elements(model)
  columns <- stored_names(model, stored$columns)
  twice <- anyDuplicated(columns)
  if (twice > 0) {
    refuse("Two blocks would both give the column `", columns[twice], "`.")
  }
  list(columns = columns, effect_count = sum(lengths(stored$effects)))
}

#' @rawNamespace S3method(effect_names, hgibbs_blocks, simplex_ends)
simplex_ends <- function(model) {
  stored_names(model, stored_elements(model)$effects)
}

#' The draws of a whole block
#'
#' The columns of a [gibbs()] fit leave out what the others imply: the lower
#' triangle of a symmetric matrix, and the last entry of a simplex. This gives
#' every element, in the block's own shape.
#'
#' @param fit A fit from [gibbs()].
#' @param block A string: the name of a block that the fit stored.
#' @return An array whose first dimension runs over the draws, one chain after
#'   another: draws x elements, or draws x rows x columns for a matrix. It has
#'   the names of the block's starting value.
#' @examples
#' y <- scale(as.matrix(trees), scale = FALSE)
#' fit <- gibbs(
#'   S ~ inv_wishart(df = 4 + nrow(y), scale = diag(3) + crossprod(y)),
#'   init = list(S = cov(y)), seed = 1
#' )
#' colMeans(block_draws(fit, "S"))
#' @export
block_draws <- function(fit, block) {
  model <- blocks_model_of(fit)
  block <- check_choice(block, "block", names(model$blocks))
  if (!block %in% model$keep) {
    refuse("The fit did not store `", block, "`; add it to `keep`.")
  }
  shape <- model$blocks[[block]]$shape
  draws <- do.call(rbind, whole_blocks(fit, block))
  labels <- if (is.matrix(shape)) dimnames(shape) else list(names(shape))
  array(
    draws,
    c(nrow(draws), extent(shape)),
    if (!is.null(unlist(labels))) c(list(NULL), labels)
  )
}

blocks_model_of <- function(fit) {
  model <- fit_record(fit)$model
  if (!inherits(model, "hgibbs_blocks")) {
    refuse("This needs a fit from `gibbs()`.")
  }
  model
}

#' For each chain, a matrix with a named column for every element of some blocks
#' @param fit A fit from `gibbs()`.
#' @param names A character vector of blocks that it stored.
#' @noRd
whole_blocks <- function(fit, names) {
  blocks <- blocks_model_of(fit)$blocks[names]
  sources <- unlist(lapply(blocks, source_names), use.names = FALSE)
  labels <- unlist(lapply(blocks, element_names), use.names = FALSE)
  effects <- !all(sources %in% coda::varnames(fit))
  lapply(as.mcmc.list(fit, effects = effects), function(chain) {
    `colnames<-`(unclass(chain)[, sources, drop = FALSE], labels)
  })
}

#' For each element of a block, the name under which its value is stored
#' @noRd
source_names <- function(block) {
  if (block$support != "symmetric") {
    return(element_names(block))
  }
  positions <- matrix(seq_along(block$shape), NROW(block$shape))
  element_names(block, c(pmax(positions, t(positions))))
}
