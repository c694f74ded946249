#' A regression in other packages
#'
#' These packages' functions accept a fit from [gibbs_glmm()]. None is needed to
#' install hgibbs. An argument from brms or rstanarm that is not described here,
#' such as `dpar`, is an error if it asks for anything.
#'
#' | package | functions |
#' | --- | --- |
#' | posterior | see [hgibbs_draws] |
#' | rstantools | `posterior_predict()`, `log_lik()` and the others below |
#' | loo | `loo()`, `waic()`, `loo_compare()`, `loo_model_weights()` |
#' | bridgesampling | `bridge_sampler()`, `bayes_factor()`, `post_prob()` |
#' | bayesplot | `pp_check()`, and the `mcmc_*()` plots |
#' | tidybayes | `spread_draws()`, `add_epred_draws()` and their kin |
#' | emmeans, marginaleffects | see [hgibbs_emmeans] |
#' | broom, performance, parameters, bayestestR | see [hgibbs_tables] |
#'
#' @section Draws for each row:
#' `posterior_predict()`, `posterior_epred()` and `posterior_linpred()` give the
#' draws of [predict.hgibbs_glmm()] for the types `"prediction"`, `"response"`
#' and `"link"`. `log_lik()` gives each row's log density, given its groups'
#' effects; weights that multiply the log likelihood multiply it too.
#' `predictive_error()` gives the response less a new one; or, with `method =
#' "posterior_epred"`, less its expectation. A binomial error is in successes.
#'
#' These, `predictive_interval()`, `bayes_R2()` and `pp_check()` take the
#' arguments below. tidybayes and marginaleffects pass them on.
#'
#' | argument | value |
#' | --- | --- |
#' | `newdata`, `seed`, `cores` | as in `predict()` |
#' | `re.form`, or `re_formula` | as in `predict()` |
#' | `allow.new.levels`, or `allow_new_levels` | as in `predict()` |
#' | `sample_new_levels` | only `"gaussian"` |
#' | `ndraws`, or `draws` | a count of evenly spaced draws |
#' | `draw_ids` | draws' numbers; see [hgibbs_draws] |
#'
#' As it does for brms, tidybayes numbers `.draw` afresh when it is given
#' `ndraws` or `draw_ids`. Leave these out to join its tables by `.draw`.
#'
#' @section Summaries:
#' `bayes_R2()` gives, for each draw, the variance of the fitted values over the
#' sum of that and the variance of the [residuals][residuals.hgibbs_glmm()].
#' With `summary = TRUE`, `robust` or `probs`, it gives brms's table.
#'
#' `posterior_interval()` and `predictive_interval()` take `prob`, which is 0.9
#' by default. The first also takes a [choice of variables][hgibbs_draws].
#' `prior_summary()` is [priors_used()]; `all = FALSE` leaves out the defaults.
#'
#' @section Cross-validation:
#' `loo()` and `waic()` leave out one row at a time, so they measure prediction
#' for new rows of the fitted groups. They give the loo package's objects and
#' estimates, on `cores` threads, and take `ndraws` or `draw_ids`. `r_eff` is
#' estimated from the chains unless it is given. They never hold draws x rows,
#' unless `loo()` is given `save_psis = TRUE` or another `is_method`.
#'
#' Given several fits, they return a list of each one's result in `loos` and,
#' unless `compare = FALSE`, the comparison in `diffs`. `loo_compare()` and
#' `loo_model_weights()` take fits too. All four take `model_names`, and
#' `loo_compare()` takes a `criterion` of `"loo"` or `"waic"`. It warns if the
#' responses differ in their values or order, or if only some are discrete;
#' `loo_model_weights()` refuses such fits.
#'
#' Nothing is refitted or adjusted, so `reloo`, `moment_match` and `kfold()` are
#' refused. So are `newdata` and `re_formula`, for which the importance weights
#' would be wrong. To score other data, use `elpd(log_lik(fit, newdata))`.
#'
#' @section Bayes factors:
#' `bridge_sampler()` is [marginal_likelihood()], and takes its `effort` and
#' `seed`. So do `bayes_factor()`, `bf()` and `post_prob()`, which refuse fits
#' to different data, as [compare_evidence()] does. All accept [gibbs()] fits
#' too. Given a `log_posterior`, `bridge_sampler()` is bridgesampling's own
#' method for a list of chains.
#'
#' @section Checks:
#' `pp_check(fit, type, ndraws)` calls bayesplot's `ppc_<type>()` with any
#' arguments of that function, or `ppd_<type>()` with `prefix = "ppd"`.
#' rstanarm's `plotfun` and `nreps` are other names for `type` and `ndraws`.
#' `group` and `x` may name columns of the data.
#'
#' The default `type` is `"dens_overlay"`. For a discrete response it is
#' `"bars"`, or `"ecdf_overlay"` if counts pass 500. The default `ndraws` suits
#' the plot, and falls as the rows grow. `"error_binned"` and the calibration
#' plots set the response against its expectation, and take a binomial response
#' as a proportion. The `"loo_*"` types use the weights of `loo()`.
#'
#' The `mcmc_*()` plots see a fit's columns. To plot group effects, give them
#' `posterior::as_draws(fit)`.
#'
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + Diet + (1 | Chick), ChickWeight, seed = 1)
#' new <- data.frame(Time = c(10, 20), Diet = "1", Chick = "1", weight = 150)
#' @examplesIf requireNamespace("rstantools", quietly = TRUE)
#' rstantools::posterior_predict(fit, new, ndraws = 3)
#' rstantools::posterior_epred(fit, new, ndraws = 3)
#' rstantools::posterior_linpred(fit, newdata = new, ndraws = 3)
#' rstantools::log_lik(fit, new, ndraws = 3)
#' rstantools::predictive_error(fit, new, ndraws = 3)
#' rstantools::predictive_interval(fit, newdata = new)
#' rstantools::posterior_interval(fit)
#' rstantools::prior_summary(fit)
#' mean(rstantools::bayes_R2(fit))
#' @examplesIf requireNamespace("loo", quietly = TRUE)
#' pooled <- update(fit, . ~ Time + Diet)
#' loo::loo_compare(fit, pooled)
#' loo::waic(pooled)
#' @examplesIf requireNamespace("bayesplot", quietly = TRUE)
#' \donttest{
#' bayesplot::pp_check(fit, ndraws = 10)
#' }
#' @examplesIf requireNamespace("tidybayes", quietly = TRUE)
#' \donttest{
#' tidybayes::add_epred_draws(new, fit, ndraws = 3)
#' }
#' @name hgibbs_ecosystem
NULL
