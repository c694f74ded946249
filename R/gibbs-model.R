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

#' Some of a model's expressions as a program
#' @param code A named list of expressions, or `NULL`.
#' @param env Their captured environment.
#' @noRd
model_program <- function(model, code, env) {
  translate_program(code, lapply(model$blocks, `[[`, "shape"), list2env(model$data, parent = env))
}

#' For each block, its two programs, `arguments` and `density`
#' @inheritParams bind_model
#' @noRd
block_programs <- function(model, densities) {
  lapply(model$blocks, function(block) {
    density <- if (densities || block$kind == "slice") block$density
    list(
      arguments = model_program(model, block$arguments, block$env),
      density = model_program(model, density, block$env)
    )
  })
}

calls_r <- function(programs) {
  vapply(programs, function(x) x$arguments$calls_r || x$density$calls_r, NA)
}

#' Hand a model to C++
#' @param densities `TRUE` or `FALSE`: is the target needed too?
#' @return A list of `handle`, a pointer that must not be stored in a fit;
#'   `failure`, for `report_failures()`; `calls_r`, a flag for each block; and
#'   the `description` that C++ read.
#' @noRd
bind_model <- function(model, densities = TRUE) {
  programs <- block_programs(model, densities)
  joint <- if (densities) model$log_joint$code
  failure <- list2env(list(message = NULL))
  description <- c(
    stored_elements(model),
    list(
      blocks = Map(bind_block, model$blocks, programs, seq_along(programs)),
      log_joint = model_program(model, joint, model$log_joint$env),
      scan = model$scan,
      failure = failure
    )
  )
  list(
    handle = refuse_on_error(new_bound_model(description)),
    failure = failure,
    calls_r = calls_r(programs),
    description = description
  )
}

bind_block <- function(block, programs, position) {
  c(
    block[c("name", "kind", "support", "shape")],
    programs,
    list(
      position = position,
      compiled = if (block$kind == "compiled") {
        within_block(block$name, load_compiled(block$origin))
      }
    )
  )
}

#' Evaluate a call into C++ that may evaluate the user's R code
#'
#' The message of an R error is left where C++ finds it as the error passes. C++
#' raises it again, with the argument, the block and the cycle.
#' @param bound A list from `bind_model()`.
#' @param code An expression, evaluated lazily.
#' @noRd
report_failures <- function(bound, code) {
  failure <- bound$failure
  failure$message <- NULL
  tryCatch(
    withCallingHandlers(code, error = function(e) {
      failure$message <- conditionMessage(e)
    }),
    error = function(e) refuse(conditionMessage(e))
  )
}

#' @rawNamespace S3method(advance_model, hgibbs_blocks, advance_blocks_model)
advance_blocks_model <- function(model, chains, run) {
  bound <- bind_model(model, densities = FALSE)
  if (any(bound$calls_r)) {
    chains <- lapply(chains, with_r_seed)
  }
  # The chains bring their own generators; with_seed() puts the caller's back.
  with_seed(
    0,
    report_failures(bound, advance_blocks(bound$handle, chains, run))
  )
}

with_r_seed <- function(chain) {
  seed <- chain$rng[1] %% .Machine$integer.max
  chain$r_seed <- chain$r_seed %||% with_seed(seed, globalenv()$.Random.seed)
  chain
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
  c(
    paste0("Gibbs sampler, ", model$scan, " scan: ", enumerate(blocks, "", 10)),
    if (length(slow) > 0) paste0("Blocks that call R: ", enumerate(slow)),
    describe_check(model)
  )
}
