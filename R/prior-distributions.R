# The priors that users can name. Each says what it can be put on:
#   line      a coefficient: its location, scale and degrees of freedom
#   positive  a positive parameter: a `prior_shape()`
#   probability  the same, for `zi`
#   unsquared    the same, for `shape` or `nu`, where `positive` is on a square

# For each shape of src/glmm/scalar_prior.cpp, with parameters `p`, the log of
# the constant that makes it integrate to one over what is above `x`.
shape_constants <- list(
  normal = function(p, x) {
    stats::dnorm(0, 0, p[2], log = TRUE) -
      stats::pnorm((p[1] - x) / p[2], log.p = TRUE)
  },
  student_t = function(p, x) {
    stats::dt(0, p[1], log = TRUE) -
      log(p[3]) -
      stats::pt((p[2] - x) / p[3], p[1], log.p = TRUE)
  },
  gamma = function(p, x) {
    p[1] *
      log(p[2]) -
      lgamma(p[1]) -
      stats::pgamma(x * p[2], p[1], lower.tail = FALSE, log.p = TRUE)
  },
  inv_gamma = function(p, x) {
    p[1] *
      log(p[2]) -
      lgamma(p[1]) -
      stats::pgamma(p[2] / x, p[1], log.p = TRUE)
  },
  root_inv_gamma = function(p, x) {
    log(2) +
      p[1] * log(p[2]) -
      lgamma(p[1]) -
      stats::pgamma(p[2] / x^2, p[1], log.p = TRUE)
  },
  beta = function(p, x) {
    -lbeta(p[1], p[2]) - stats::pbeta(1 - x, p[2], p[1], log.p = TRUE)
  }
)

prior_shape <- function(shape, parameters, above = 0) {
  list(
    shape = shape,
    parameters = parameters,
    log_constant = shape_constants[[shape]](parameters, above)
  )
}

#' Prior distributions
#'
#' These go in the `prior` list of [gibbs_glmm()]. A prior is literal: it is on
#' the reported column, in the data's own units, with no centring or scaling. On
#' a positive parameter it is truncated at zero, or for `nu` at one, and
#' renormalised. Priors on thresholds are renormalised for their order.
#'
#' A name in that list is a column of the fit, `sd_<group>`, `cor_<group>`, or a
#' class: `b` (every coefficient but the intercept), `sd` or `cor`. The most
#' specific wins, and `b_Intercept` covers an ordinal model's thresholds too.
#'
#' | prior | can be put on |
#' | --- | --- |
#' | `prior_normal()` | a coefficient, sd, `sigma`, `shape` or `nu` |
#' | `prior_student_t()`, `prior_cauchy()` | the same |
#' | `prior_exponential()`, `prior_gamma()` | an sd, `sigma`, `shape` or `nu` |
#' | `prior_inv_gamma()` | the square of an sd or `sigma`; `shape`, `nu` |
#' | `prior_lkj()` | a term's correlations |
#' | `prior_inv_wishart()` | `sd_<group>`; the density is of its covariance |
#' | `prior_matrix_f()` | the same |
#' | `prior_beta()` | `zi` |
#'
#' For a term of `q` columns, the inverse Wishart has the mean
#' `scale / (df - q - 1)`. The matrix-F (Mulder and Pericchi, 2018) is Wishart
#' with `q` degrees of freedom, given a scale matrix that is inverse Wishart
#' with `df + q - 1` degrees of freedom and `scale`. For one column, it makes
#' the sd half-t with `df` degrees of freedom and scale `sqrt(scale / df)`.
#'
#' @param mean,location A number: the centre.
#' @param sd,rate,df,shape,shape1,shape2 A positive number.
#' @param scale A positive number. For a prior on a covariance, a positive
#'   definite matrix in the order of the term's columns, or a number that
#'   multiplies the identity.
#' @param eta A positive number: 1 is uniform over correlation matrices, and
#'   more favours small correlations.
#' @return An object of class `hgibbs_prior`.
#' @references Mulder and Pericchi (2018). The matrix-F prior for estimating and
#'   testing covariance matrices. *Bayesian Analysis* 13, 1193-1214.
#' @seealso [priors_used()], which describes the defaults.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight,
#'   prior = list(
#'     b_Time = prior_normal(10, 5), sd = prior_exponential(0.1),
#'     cor = prior_lkj(2), sigma = prior_cauchy(0, 25)
#'   ),
#'   seed = 1
#' )
#' priors_used(fit)
#'
#' # The textbook conjugate priors, which are on variances
#' update(fit, prior = list(
#'   sd_Chick = prior_inv_wishart(4, diag(c(100, 10))),
#'   sigma = prior_inv_gamma(2, 100)
#' ))
#'
#' # A family's own parameters
#' gibbs_glmm(count ~ spray, InsectSprays, "zero_inflated_negbinomial",
#'   prior = list(
#'     b = prior_student_t(3, 0, 2), shape = prior_gamma(2, 0.1),
#'     zi = prior_beta(1, 9)
#'   ),
#'   seed = 1
#' )
#' @name priors
NULL

