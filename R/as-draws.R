# A fit's draws, group effects included, in the forms that other packages read.

#' A fit's draws as a table, or for the posterior package
#'
#' `as.data.frame()` and the posterior package's `as_draws()`,
#' `as_draws_array()`, `as_draws_df()`, `as_draws_list()`, `as_draws_matrix()`
#' and `as_draws_rvars()` accept any fit. A [gibbs()] fit gives every element of
#' the blocks that it stored. A [gibbs_glmm()] fit gives its columns, and its
#' group effects if it stored any.
#'
#' `as.matrix()` gives the columns alone, as in coda, unless it is told which
#' variables or draws to give. `as.array()` is coda's too, and has the chains
#' last; `as_draws_array()` has them second, as bayesplot expects.
#'
#' @section Choosing variables:
#' All but `as.array()` take these arguments.
#'
#' | argument | value |
#' | --- | --- |
#' | `variable`, or `pars` | names; `"r_g"` stands for every `r_g[...]` |
#' | `regex` | `TRUE` if those are regular expressions |
#' | `regex_pars` | regular expressions for further variables |
#'
#' @section How draws are numbered:
#' Draws are numbered from one, chain after chain. A large model may store its
#' group effects in only some draws; see `keep_effects` in [gibbs_glmm()]. Then
#' only those draws are numbered, whether or not a result uses the effects. So
#' `draw`, `draw_ids`, `.draw` and the rows of any result with `summary = FALSE`
#' always mean the same draws. Summaries that need no effects, coda's functions
#' and a plain `as.matrix()` use every draw.
#'
#' @section Sizes and diagnostics:
#' posterior's `variables()`, `nvariables()`, `ndraws()`, `niterations()` and
#' `nchains()` describe `as_draws(fit)`. Its `rhat()`, `rhat_basic()`,
#' `ess_bulk()`, `ess_tail()`, `ess_basic()`, `ess_mean()`, `ess_sd()`,
#' `mcse_mean()` and `mcse_sd()` give a value for each variable, as do
#' bayesplot's `rhat()` and `neff_ratio()`. These take the arguments above.
#'
#' @param x A fit from this package.
#' @param row.names `NULL`, or a character vector with a name for each draw.
#' @param optional Has no effect: variables always keep their names.
#' @param ... The arguments that choose variables.
#' @param draw `NULL` for all, or whole numbers: the draws to give.
#' @param iters,chains,drop `TRUE` or `FALSE`, as in [coda::as.matrix.mcmc()].
#' @param stringsAsFactors Has no effect, since every variable is a number.
#' @return A data frame or matrix of draws x variables, or an array of
#'   iterations x columns x chains.
#' @examples
#' fit <- gibbs_glmm(extra ~ group + (1 | ID), sleep, seed = 1)
#' head(as.data.frame(fit, variable = c("b_group2", "sigma")))
#' as.matrix(fit, variable = "r_ID", draw = 1:2)
#' dim(as.array(fit))
#' @examplesIf requireNamespace("posterior", quietly = TRUE)
#' posterior::summarise_draws(fit)
#' posterior::as_draws_df(fit, variable = "^b_", regex = TRUE)
#' posterior::ess_bulk(fit, variable = "sigma")
#' @name hgibbs_draws
NULL

# nolint start: object_name_linter.
#' @rdname hgibbs_draws
#' @export
as.data.frame.hgibbs_fit <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  draw = NULL,
  stringsAsFactors = FALSE
) {
  # nolint end
  as.data.frame(numbered_draws(x, chosen_variables(x, ...), draw), row.names)
}

#' @rdname hgibbs_draws
#' @export
as.matrix.hgibbs_fit <- function(
  x,
  iters = FALSE,
  chains = FALSE,
  ...,
  draw = NULL
) {
  chosen <- chosen_variables(x, ...)
  if (is.null(chosen) && is.null(draw)) {
    return(as.matrix(plain_chains(x), iters, chains))
  }
  if (!isFALSE(iters) || !isFALSE(chains)) {
    refuse(
      "`iters` and `chains` cannot go with a choice of variables or draws; ",
      "use posterior::as_draws_df()."
    )
  }
  numbered_draws(x, chosen, draw)
}

