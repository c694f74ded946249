# A program is a list of instructions for src/expression/, each of which may use
# those before it. While it is being written it is a tape, and a node stands for
# the value of one instruction.

#' Turn the arguments of one block into a program
#' @param code A named list of expressions.
#' @param shapes A named list with a value of each block.
#' @param env Where the expressions find what is not a block.
#' @return A list of `instructions`, the positions among them of the `results`,
#'   and `calls_r`, a flag.
#' @noRd
translate_program <- function(code, shapes, env) {
  if (length(code) == 0) {
    return(list(instructions = list(), results = integer(), calls_r = FALSE))
  }
  tape <- list2env(list(instructions = list(), keys = NULL, constants = list()))
  results <- vapply(
    seq_along(code),
    function(k) {
      tape$argument <- names(code)[k]
      tape$budget <- 5000
      reads <- intersect(names(shapes), names_reached(code[k])$variables)
      blocks <- lapply(stats::setNames(nm = reads), block_node, shapes, tape)
      in_r <- function(condition) r_node(code[[k]], blocks, env, tape)
      tryCatch(
        as_node(
          translate(code[[k]], list2env(blocks, parent = env), tape),
          tape
        ),
        error = in_r,
        warning = in_r
      )$slot
    },
    1L
  )
  finish_program(tape$instructions, results)
}

is_node <- function(x) inherits(x, "hgibbs_node")

#' Add an instruction to a tape, unless the same one is there
#' @param key A string that is the same for instructions that are.
#' @param operands A list of nodes.
#' @param ... The instruction's other fields.
#' @param logical `TRUE` or `FALSE`: would R's value be logical?
#' @noRd
write_instruction <- function(
  tape,
  key,
  operation,
  operands = list(),
  ...,
  logical = FALSE
) {
  slots <- vapply(operands, `[[`, 1L, "slot", USE.NAMES = FALSE)
  key <- paste(c(key, slots), collapse = " ")
  slot <- match(key, tape$keys, nomatch = length(tape$keys) + 1L)
  if (slot > length(tape$keys)) {
    tape$keys[slot] <- key
    tape$instructions[[slot]] <- list(
      operation = operation,
      operands = slots,
      argument = tape$argument,
      ...
    )
  }
  `class<-`(list(tape = tape, slot = slot, logical = logical), "hgibbs_node")
}

block_node <- function(name, shapes, tape) {
  position <- match(name, names(shapes))
  node <- write_instruction(
    tape,
    c("block", position),
    "block",
    block = position,
    value = shapes[[position]]
  )
  node$shape <- shapes[[position]]
  node
}

#' A node for a node or a constant
#' @noRd
as_node <- function(x, tape) {
  if (is_node(x)) {
    return(x)
  }
  stopifnot(is_plain_numbers(x))
  logical <- is.logical(x)
  storage.mode(x) <- "double"
  same <- Position(function(known) identical(known, x), tape$constants)
  if (is.na(same)) {
    tape$constants[[same <- length(tape$constants) + 1]] <- x
  }
  write_instruction(
    tape,
    c("constant", same),
    "constant",
    value = x,
    logical = logical
  )
}

# As a function of the blocks, the expression gets a frame of its own for each
# evaluation, and R's byte compiler.
r_node <- function(code, blocks, env, tape) {
  arguments <- lapply(blocks, function(node) NULL)
  write_instruction(
    tape,
    c("r", length(tape$keys)),
    "r",
    blocks,
    f = as.function(c(arguments, list(code)), envir = env),
    shapes = lapply(blocks, `[[`, "shape")
  )
}

#' A node for one operation of src/expression/ on nodes and constants
#' @noRd
operate <- function(operation, ..., logical = FALSE) {
  operands <- list(...)
  tape <- Find(is_node, operands)$tape
  stopifnot(!is.null(tape))
  operands <- lapply(operands, as_node, tape)
  write_instruction(tape, operation, operation, operands, logical = logical)
}

# Drops what no result needs, such as the start of a translation that failed.
finish_program <- function(instructions, results) {
  needed <- seq_along(instructions) %in% results
  for (slot in rev(seq_along(instructions))) {
    if (needed[slot]) needed[instructions[[slot]]$operands] <- TRUE
  }
  place <- cumsum(needed)
  instructions <- lapply(instructions[needed], function(x) {
    x$operands <- place[x$operands]
    x
  })
  list(
    instructions = instructions,
    results = place[results],
    calls_r = "r" %in% vapply(instructions, `[[`, "", "operation")
  )
}
