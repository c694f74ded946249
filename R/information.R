#' Entropy and mutual information of each block of a posterior
#'
#' For each block, `block_information()` estimates the mutual information `I`
#' between the block and the rest, and the four entropies in
#'
#' `I = H(block) - H(block | rest) = H(rest) - H(rest | block)`,
#'
#' all in nats. `I` is zero exactly when the block is independent of the rest,
#' and it is what that step of a Gibbs cycle hands to the next. Entropies are of
#' the reported columns, and depend on their units; `I` does not.
#'
#' @section Blocks:
#' * A [gibbs()] fit has its own blocks, and must have stored them all. A
#'   `custom()` block that is a function of the others gives them infinite
#'   information; leave it out of `keep` to see theirs. Predictions (see
#'   [gibbs()]) are left out.
#' * A [gibbs_glmm()] fit has `b`, then `r_<group>` and `sd_<group>` (with its
#'   correlations) for each grouping factor, then the family's parameters.
#' * Any other `mcmc.list` has a block for each name before `[`. Its columns
#'   `lp__` and `deviance` are ignored.
#'
#' @section Methods:
#' The `method` column says which of these gave the narrowest interval for its
#' cost. None but the last assumes anything of the posterior's shape.
#'
#' * **Joint density**: the other blocks are integrated out exactly. A `gibbs()`
#'   fit without `log_joint` gets its joint density from its conditionals, if
#'   the blocks do not bound each other.
#' * **Importance sampling** integrates them out with proposals that are fitted
#'   to other chains. Its mean weight gives an upper bound on an entropy, and
#'   with the draw's own weight among them, a lower bound.
#' * A **mixture of conditionals** over other chains' draws gives the same pair.
#' * **Draws only**: a normal copula, corrected by nearest neighbours. Up to six
#'   columns, the interval allows for the bias that the neighbours show. Past
#'   that, a number is given only if tests find the copula normal; otherwise
#'   there is a lower bound alone. Draws cannot rule out a dependence that is
#'   too fine for them to show.
#'
#' A regression's coefficients and effects are integrated out by the Gaussian
#' system of its sampler: exactly for a Gaussian response, and as a proposal for
#' the others. Only the draws are used if a block splits a factor's effects or a
#' correlated term, or if the factors that cross the largest have more than
#' about 2,500 effects. The work is shared among `getOption("mc.cores", 2L)`
#' threads, which never changes the result.
#'
#' Each bound is widened by its Monte Carlo error, autocorrelation included. If
#' the bounds are more than 0.25 nats and a tenth of `I` apart, `mi` is `NA`. A
#' standard error includes a quarter of that gap. No method can see a mode that
#' no chain visited.
#'
#' @section Advice on merging:
#' `I` is not a rate of mixing, and it cannot name a partner. So when a
#' `gibbs()` sampler is slow, a normal approximation to the draws finds the
#' blocks that depend most on each other given the rest, and the speed of the
#' cycle if they were drawn together. `print()` gives the advice, and
#' `attr(x, "merge")` has its `blocks` and the predicted `gain`.
#'
#' @param fit A fit from [gibbs()] or [gibbs_glmm()], or a [coda::mcmc.list]
#'   from any sampler, with 200 draws or more.
#' @param blocks `NULL`, or a named list of character vectors that regroups the
#'   blocks or columns, as in `list(scales = c("sd_Subject", "sigma"))`. What it
#'   leaves out counts among the rest.
#' @param effort A number above zero: a larger one spends more time on narrower
#'   intervals. Of a long run, it uses `20000 * max(effort, 1)` draws.
#' @param seed A whole number that fixes the proposals and leaves R's generator
#'   as it was; or `NULL`, in which case [set.seed()] fixes them.
#' @param ... Nothing: an unknown argument is an error.
#' @return A data frame with a row for each block, and these columns:
#'
#'   * `block` and `dim`: its name and its number of free elements.
#'   * `mi` and `mi_se`: `I`, and its standard error.
#'   * `mi_lower` and `mi_upper`: a 95% interval for `I`, bias included.
#'   * `h`, `h_given_rest`, `h_rest` and `h_rest_given`: `H(block)`,
#'     `H(block | rest)`, `H(rest)` and `H(rest | block)`, each with an `_se`
#'     column. One is `NA` if it has only wide bounds, or covers a column with
#'     both a density and a point mass.
#'   * `method`.
#' @seealso [marginal_likelihood()], [posterior_density()], and
#'   `vignette("information", package = "hgibbs")`.
#' @examples
#' # With correlation 0.8, I is -log(1 - 0.8^2) / 2 = 0.51.
#' fit <- gibbs(
#'   list(a ~ normal(0.8 * b, 0.6), b ~ normal(0.8 * a, 0.6)),
#'   init = list(a = 0, b = 0), seed = 1
#' )
#' block_information(fit)
#' block_information(coda::as.mcmc.list(fit))
#' @export
block_information <- function(fit, blocks = NULL, ..., effort = 1, seed = 1) {
  refuse_dots(...)
  effort <- check_positive(effort, "effort")
  with_seed(seed, {
    target <- posterior_target(fit, effort)
    chosen <- choose_blocks(target, blocks)
    target <- with_joint_entropy(target)
    target$effort <- effort * min(1, 8 / length(chosen))
    rows <- lapply(chosen, block_bounds, target)
    if (length(chosen) == 2 && setequal(unlist(chosen), target$modelled)) {
      rows <- as_complements(rows)
    }
    rows <- Map(complete_bounds, rows, chosen, list(target))
    structure(
      information_table(rows),
      implied = lapply(rows, `[[`, "implied"),
      notes = information_notes(target),
      merge = if (inherits(fit, "hgibbs_gibbs")) merging_advice(target),
      sampler = class(fit)[1],
      class = c("hgibbs_information", "data.frame")
    )
  })
}

#' A target with its `log_joint(rows)`, `evidence` and `joint_entropy`
#' @noRd
with_joint_entropy <- function(target) {
  if (!is.null(target$doubt)) {
    target$integral <- NULL
  }
  if (is.null(target$integral)) {
    return(target)
  }
  target$log_joint <- joint_at_draws(target)
  target$evidence <- log_evidence(target, 0.01 / sqrt(target$effort))
  if (!is.null(target$evidence)) {
    cost <- sum(target$integral(target$modelled)$cost)
    turn <- ceiling(0.3 * target$effort / cost / batch_count)
    rows <- rows_of_turn(target$cuts, turn)
    mean <- batch_means(target$log_joint(rows), target$cuts$batch[rows])
    target$joint_entropy <- minus(target$evidence, bounds(mean))
  }
  target
}

information_notes <- function(target) {
  c(
    if (!is.null(target$doubt)) {
      paste0(target$doubt, ", so only the draws were used.")
    },
    if (length(target$unmentioned) > 0) {
      paste0(
        "`log_joint` has no term for ",
        enumerate(target$unmentioned),
        ", so it was not used."
      )
    },
    if (length(target$predictions) > 0) {
      paste0(
        enumerate(target$predictions),
        " is a prediction, and is left out. To count it, add its density to ",
        "`log_joint`."
      )
    },
    if (length(target$parents) > 0) {
      paste0(
        enumerate(names(target$parents)),
        " is a function of other blocks. Leave it out of `keep` to see their ",
        "information without it."
      )
    },
    if (length(disputed_columns(target)) > 0) {
      "The chains disagree (R-hat is above 1.1), so the intervals may be wrong."
    }
  )
}
