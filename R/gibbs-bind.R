# Hands the model of R/gibbs-model.R to src/bind_blocks.cpp, and advances it.

#' Some of a model's expressions as a program
#' @param code A named list of expressions, or `NULL`.
#' @param env Their captured environment.
#' @noRd
model_program <- function(model, code, env) {
  translate_program(
    code,
    lapply(model$blocks, `[[`, "shape"),
    list2env(model$data, parent = env)
  )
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
      predictions = prediction_blocks(model),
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
