# The rows of a model in the sampler's basis, as src/bind_model.cpp reads them.

#' Build a model's design
#' @param model A model from `specify_glmm()`.
#' @param x Its model matrix.
#' @noRd
glmm_design <- function(model, x = NULL) {
  frame <- model$frame
  coefficients <- model$coefficients
  x <- x %||% rebuild_matrix(coefficients$recipe, frame)
  predictor <- frame_offset(frame) + drop(x %*% coefficients$centre)
  family <- family_of(model)
  factors <- c(
    list(design_factor(in_basis(x, coefficients$basis / model$unit), 1, NULL)),
    lapply(seq_along(model$groups), group_design, model)
  )
  c(
    list(rows = nrow(frame), factors = factors),
    family$rows(model, suppressMessages(family$response(frame)), predictor)
  )
}

group_design <- function(f, model) {
  terms <- factor_terms(model, f)
  columns <- lapply(terms, function(term) {
    basis <- term$basis / model$unit
    plain <- length(terms) == 1 && is_constant(term$recipe$terms) && basis == 1
    if (plain) {
      basis
    } else {
      in_basis(rebuild_matrix(term$recipe, model$frame), basis)
    }
  })
  group <- model$groups[[f]]
  levels <- sampled_levels(group)
  design <- design_factor(do.call(cbind, columns), levels, group$codes - 1L)
  design$related <- factor_entries(model, f)
  design
}

#' A term, to be sampled in its whitened basis if its own is nearly collinear
#'
#' With a predictor such as a date, the posterior is a thin ridge in the
#' coordinates of a literal prior. The prior itself does not change: it is kept
#' as `stated`, with its `basis`.
#' @param term A term with its `basis` and `prior`.
#' @param unit A number: the term's unit.
#' @noRd
rebase_collinear <- function(term, unit) {
  white <- term$whitening * unit
  change <- if (length(white) > 1) solve(term$basis, white, tol = 0)
  if (any(abs(change %||% 0) > 10)) {
    term$prior <- list(
      kind = "rebased",
      stated = term$prior,
      basis = term$basis,
      change = change
    )
    term$basis <- white
  }
  term
}

design_factor <- function(columns, levels, level) {
  lone_intercept <- ncol(columns) == 1 && all(columns == 1)
  list(
    levels = levels,
    width = ncol(columns),
    level = level,
    columns = if (!lone_intercept) columns
  )
}

#' The most lanes that vector kernels may use
#' @noRd
most_lanes <- function() {
  lanes <- c(baseline = 2, avx2 = 4, avx512 = 8)
  chosen <- getOption("hgibbs.simd", "avx512")
  lanes[[check_choice(chosen, "hgibbs.simd", names(lanes))]]
}

needs_stand_in <- function(model) model$family$family != "gaussian"

# See src/glmm/precise_step.h. It is a chain's last step, and its tuning begins
# with whether it is in use.
has_precise_step <- function(model) {
  inherits(model, "hgibbs_glmm_model") && !needs_stand_in(model)
}

#' Were the usual densities of a fit's model lost in rounding?
#' @noRd
needed_precise_step <- function(record) {
  is_in_use <- function(chain) chain$tuning[[length(chain$tuning)]][1] == 1
  isTRUE(record$is_precise) ||
    has_precise_step(record$model) && any(vapply(record$chains, is_in_use, NA))
}

#' The point about which src/glm/scale_move.h scales the coefficients, or `NULL`
#' @noRd
scale_origin <- function(model) {
  if (has_trait(model, "latent")) {
    sampler_coefficients(model, 0)
  }
}

#' The stand-in of src/glm/pilot.h, or `NULL` if none is needed
#' @param cores A whole number.
#' @param delay As in `progress_bar()`.
#' @noRd
fit_stand_in <- function(model, cores, delay = Inf) {
  if (!needs_stand_in(model)) {
    return(NULL)
  }
  collect_garbage(model$design$factors[[1]]$columns, full = TRUE)
  own <- length(model$coefficients$centre)
  start <- state_at(model, numeric(own), numeric(length(model$columns) - own))
  bar <- progress_bar(1, delay, "Tuning")
  refuse_on_error(
    glmm_pilot(model, model$design, start, cores, most_lanes(), bar)
  )
}

#' @rawNamespace S3method(prepare_model, hgibbs_glmm_model, prepare_glmm)
prepare_glmm <- function(model, settings) {
  model$pilot <- model$pilot %||%
    fit_stand_in(model, settings$cores, progress_delay(settings))
  model
}

#' @rawNamespace S3method(advance_model, hgibbs_glmm_model, advance_glmm)
advance_glmm <- function(model, chains, run) {
  design <- model[["design"]] %||% glmm_design(model)
  collect_garbage(design$factors[[1]]$columns)
  run$watched <- as.double(unlist(watched_effects(model)))
  glmm_advance(model, design, chains, run, most_lanes())
}
