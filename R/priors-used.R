#' The priors of a fit
#'
#' Lists the prior of every column, whether it was given or is a default, with
#' its median and its central interval. A saved fit keeps the priors that it was
#' drawn under.
#'
#' @section Default priors:
#' The defaults are proper and weak, and take their centre and scale from a
#' rough fit of the coefficients alone. They follow the data's units: rescaling
#' or shifting the response or a predictor changes predictions only where it
#' changes the model. Since they depend on the data, give priors of your own for
#' a Bayes factor.
#'
#' In setting a scale, each row has a weight, so that rows which say little set
#' nothing. A row is also weighed down if a predictor lies more than five times
#' as far from its median as three quarters of the others do. *Whitened* columns
#' are the model's own, made orthogonal with a mean square of one under these
#' weights. None of this changes a row's weight in the likelihood.
#'
#' **Gaussian and Student.** The rough fit is least squares, weighted by
#' precision, and `s` is its residual sd. With `se`, the weights allow for that
#' spread, and `s` is at least the smallest `se` that leaves a residual. A
#' Student response's fit passes over rows that are wild within their groups.
#'
#' * Coefficients are jointly normal about the rough fit, with sd `10 s` on each
#'   whitened column. `joint_normal(mean, sd)` shows one coefficient's margin.
#'   If you name some coefficients, the others keep this prior conditional on
#'   them.
#' * `sigma` is half-t with 3 degrees of freedom and scale `s`. `nu` is
#'   gamma(2, 0.1) above one.
#'
#' **Other families.** The rough fit is Firth's (1993) logistic or Poisson
#' regression, and a row's weight is its hat value. For an ordinal response it
#' is of the split nearest the median; for the Gamma, least squares on the log.
#' Merging rows into trials or weights changes nothing. Here `s` is 2.5.
#'
#' * Coefficients are jointly normal, about the mean linear predictor and slopes
#'   of zero, with sd 5 on each whitened column. The prior is widened along the
#'   rough fit, by an sd of four times its distance from that centre, so that it
#'   never fights a clear signal.
#' * A direction that the data leave open is no part of that signal. A level
#'   with no events has a linear predictor of sd about 5, however many other
#'   rows and columns there are.
#' * `shape` is inverse gamma(0.4, 0.3), whose long tail lets a negative
#'   binomial be nearly Poisson. `zi` is uniform.
#' * The threshold nearest the median response has the intercept's prior. The
#'   span from the first threshold to the last is half-t with 3 degrees of
#'   freedom and scale 10, and the gaps' shares of it are Dirichlet(0.5), shown
#'   as `dirichlet_gap(0.5, 10)`. Naming some thresholds gives the rest
#'   `student_t(3, 0, 2.5)`.
#'
#' **Group terms.** Each sd is half-t with 3 degrees of freedom, and scale `s`
#' over its column's root mean square. Correlations are LKJ(1).
#'
#' In a correlated term these priors are on centred columns. Each column is
#' centred, and one that holds a continuous predictor is also made orthogonal to
#' the lower-order columns that a change of origin would add to it. So is a
#' column that nearly repeats earlier ones. A factor, or a predictor of zeros
#' and ones, keeps its contrasts, so that each of their sds can be near zero;
#' the prior then depends a little on the coding. A prior is shown with
#' `centred_` in its name where the reported column is not the centred one.
#'
#' Naming any sd or correlation of a term puts all its priors on its reported
#' columns. Its other sds are then half-t, and its correlations LKJ(1).
#'
#' @section Coefficients that the data do not settle:
#' If a level has no events, or a predictor separates the outcomes, the
#' likelihood keeps rising as a coefficient goes to infinity. The data then
#' bound it on one side, and only the prior on the other. One warning, of class
#' `hgibbs_separation`, names each such coefficient that has the default prior.
#' Report the bound that the data give, merge the level with another, or choose
#' a prior from what you know, such as `list(b = prior_normal(0, 2.5))`.
#'
#' @param fit A fit from [gibbs_glmm()].
#' @param level A number between 0 and 1: the probability in the interval.
#' @return A data frame with a row for each column of the fit. `parameter`,
#'   `prior` and `source` ("user" or "default") are text, and `lower`, `median`
#'   and `upper` are the prior's quantiles. Those of a column that has no simple
#'   prior of its own come from 10,000 draws, and are good to a few percent.
#' @references Firth (1993). Bias reduction of maximum likelihood estimates.
#'   *Biometrika* 80, 27-38.
#' @seealso [priors]
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight,
#'   prior = list(b_Time = prior_normal(10, 5)), seed = 1
#' )
#' priors_used(fit)
#' @export
priors_used <- function(fit, level = 0.95) {
  model <- glmm_model(fit)
  outside <- (1 - check_level(level)) / 2
  found <- with_seed(1, prior_quantiles(model, c(outside, 0.5, 1 - outside)))
  rounded_zero <- abs(found[, 2]) < 1e-10 * pmin(-found[, 1], found[, 3])
  data.frame(
    parameter = model$columns,
    prior = vapply(model$priors$used, format, ""),
    source = ifelse(model$priors$given, "user", "default"),
    lower = found[, 1],
    median = replace(found[, 2], rounded_zero, 0),
    upper = found[, 3]
  )
}
