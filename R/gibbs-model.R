# The model of a gibbs() fit, a plain list of:
#   blocks     see R/gibbs-conditionals.R; each also has its `shape`, a value
#   data       the part of `data` that the formulas reach
#   log_joint  a list of `code` and `env`; `code` may be empty
#   scan, keep as the user gave them
#   checked    see check_conditionals(); NULL if the check was not run
# and of what R/chains.R asks of any model.

blocks_model <- function(blocks, values, data, log_joint, scan, keep) {
  check_named_list(data, "data")
  blocks <- Map(function(b, x) c(b, list(shape = x)), blocks, values)
  parts <- c(blocks, list(parse_log_joint(log_joint)))
  code <- lapply(parts, function(x) c(x$arguments, x$density, x$code))
  reached <- unlist(names_reached(do.call(c, unname(code))))
  data <- as.list(data)[intersect(names(data), reached)]
  parts <- capture_parts(parts, code, c(names(blocks), names(data)))
  model <- list(
    blocks = parts[seq_along(blocks)],
    log_joint = parts[[length(parts)]],
    data = without_frames(data),
    scan = scan,
    keep = check_keep(keep, blocks)
  )
  structure(c(model, block_columns(model)), class = "hgibbs_blocks")
}

parse_log_joint <- function(log_joint) {
  if (is.null(log_joint)) {
    return(list(code = list(), env = emptyenv()))
  }
  if (!inherits(log_joint, "formula") || length(log_joint) != 2) {
    refuse("`log_joint` must be a one-sided formula, such as `~ -x^2 / 2`.")
  }
  list(
    code = list(log_joint = log_joint[[2]]),
    env = environment(log_joint) %||% globalenv()
  )
}

#' Replace each part's `env` by a copy of what its code reaches there
#' @param parts A list of lists, each with an `env`.
#' @param code For each part, a list of expressions.
#' @param masked A character vector: the names of the blocks and the data.
#' @noRd
capture_parts <- function(parts, code, masked) {
  sources <- lapply(parts, `[[`, "env")
  for (source in unique(sources)) {
    here <- vapply(sources, identical, NA, source)
    captured <- capture_objects(do.call(c, unname(code[here])), source, masked)
    parts[here] <- lapply(parts[here], `[[<-`, "env", captured)
  }
  parts
}

check_keep <- function(keep, blocks) {
  keep <- keep %||% names(blocks)
  if (
    !is.character(keep) || length(keep) == 0 || !all(keep %in% names(blocks))
  ) {
    refuse(
      "`keep` must name some of the blocks ",
      enumerate(names(blocks)),
      "."
    )
  }
  intersect(names(blocks), keep)
}

#' @rawNamespace S3method(describe_model, hgibbs_blocks, describe_blocks_model)
describe_blocks_model <- function(model) {
  blocks <- vapply(
    model$blocks,
    function(block) {
      size <- paste(extent(block$shape), collapse = " x ")
      paste0(
        block$name,
        if (size != "1") paste0("[", size, "]"),
        " ~ ",
        block$label
      )
    },
    ""
  )
  slow <- names(which(calls_r(block_programs(model, densities = FALSE))))
  last <- names(model$blocks)[prediction_blocks(model)]
  c(
    paste0("Gibbs sampler, ", model$scan, " scan: ", enumerate(blocks, "", 10)),
    if (length(slow) > 0) paste0("Blocks that call R: ", enumerate(slow)),
    if (length(last) > 0) {
      paste0("Predictions, which no other block reads: ", enumerate(last))
    },
    describe_check(model)
  )
}
