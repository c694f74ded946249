#' Run a Gibbs sampler of your own
#'
#' Write each block's full conditional as a formula. `gibbs()` checks that the
#' conditionals belong together, runs the chains, and gives a `coda` object.
#' Each cycle draws the blocks in order, each from its conditional given the
#' blocks before it as just drawn and the blocks after it as last drawn.
#'
#' The left side of a formula names the block. The outermost call on the right
#' names one of the [conditionals], so nothing masks [base::gamma()] or
#' [base::beta()]. Its arguments are ordinary R, which finds the blocks, then
#' `data`, then the formula's environment. The fit keeps its own copy of what
#' they reach, so they must depend on nothing else that changes during the run.
#'
#' @section Predictions:
#' A block that reads others, that no other block reads, and that `log_joint`
#' does not mention, is a prediction, as `yrep ~ normal(mu, 2)` is. So is a
#' block that only predictions read. Predictions are drawn at the end of each
#' cycle, and `print(fit)` names them. They stay out of the check,
#' [marginal_likelihood()] and [block_information()]. A `slice()` block is never
#' a prediction.
#'
#' @section The check:
#' A wrongly derived conditional gives wrong draws and no sign of it. So before
#' the run, `gibbs()` takes 10 to 50 cycles from the first chain's start, and
#' compares ratios of densities. A disagreement beyond rounding error, seen
#' three times, is an error that names the blocks. More rounding is allowed
#' where a block's elements are nearly collinear. The check never changes the
#' draws.
#'
#' * With `log_joint`, each conditional must change as `log_joint` does when its
#'   block moves.
#' * Without it, each pair of conditionals must come from one joint density.
#'   That shows slips in the terms that tie two blocks together, such as a rate
#'   for a scale or a variance for an sd. **Only `log_joint` can show** a slip
#'   that leaves a valid sampler of another model: a wrong shape (`n` for
#'   `n / 2`), a dropped prior term, a wrong constant, or the same slip made in
#'   both conditionals.
#' * With `log_joint`, a `categorical()` block must be able to draw each value
#'   that `log_joint` makes probable. That includes 0 and K + 1, unless
#'   `log_joint` leaves the block's range unbounded.
#' * A `custom()` or [compiled()] block with a density is drawn 100 times from
#'   one state, and more if the draws look wrong. This finds gross differences
#'   between the draws and the density, such as a variance for an sd. It passes
#'   over Metropolis steps, densities with point masses, and blocks of more than
#'   100,000 elements.
#'
#' The check cannot see an improper posterior, any other bound that is tighter
#' than the model's, or a `custom()` or [compiled()] block without a density.
#'
#' A collapsed sampler draws a block with another integrated out. That is not a
#' full conditional, and the check refuses it. Use `check = FALSE`, and draw the
#' integrated block again before any other conditional reads it.
#'
#' @section Speed:
#' An argument is evaluated in C++ if it uses only these functions on blocks,
#' and otherwise by R; `print(fit)` says which blocks call R. The values are the
#' same up to rounding, except that lengths that are not multiples of each other
#' are an error in C++.
#'
#' * Arithmetic (`+ - * / ^`), comparisons, `! & |` and `ifelse()`.
#' * `exp()`, `expm1()`, `log()`, `log1p()`, `sqrt()`, `abs()`, `lgamma()`,
#'   `lbeta()` and `plogis()`.
#' * `dnorm()`, `dgamma()`, `dexp()`, `dbeta()`, `dpois()` and `dbinom()`.
#' * `sum()`, `mean()`, `length()`, `cumsum()`, `rowSums()`, `colSums()` and
#'   `tabulate(bin, nbins)`.
#' * `x[i]`, `c()`, `cbind()` and `outer()`.
#' * `sapply()` over at most 100 fixed values, local variables inside `{ }`, and
#'   your own functions, where these too use only what is listed.
#'
#' Such an argument computes its parts that depend only on data, such as
#' `sum(y)`, once. If no block calls R, the chains run on `cores` threads.
#' Otherwise they take turns, each with its own state of R's generator.
#'
#' @param blocks A list of formulas such as `beta ~ gamma(a, b)`, one for each
#'   block, in the order of drawing; or one formula.
#' @param init A named list with a finite starting value for every block, which
#'   also gives the block its shape: a number, a vector or a matrix. Or a list
#'   of such lists, one for each chain; or a function of the chain's number that
#'   gives one. Starts that differ let R-hat see more.
#' @param data A named list or a data frame.
#' @param log_joint A one-sided formula for the log likelihood plus the log
#'   prior, or `NULL`.
#' @param scan A string. With `"random"`, a cycle of K blocks is K uniform picks
#'   among them, and then any predictions.
#' @param keep A character vector: the blocks to store. `NULL` stores them all.
#' @param check `TRUE` or `FALSE`: check the conditionals before the run?
#' @param warmup A whole number, which may be zero: the cycles that each chain
#'   discards first. A `slice()` block tunes its width in these and no others.
#'   The default is 1,000, since one block at a time can be slow to arrive.
#' @inheritParams chain-arguments
#' @return A fit, which is a [coda::mcmc.list]; see [hgibbs_fit]. Its columns
#'   have names such as `beta`, `lambda[3]` and `S[1,2]`. A symmetric matrix
#'   gives its upper triangle, and a simplex all but its last entry;
#'   [block_draws()] gives the whole.
#' @seealso [conditionals], [compiled()], [extend_chains()], and
#'   `vignette("own-sampler", package = "hgibbs")`.
#' @examples
#' # Failures of ten pumps, and their thousands of hours in use.
#' pumps <- list(
#'   y = c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22),
#'   t = c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
#' )
#' gibbs(
#'   list(
#'     lambda ~ gamma(shape = y + 1.8, rate = t + beta),
#'     beta ~ gamma(shape = 0.01 + 18, rate = 1 + sum(lambda))
#'   ),
#'   init = list(lambda = rep(1, 10), beta = 1), data = pumps,
#'   log_joint = ~ sum(dpois(y, lambda * t, log = TRUE)) +
#'     sum(dgamma(lambda, 1.8, beta, log = TRUE)) +
#'     dgamma(beta, 0.01, 1, log = TRUE),
#'   seed = 1
#' )
#'
#' # A normal with unknown mean and variance. The variance in place of the sd
#' # does not get past the check.
#' try(gibbs(
#'   list(
#'     mu ~ normal(mean(y), sd = s2 / length(y)),
#'     s2 ~ inv_gamma(length(y) / 2, sum((y - mu)^2) / 2)
#'   ),
#'   init = list(mu = 0, s2 = 1), data = list(y = sleep$extra)
#' ))
#' @export
gibbs <- function(
  blocks,
  init,
  data = list(),
  log_joint = NULL,
  ...,
  scan = c("systematic", "random"),
  keep = NULL,
  check = TRUE,
  chains = 4,
  draws = 1000,
  warmup = 1000,
  thin = 1,
  seed = NULL,
  cores = getOption("mc.cores", 2L),
  backend = "threads",
  checkpoint = NULL,
  progress = interactive()
) {
  refuse_dots(...)
  if (missing(blocks) || missing(init)) {
    refuse("`gibbs()` needs `blocks`, and `init` to give them their shapes.")
  }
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
  scan <- check_option(scan, "scan")
  check <- check_flag(check, "check")
  blocks <- parse_blocks(blocks)
  starts <- start_blocks(blocks, init, seed, settings$chains)
  first <- starts[[1]]$values
  model <- blocks_model(blocks, first, data, log_joint, scan, keep)
  if (check) {
    model$checked <- check_conditionals(model, first)
  }
  settings$keep_effects <- TRUE
  run_from_starts(model, starts, seed, settings, "hgibbs_gibbs")
}
