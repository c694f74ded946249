#' A regression in other packages
#'
#' These packages' functions accept a fit from [gibbs_glmm()]. None is needed to
#' install hgibbs.
#'
#' | package | functions |
#' | --- | --- |
#' | posterior | see [hgibbs_draws] |
#' | rstantools | `posterior_predict()`, `log_lik()` and the others below |
#' | loo | `loo()`, `waic()` |
#' | bayesplot | `pp_check()`, and the `mcmc_*()` plots |
#' | emmeans | `emmeans()`, `emtrends()`, `ref_grid()` |
#' | marginaleffects | `predictions()`, `comparisons()`, `slopes()` |
#' | tidybayes | `spread_draws()`, `add_epred_draws()` and their kin |
#' | generics, broom | `tidy()`, `glance()`, `augment()` |
#'
#' @section Draws for each row:
#' `posterior_predict()`, `posterior_epred()` and `posterior_linpred()` give the
#' draws of [predict.hgibbs_glmm()] for the types `"prediction"`, `"response"`
#' and `"link"`. `log_lik()` gives each row's log density, given its groups'
#' effects; weights that multiply the log likelihood multiply it too.
#'
#' All take `newdata`, `re.form`, `allow.new.levels`, `seed` and `cores`, and
#' either `ndraws`, a count of evenly spaced draws, or `draw_ids`. They accept
#' the spellings `re_formula`, `allow_new_levels` and `draws` too. So do
#' tidybayes and marginaleffects, which pass these arguments on.
#'
#' `bayes_R2()` gives, for each draw, the variance of the fitted values over the
#' sum of that and the variance of the [residuals][residuals.hgibbs_glmm()].
#' `prior_summary()` is [priors_used()]. `posterior_interval()` and
#' `predictive_interval()` take `prob`, which is 0.9 by default.
#'
#' @section Model comparison:
#' `loo()` and `waic()` leave out one row at a time, so they measure prediction
#' for new rows of the fitted groups. They give the loo package's objects and
#' estimates, on `cores` threads, and never hold draws x rows. `r_eff` is
#' estimated from the chains unless it is given. Any other argument of `loo()`,
#' such as `save_psis`, sends the whole matrix to the loo package.
#'
#' @section Checks:
#' `pp_check(fit, type, ndraws)` calls bayesplot's `ppc_<type>()`: by default
#' `"dens_overlay"`, or `"bars"` for a response with few values. `group` and `x`
#' may name columns of the data. The default `ndraws` suits the plot, and falls
#' as the rows grow.
#'
#' @section Marginal means:
#' emmeans works on the linear predictor, with group effects at zero. For an
#' ordinal model that is the latent scale, less the mean threshold. Its `type =
#' "response"` only inverts the link. To include zero inflation use `mode =
#' "response"`, and for an ordinal model `mode = "prob"` or `"mean.class"`.
#' These modes read an offset's variables from the grid: set them with `at`, not
#' with emmeans's `offset`.
#'
#' @section Tables:
#' * `tidy(fit, effects, conf.int, conf.level, exponentiate)` has broom.mixed's
#'   columns. `effects` is any of `"fixed"`, `"ran_pars"` and `"ran_vals"`; the
#'   default is the first two. `exponentiate` acts on the coefficients' draws.
#' * `glance(fit)` gives the size of the data and the chains, and the worst
#'   diagnostics.
#' * `augment(fit, newdata)` adds `.fitted`, `.se.fit`, `.lower` and `.upper` to
#'   the data, and `.resid` for the rows that were fitted. Other arguments go to
#'   `predict()`.
#'
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + Diet + (1 | Chick), ChickWeight, seed = 1)
#' new <- data.frame(Time = c(10, 20), Diet = "1", Chick = "1", weight = 150)
#' @examplesIf requireNamespace("rstantools", quietly = TRUE)
#' rstantools::posterior_predict(fit, new, ndraws = 3)
#' rstantools::posterior_epred(fit, new, ndraws = 3)
#' rstantools::posterior_linpred(fit, newdata = new, ndraws = 3)
#' rstantools::log_lik(fit, new, ndraws = 3)
#' rstantools::predictive_interval(fit, newdata = new)
#' rstantools::posterior_interval(fit)
#' rstantools::prior_summary(fit)
#' mean(rstantools::bayes_R2(fit))
#' @examplesIf requireNamespace("loo", quietly = TRUE)
#' pooled <- update(fit, . ~ Time + Diet)
#' loo::loo_compare(list(chicks = loo::loo(fit), pooled = loo::loo(pooled)))
#' loo::waic(pooled)
#' @examplesIf requireNamespace("bayesplot", quietly = TRUE)
#' \donttest{
#' bayesplot::pp_check(fit, ndraws = 10)
#' }
#' @examplesIf requireNamespace("emmeans", quietly = TRUE)
#' emmeans::emmeans(fit, "Diet")
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' generics::tidy(fit)
#' generics::glance(fit)
#' generics::augment(fit, new)
#' @examplesIf requireNamespace("tidybayes", quietly = TRUE)
#' \donttest{
#' tidybayes::add_epred_draws(new, fit, ndraws = 3)
#' }
#' @examplesIf requireNamespace("marginaleffects", quietly = TRUE)
#' \donttest{
#' if (getRversion() >= "4.4" && requireNamespace("collapse", quietly = TRUE)) {
#'   marginaleffects::predictions(fit, new)
#' }
#' }
#' @name hgibbs_ecosystem
NULL