new_prior <- function(name, arguments, ...) {
  structure(
    list(name = name, arguments = arguments, ...),
    class = "hgibbs_prior"
  )
}

#' Check a prior's arguments
#' @param real A character vector: the names of any that may be negative.
#' @return A list of the calling function's arguments.
#' @noRd
prior_arguments <- function(real = character()) {
  frame <- parent.frame()
  names <- names(formals(sys.function(sys.parent())))
  sapply(names, simplify = FALSE, function(name) {
    check <- if (name %in% real) check_number else check_positive
    check(refuse_on_error(get(name, frame)), name)
  })
}

#' @rdname priors
#' @export
prior_normal <- function(mean = 0, sd) {
  arguments <- prior_arguments(real = "mean")
  new_prior(
    "normal",
    arguments,
    line = list(location = mean, scale = sd, df = Inf),
    positive = prior_shape("normal", c(mean, sd))
  )
}

#' @rdname priors
#' @export
prior_student_t <- function(df, location = 0, scale) {
  arguments <- prior_arguments(real = "location")
  student_prior("student_t", arguments, df, location, scale)
}

#' @rdname priors
#' @export
prior_cauchy <- function(location = 0, scale) {
  arguments <- prior_arguments(real = "location")
  student_prior("cauchy", arguments, 1, location, scale)
}

student_prior <- function(name, arguments, df, location, scale) {
  new_prior(
    name,
    arguments,
    line = list(location = location, scale = scale, df = df),
    positive = prior_shape("student_t", c(df, location, scale))
  )
}

#' @rdname priors
#' @export
prior_exponential <- function(rate) {
  arguments <- prior_arguments()
  new_prior(
    "exponential",
    arguments,
    positive = prior_shape("gamma", c(1, rate))
  )
}

#' @rdname priors
#' @export
prior_gamma <- function(shape, rate) {
  arguments <- prior_arguments()
  new_prior("gamma", arguments, positive = prior_shape("gamma", c(shape, rate)))
}

#' @rdname priors
#' @export
prior_inv_gamma <- function(shape, scale) {
  arguments <- prior_arguments()
  new_prior(
    "inv_gamma",
    arguments,
    positive = prior_shape("root_inv_gamma", c(shape, scale)),
    unsquared = prior_shape("inv_gamma", c(shape, scale))
  )
}

#' @rdname priors
#' @export
prior_beta <- function(shape1, shape2) {
  arguments <- prior_arguments()
  new_prior(
    "beta",
    arguments,
    probability = prior_shape("beta", c(shape1, shape2))
  )
}

#' @rdname priors
#' @export
prior_lkj <- function(eta = 1) {
  arguments <- prior_arguments()
  new_prior("lkj", arguments)
}

#' @rdname priors
#' @export
prior_inv_wishart <- function(df, scale) matrix_prior("inv_wishart", df, scale)

#' @rdname priors
#' @export
prior_matrix_f <- function(df, scale) matrix_prior("matrix_f", df, scale)

matrix_prior <- function(name, df, scale) {
  df <- check_positive(refuse_on_error(df), "df")
  if (length(refuse_on_error(scale)) == 1) {
    scale <- check_positive(scale, "scale")
  } else if (!is_positive_definite(scale)) {
    refuse("`scale` must be a symmetric, positive definite matrix.")
  }
  new_prior(name, list(df = df, scale = scale))
}

is_positive_definite <- function(x) {
  is.matrix(x) &&
    is.numeric(x) &&
    all(is.finite(x)) &&
    isSymmetric(unname(x)) &&
    !inherits(try(chol(x), silent = TRUE), "try-error")
}

#' @export
format.hgibbs_prior <- function(x, ...) {
  arguments <- vapply(
    x$arguments,
    function(value) {
      if (is.matrix(value)) {
        paste(nrow(value), "x", ncol(value), "matrix")
      } else {
        sprintf("%.6g", value)
      }
    },
    ""
  )
  paste0(x$name, "(", paste(arguments, collapse = ", "), ")")
}

#' @export
print.hgibbs_prior <- function(x, ...) {
  writeLines(paste0("prior_", format(x)))
  invisible(x)
}
