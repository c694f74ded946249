# The densities of a gibbs() model, apart from its kernels. A state is a list
# with a value of each block, in the model's order.

#' The target of a model
#'
#' It holds a pointer, so it is rebuilt when needed and never stored in a fit:
#' `blocks_target(blocks_model_of(fit))`.
#' @return A list of:
#'   * `blocks`, a data frame of each block's `name`, `support`, `dim` (its free
#'     elements) and `density`: `"normalised"`, `"unnormalised"` or `"none"`.
#'   * `log_conditional(block, state, values)`, for a block's position. It gives
#'     a number for each of `values`, which holds whole values of the block one
#'     after another. Densities are over the free elements.
#'   * `log_joint(state)`, or `NULL` if the model has none.
#'   * `bound`, from `bind_model()`; C++ finds a `BlockTarget` through it.
#' @noRd
blocks_target <- function(model) {
  bound <- bind_model(model)
  list(
    blocks = describe_blocks(model$blocks),
    log_conditional = function(block, state, values = state[[block]]) {
      report_failures(
        bound,
        block_log_conditional(bound$handle, block, state, values)
      )
    },
    log_joint = if (length(model$log_joint$code) > 0) {
      function(state) {
        report_failures(bound, blocks_log_joint(bound$handle, state))
      }
    },
    bound = bound
  )
}

describe_blocks <- function(blocks) {
  each <- function(f, type) vapply(blocks, f, type, USE.NAMES = FALSE)
  list2DF(list(
    name = names(blocks),
    support = each(function(block) block$support, ""),
    dim = each(function(block) length(free_elements(block)), 1L),
    density = each(density_kind, "")
  ))
}

density_kind <- function(block) {
  if (block$kind == "slice") {
    "unnormalised"
  } else if (has_density(block)) {
    "normalised"
  } else {
    "none"
  }
}
