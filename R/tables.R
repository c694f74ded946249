#' Tables of a fit in other packages
#'
#' broom's generics and the easystats packages accept a fit from [gibbs_glmm()].
#' `tidy()`, `glance()`, `model_parameters()` and bayestestR accept one from
#' [gibbs()] too, and treat all its columns as coefficients.
#'
#' @section broom:
#' `tidy()` has broom.mixed's columns. It gives posterior means, sds and central
#' intervals, and takes:
#'
#' | argument | meaning |
#' | --- | --- |
#' | `effects` | by default `"fixed"` and `"ran_pars"`; see below |
#' | `conf.int`, `conf.level` | whether to give intervals, and their level |
#' | `conf.method` | `"quantile"` or `"HPDinterval"` |
#' | `robust` | `TRUE` for medians and MADs |
#' | `exponentiate` | `TRUE` for median ratios, with delta-method errors |
#' | `scales` | for each of `effects`, `NA`; `"vcov"` for variances |
#' | `rhat`, `ess` | `TRUE` to add R-hat or the bulk effective sample size |
#' | `fix.intercept` | `FALSE` to write `Intercept` without parentheses |
#' | `pars` | for a fit from `gibbs()`, the columns to show |
#'
#' The other `effects` are `"ran_vals"`, the groups' effects; `"ran_coefs"`,
#' their coefficients; and `"auxiliary"`, the family's own parameters.
#'
#' `glance()` gives the size of the data and the chains, and the worst
#' diagnostics; `looic = TRUE` adds the estimates of `loo()`. `augment(fit,
#' newdata)` adds `.fitted`, `.se.fit`, `.lower` and `.upper` to the data, and
#' `.resid` for the rows that were fitted. Its other arguments go to
#' [predict.hgibbs_glmm()].
#'
#' @section bayestestR and parameters:
#' `describe_posterior()`, `hdi()`, `rope()` and their kin describe the
#' coefficients. The default ROPE and thresholds follow the response's scale, as
#' they do for brms. These arguments choose other parameters, here and in
#' `insight::get_parameters()`:
#'
#' * `effects`: `"random"` for the groups' sds and correlations, `"grouplevel"`
#'   for their effects, `"all"` for the fit's columns, or `"full"` for both the
#'   columns and the effects.
#' * `component`: `"all"` to include the family's own parameters, such as
#'   `sigma`, or `"distributional"` for those alone.
#' * `parameters`: regular expressions for the names.
#'
#' `model_parameters()` includes the family's own parameters by default, and
#' takes regular expressions as `keep` and `drop`. Its `exponentiate` acts on
#' the coefficients only. Standardised coefficients, Bayes factors and tables of
#' priors are refused: scale the data, or use [marginal_likelihood()] or
#' [priors_used()].
#'
#' @section performance and insight:
#' `r2()` gives the median of `bayes_R2()`, with the group effects and without.
#' `model_performance()` gives that, LOOIC, WAIC, the RMSE and `sigma`.
#' `r2_efron()` is that of the posterior mean predictions.
#' `get_predicted()` gives posterior means, with intervals if you give `ci`.
#'
#' `icc()` and `r2_nakagawa()` are ratios of the posterior mean variances in
#' `get_variance()`, and take no `ci`. A term's variance is averaged over the
#' rows, and a matrix in `cov` counts as having a unit diagonal. The residual
#' variance is:
#'
#' | family | variance |
#' | --- | --- |
#' | Gaussian | `sigma^2` |
#' | binomial, ordinal | that of the latent variable for one trial |
#' | Poisson | `log(1 + 1 / mean(y))` |
#' | negative binomial | `log(1 + 1 / mean(y) + 1 / shape)` |
#' | Gamma | `log(1 + 1 / shape)` |
#'
#' It is refused for other families, and for a model with `se`. For lme4's fits,
#' recent versions of insight divide the binomial variance by the mean number of
#' trials, which gives a larger ICC.
#'
#' insight needs the reformulas package to read group terms.
#' `compare_performance()` and `compare_parameters()` do not accept a fit.
#'
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + Diet + (1 | Chick), ChickWeight, seed = 1)
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' generics::tidy(fit, robust = TRUE)
#' generics::glance(fit)
#' head(generics::augment(fit))
#' @examplesIf requireNamespace("parameters", quietly = TRUE)
#' parameters::model_parameters(fit)
#' @examplesIf requireNamespace("performance", quietly = TRUE)
#' performance::r2(fit)
#' @seealso [hgibbs_emmeans], [hgibbs_ecosystem]
#' @name hgibbs_tables
NULL
