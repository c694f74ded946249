# The starting values of gibbs(), which also give the blocks their shapes.

#' As `start_chains()`, for a list of blocks
#' @noRd
start_blocks <- function(blocks, init, seed, chains) {
  start <- function(given) {
    values <- starting_values(given, blocks)
    list(values = values, state = unname(lapply(values, as.vector)))
  }
  starts <- start_chains(start, init, seed, chains)
  shapes <- lapply(starts, function(x) lapply(x$values, extent))
  for (chain in seq_along(shapes)[-1]) {
    same <- mapply(identical, shapes[[chain]], shapes[[1]])
    if (!all(same)) {
      refuse(
        "`init` gives ",
        enumerate(names(blocks)[!same]),
        " another shape in ",
        "chain ",
        chain,
        " than in chain 1."
      )
    }
  }
  starts
}

extent <- function(x) dim(x) %||% length(x)

starting_values <- function(given, blocks) {
  absent <- setdiff(names(blocks), names(given))
  if (length(absent) > 0) {
    refuse("`init` has no value for ", enumerate(absent), ".")
  }
  strays <- setdiff(names(given), names(blocks))
  if (length(strays) > 0) {
    refuse("`init` names ", enumerate(strays), ", which no formula draws.")
  }
  lapply(blocks, function(block) starting_value(given[[block$name]], block))
}

starting_value <- function(x, block) {
  wanted <- function(...) {
    refuse("`init` for `", block$name, "` must be ", ..., ".")
  }
  if (!is_plain_numbers(unclass(x)) || is.factor(x) || length(x) == 0) {
    wanted("a number, a numeric vector or a numeric matrix")
  }
  if (!all(is.finite(x))) {
    wanted("finite")
  }
  check_start_shape(x, block$support, wanted)
  if (is.matrix(x)) {
    matrix(as.double(x), nrow(x), dimnames = dimnames(x))
  } else {
    stats::setNames(as.double(x), names(x))
  }
}

check_start_shape <- function(x, support, wanted) {
  if (support == "symmetric" && NROW(x) != NCOL(x)) {
    wanted("a square matrix")
  }
  if (support == "simplex" && (is.matrix(x) || length(x) < 2)) {
    wanted("a vector of two or more elements")
  }
}

is_plain_numbers <- function(x) {
  (is.numeric(x) || is.logical(x)) && !is.object(x) && length(dim(x)) <= 2
}
