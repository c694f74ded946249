#' The priors of a fit
#'
#' Lists the prior of every column, whether it was given or is a default.
#'
#' @section Default priors:
#' The defaults are proper and weak, and follow the data's units. Rescaling or
#' shifting the response or a predictor, or recoding a factor, changes
#' predictions only where it changes the model. They are set on *whitened*
#' columns: the model's own, made orthogonal with a mean square of one.
#'
#' Let `s` be the root mean square of the response, less any offset, about its
#' mean; about zero if the coefficients cannot fit a constant. With `se`, the
#' mean squared standard error is added to `s^2`.
#'
#' * Coefficients are jointly normal. They are centred on a fit of that mean,
#'   with sd `5 s` on each whitened column. `joint_normal(mean, sd)` shows one
#'   coefficient's margin. If you name some coefficients, the others keep this
#'   prior conditional on them.
#' * `sigma` is half-t with 3 degrees of freedom and scale `s`, which is
#'   weighted if there are `weights`.
#' * The sd of a term with one column, or of each column of a `||` term, is
#'   half-t with 3 degrees of freedom and scale `s` over the column's root mean
#'   square.
#' * The covariance of a correlated term of `q` whitened columns is
#'   `matrix_f(q, 3, 3 s^2 / q^2)`: Wishart with `q` degrees of freedom, given a
#'   scale matrix that is inverse Wishart with `q + 2` degrees of freedom and
#'   that multiple of the identity (Mulder and Pericchi, 2018). It is the
#'   half-t's counterpart for matrices.
#'
#' A Student response has the same, and `nu` is gamma(2, 0.1) above one. For the
#' other families, whose linear predictor has no units:
#'
#' * `s` is 1 for coefficients, which are centred on the link of the mean
#'   response, and 2.5 for sds. Columns are whitened over observations, so
#'   merging rows into trials or weights changes nothing.
#' * `shape` is inverse gamma(0.4, 0.3), whose long tail lets a negative
#'   binomial be nearly Poisson. `zi` is uniform.
#' * The threshold nearest the median response has the intercept's prior. Each
#'   other is its neighbour on that side, and a half-t gap with 3 degrees of
#'   freedom and scale 2.5. Naming some thresholds gives the rest Student t
#'   priors with those numbers, about zero.
#'
#' Naming any sd or correlation of a term puts all its priors on its reported
#' columns. Its other sds are then half-t, and its correlations LKJ(1).
#'
#' @param fit A fit from [gibbs_glmm()].
#' @return A data frame with a row for each column of the fit, and the text
#'   columns `parameter`, `prior` and `source` ("user" or "default").
#' @references Mulder and Pericchi (2018). The matrix-F prior for estimating and
#'   testing covariance matrices. *Bayesian Analysis* 13, 1193-1214.
#' @seealso [priors]
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight,
#'   prior = list(b_Time = prior_normal(10, 5)), seed = 1
#' )
#' priors_used(fit)
#' @export
priors_used <- function(fit) {
  model <- glmm_model(fit)
  data.frame(
    parameter = model$columns,
    prior = vapply(model$priors$used, format, ""),
    source = ifelse(model$priors$given, "user", "default")
  )
}
