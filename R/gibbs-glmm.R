#' Fit a hierarchical regression
#'
#' Draws from the exact posterior of a multilevel model that is written as an
#' lme4 formula. The sampler integrates the group effects out while it moves
#' their variances, so a variance near zero mixes as well as any.
#'
#' @section Formula:
#' Any number of group terms may be added to the coefficients, or none.
#'
#' | term | meaning |
#' | --- | --- |
#' | `(1 \| g)` | an intercept for each level of `g` |
#' | `(x \| g)` | an intercept and a slope, correlated |
#' | `(x \|\| g)` | no correlations, among a factor's columns too |
#' | `(0 + x \| g)` | a slope alone |
#' | `(1 \| g/h)` | the groups `g` and `g:h` |
#'
#' A `.` stands for the columns of `data` other than the response, the grouping
#' variables and those in `weights`, `offset` and `se`. A column that is aliased
#' with others is dropped, with a message. The limits are 1,000 coefficients, 50
#' grouping factors and 50 columns for each of those; for memory, see
#' [hgibbs_long_runs].
#'
#' Calls that have a special meaning in another package, such as `s(x)`,
#' `frailty(id)` or `ar1(0 + t | g)`, are refused. `weights`, `offset` and `se`
#' each take a value for every row, or one number for all rows.
#'
#' @section Columns:
#' The fit's columns are named as in brms: `b_Intercept`, `b_x`,
#' `sd_g__Intercept`, `cor_g__Intercept__x`, `sigma`. Group effects, such as
#' `r_g[a,Intercept]`, are kept beside them; see [hgibbs_fit] and [ranef()].
#' Brackets, commas and spaces become `.` where they would read as an index, and
#' a name that occurs twice gains a suffix.
#'
#' @section Options:
#' * `hgibbs.effects_budget`: the megabytes for `keep_effects = "auto"`; 500.
#' * `hgibbs.simd`: the widest vector instructions to use if the processor has
#'   them: `"avx512"` (the default), `"avx2"` or `"baseline"`. Draws from one
#'   seed differ between these, and so between kinds of processor.
#'
#' @param formula A formula with a response, in lme4's grammar.
#' @param data A data frame. Variables that it lacks are looked for where the
#'   formula was written.
#' @param family A family object, function or name, such as `binomial()` or
#'   `"negbinomial"`; see [gibbs_family()].
#' @param prior A list of [priors], named by column or class, such as
#'   `list(b = prior_normal(0, 1))`. See [priors_used()] for the defaults.
#' @param weights A numeric vector, looked for in `data` first. A Gaussian row
#'   has residual variance `sigma^2 / weights[i]`; for other families, see
#'   [gibbs_family()]. Zero drops the row. These are not survey weights.
#' @param offset A numeric vector, looked for in `data` first, that is added to
#'   the linear predictor along with any `offset()` in the formula.
#' @param subset A logical or index vector, looked for in `data` first: the rows
#'   to fit.
#' @param na.action A function, or its name, for rows with missing values. The
#'   default drops them, and a message gives their count.
#' @param se A numeric vector, looked for in `data` first: each row's known
#'   standard error, as in a meta-analysis. There is then no `sigma`. It is for
#'   the Gaussian and Student families, and cannot be combined with `weights`.
#' @param cov A list, named by grouping factor, of known covariances among its
#'   levels: a matrix, a tree, or the value of [known_precision()] or
#'   [pedigree_precision()], whose page has the details.
#' @param prior_only `TRUE` or `FALSE`: ignore the likelihood? Default priors
#'   still take their scale from the data.
#' @param keep_effects `TRUE`, `FALSE` or `"auto"`: store each draw's group
#'   effects? `"auto"` does, but past 500 MB it stores them for only every 2nd,
#'   4th, ... draw, and says so. Their means and sds always use every draw.
#' @param init `NULL` for dispersed starts; or a named list, a list of those
#'   with one for each chain, or a function of the chain number that gives one.
#'   Names are as for [priors], and what is left out is dispersed.
#' @inheritParams chain-arguments
#' @return An [hgibbs_fit], which is a [coda::mcmc.list].
#' @seealso [summary.hgibbs_fit()], [fixef.hgibbs_glmm()], [extend_chains()]
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' fit
#'
#' # A meta-analysis of eight schools (Rubin, 1981)
#' schools <- data.frame(
#'   school = LETTERS[1:8], effect = c(28, 8, -3, 7, -1, 1, 18, 12),
#'   error = c(15, 10, 16, 11, 9, 11, 10, 18)
#' )
#' gibbs_glmm(effect ~ (1 | school), schools,
#'   se = error, prior = list(sd = prior_cauchy(0, 5)), seed = 1
#' )
#' @export
gibbs_glmm <- function(
  formula,
  data = NULL,
  family = stats::gaussian(),
  prior = list(),
  weights = NULL,
  offset = NULL,
  subset = NULL,
  na.action = getOption("na.action", "na.omit"), # nolint
  se = NULL,
  cov = NULL,
  prior_only = FALSE,
  keep_effects = "auto",
  ...,
  chains = 4,
  draws = 1000,
  warmup = 250,
  thin = 1,
  init = NULL,
  seed = NULL,
  cores = getOption("mc.cores", 2L),
  backend = "threads",
  checkpoint = NULL,
  progress = interactive()
) {
  refuse_dots(...)
  refuse_false_abbreviation()
  settings <- chain_settings(
    chains,
    draws,
    warmup,
    thin,
    cores,
    progress,
    backend,
    checkpoint
  )
  settings$keep_effects <- check_keep_effects(keep_effects)
  formula <- check_formula(refuse_on_error(formula))
  data <- plain_data(refuse_on_error(data))
  by_row <- list(
    weights = substitute(weights),
    offset = substitute(offset),
    subset = substitute(subset),
    se = substitute(se)
  )
  written_in <- environment(formula) %||% parent.frame()
  calls <- calls_through_dots()
  by_row <- lapply(by_row, capture_row_argument, names(data), calls, written_in)
  environment(formula) <- capture_objects(c(formula), written_in, names(data))
  model <- with_seed(
    seed,
    specify_glmm(
      cores = settings$cores,
      list(
        formula = formula,
        data = data,
        family = resolve_family(refuse_on_error(family)),
        prior = prior,
        cov = check_cov(refuse_on_error(cov)),
        row_arguments = Filter(length, by_row),
        na_action = resolve_na_action(na.action),
        prior_only = check_flag(prior_only, "prior_only")
      )
    )
  )
  sample_glmm(model, init, seed, settings)
}

resolve_na_action <- function(action) {
  if (is_string(action)) {
    action <- get0(action, asNamespace("stats"), "function")
  }
  if (!is.function(action)) {
    refuse("`na.action` must be a function, such as na.omit, or its name.")
  }
  capture_objects(list(quote(action)), environment())$action
}

sample_glmm <- function(model, init, seed, settings) {
  start <- glmm_starter(model)
  fit <- run_chains(model, start, init, seed, settings, "hgibbs_glmm")
  attr(fit, "hgibbs")$model$design <- NULL
  fit
}