#' @rdname hgibbs_draws
#' @export
as.array.hgibbs_fit <- function(x, drop = TRUE, ...) {
  if (...length() > 0) {
    refuse(
      "as.array() takes only `drop`. To choose variables, use ",
      "posterior::as_draws_array()."
    )
  }
  as.array(plain_chains(x), drop)
}

#' Whether a fit is a regression with group effects in some of its draws
#' @noRd
has_stored_effects <- function(fit) {
  record <- fit_record(fit)
  inherits(fit, "hgibbs_glmm") &&
    record$model$effect_count > 0 &&
    length(record$effects$draws) > 0
}

#' The rows of `draws_matrix(fit)` that are numbered; see ?hgibbs_draws
#' @noRd
numbered_rows <- function(fit) {
  if (has_stored_effects(fit)) {
    effect_rows(fit)
  } else {
    seq_len(length(fit) * coda::niter(fit))
  }
}

stored_variables <- function(fit) {
  model <- fit_record(fit)$model
  if (inherits(fit, "hgibbs_gibbs")) {
    blocks <- model$blocks[model$keep]
    return(unlist(lapply(blocks, element_names), use.names = FALSE))
  }
  c(model$columns, if (has_stored_effects(fit)) effect_names(model))
}

#' A draws x variables matrix
#' @param variables A character vector, or `NULL` for all.
#' @param draw A numeric vector of draws' numbers, or `NULL` for all.
#' @noRd
numbered_draws <- function(fit, variables = NULL, draw = NULL) {
  record <- fit_record(fit)
  rows <- numbered_rows(fit)
  draw <- check_draw_numbers(draw %||% seq_along(rows), "draw", length(rows))
  chains <- if (inherits(fit, "hgibbs_gibbs")) {
    whole_blocks(fit, record$model$keep)
  } else {
    fit
  }
  draws <- draws_matrix(chains)[rows[draw], , drop = FALSE]
  names <- stored_variables(fit)
  places <- match(variables %||% names, names)
  effects <- places[places > ncol(draws)]
  held <- c(seq_len(ncol(draws)), effects)
  if (length(effects) > 0) {
    values <- record$effects$values[effects - ncol(draws), draw, drop = FALSE]
    draws <- cbind(draws, t(values))
  }
  if (!identical(places, held)) {
    draws <- draws[, match(places, held), drop = FALSE]
  }
  set_dimnames(draws, list(NULL, names[places]))
  draws
}

#' The names of the variables that a user asks for; `NULL` if they do not choose
#' @noRd
chosen_variables <- function(
  x,
  variable = NULL,
  ...,
  regex = FALSE,
  pars = NULL,
  regex_pars = NULL,
  inc_warmup = FALSE
) {
  refuse_dots(...)
  if (check_flag(inc_warmup, "inc_warmup")) {
    refuse("A fit does not keep its warm-up; fit it with `warmup = 0`.")
  }
  named <- either_spelling(variable = variable, pars = pars)
  find <- if (check_flag(regex, "regex")) matching_names else exact_names
  if (is.null(named) && is.null(regex_pars)) {
    return(NULL)
  }
  wanted <- c(named, regex_pars)
  if (!is.character(wanted) || length(wanted) == 0 || anyNA(wanted)) {
    refuse("Variables must be chosen by one or more strings, none missing.")
  }
  names <- stored_variables(x)
  unique(c(find(named, names), matching_names(regex_pars, names)))
}

exact_names <- function(wanted, names) {
  stems <- sub("[[].*", "", names)
  elements <- split(names, stems)
  whole <- wanted %in% names
  unknown <- wanted[!whole & !wanted %in% stems]
  if (length(unknown) > 0) {
    refuse(
      "The fit has no variable ",
      enumerate(unknown),
      ". For a pattern, add `regex = TRUE`."
    )
  }
  found <- replace(as.list(wanted), !whole, elements[wanted[!whole]])
  unlist(found, use.names = FALSE)
}

matching_names <- function(patterns, names) {
  unlist(lapply(patterns, function(pattern) {
    found <- refuse_on_error(suppressWarnings(grepl(pattern, names)))
    if (!any(found)) {
      refuse("No variable of the fit matches ", enumerate(pattern), ".")
    }
    names[found]
  }))
}
