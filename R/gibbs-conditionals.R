# Reads the formulas of gibbs(). A block is a list of:
#   name       a string
#   kind       a key of the C++ table, "slice", "custom" or "compiled"
#   label      what the user called that kind
#   support    "continuous", "discrete", "simplex", "symmetric" or "unknown"
#   arguments  a named list of the expressions that an update needs
#   density    a list of one expression, `log_density`, or an empty one
#   env        where those expressions find what is not a block or data
#   origin     for a compiled block, where its code comes from

#' The conditionals of gibbs()
#'
#' These names have their meaning only as the outermost call of a formula in
#' [gibbs()]; they are not functions. An invalid parameter is an error that
#' gives the block, the argument, the chain and the cycle.
#'
#' @section Independent elements:
#' Each parameter is one number, or one for each element of the block.
#'
#' * `normal(mean, sd, lower = -Inf, upper = Inf)`, truncated to the bounds.
#' * `gamma(shape, rate)`, with mean `shape / rate`.
#' * `inv_gamma(shape, scale)`, the reciprocal of `gamma(shape, rate = scale)`.
#' * `beta(shape1, shape2)`.
#' * `poisson(lambda)`, `bernoulli(prob)` and `binomial(size, prob)`.
#' * `categorical(prob)` or `categorical(log_prob = )`, with values 1 to K. The
#'   weights need not be normalised. They are a vector that all elements share,
#'   or a matrix with a row for each element.
#'
#' With a very small shape, a draw may lie nearer to zero or one than a double
#' can. It then takes a value just inside the support, such as 2.2e-308.
#'
#' @section Vectors and matrices:
#' * `multi_normal(mean, cov)` or `multi_normal(mean, precision = )`.
#' * `wishart(df, scale)`, with mean `df * scale`.
#' * `inv_wishart(df, scale)`, with mean `scale / (df - p - 1)` for a p x p
#'   matrix.
#' * `dirichlet(alpha)`.
#'
#' @section Any other conditional:
#' In `log_density`, the block's name is the value at which to evaluate it.
#'
#' * `slice(log_density, lower = -Inf, upper = Inf)` takes a slice-sampling step
#'   (Neal, 2003) on a continuous density that is known up to a constant. If
#'   `log_density` is one number, the elements move one after another. If it has
#'   a term for each element, they must be independent given the other blocks,
#'   and they move together, which is much faster. It is evaluated only strictly
#'   inside the bounds. It must be finite at the current value; elsewhere, `NaN`
#'   counts as no density.
#' * `custom(draw, log_density, support)` evaluates `draw`, any R expression
#'   that gives the block's new value. `log_density` is optional, and must be
#'   normalised: one number, or terms to be summed, one for each element. The
#'   check of [gibbs()] compares it with the draws.
#'   `support` is optional too: `"continuous"`, `"discrete"`, `"simplex"` or
#'   `"symmetric"`. The last two decide the block's columns. A `draw` that uses
#'   no random numbers stores a function of the other blocks.
#' * [compiled()] runs a block that is written in C++.
#'
#' @references Neal (2003). Slice sampling. *Annals of Statistics* 31, 705-767.
#' @examples
#' # Tumours in groups of rats: a beta-binomial model. The concentration `k` has
#' # an exponential prior and no standard conditional.
#' gibbs(
#'   list(
#'     p ~ beta(0.15 * k + y, 0.85 * k + n - y),
#'     k ~ slice(
#'       sum(dbeta(p, 0.15 * k, 0.85 * k, log = TRUE)) - k / 10,
#'       lower = 0
#'     ),
#'     spread ~ custom(sd(p))
#'   ),
#'   init = list(p = rep(0.2, 6), k = 10, spread = 0),
#'   data = list(y = c(0, 1, 2, 4, 6, 9), n = c(20, 19, 25, 20, 22, 24)),
#'   keep = c("k", "spread"), draws = 2000, seed = 1
#' )
#' @name conditionals
NULL

# Each form's `defaults` are NA for an argument that must be given.
special_forms <- list(
  list(
    kind = "slice",
    name = "slice",
    support = "continuous",
    defaults = list(log_density = NA, lower = -Inf, upper = Inf)
  ),
  list(
    kind = "custom",
    name = "custom",
    defaults = list(draw = NA, log_density = NULL, support = NULL)
  )
)

parse_blocks <- function(blocks) {
  if (inherits(blocks, "formula")) {
    blocks <- list(blocks)
  }
  if (!is.list(blocks) || length(blocks) == 0) {
    refuse("`blocks` must be a list of formulas, one for each block.")
  }
  forms <- c(list_distributions(), special_forms)
  blocks <- lapply(unname(blocks), parse_block, forms)
  names(blocks) <- vapply(blocks, `[[`, "", "name")
  check_named_list(blocks, "blocks")
}

parse_block <- function(formula, forms) {
  if (
    !inherits(formula, "formula") ||
      length(formula) != 3 ||
      !is.symbol(formula[[2]])
  ) {
    refuse(
      "Each of `blocks` must be a formula with one name on its left, such as ",
      "`beta ~ gamma(a, b)`."
    )
  }
  name <- as.character(formula[[2]])
  env <- environment(formula) %||% globalenv()
  block <- within_block(name, parse_conditional(formula[[3]], env, forms))
  c(list(name = name, env = env), block)
}

#' Evaluate `code`, and put a block's name before any error
#' @noRd
within_block <- function(name, code) {
  tryCatch(code, error = function(e) {
    refuse("Block `", name, "`: ", conditionMessage(e))
  })
}

parse_conditional <- function(call, env, forms) {
  label <- if (is.call(call)) sub("^hgibbs::", "", deparse1(call[[1]])) else ""
  if (label == "compiled") {
    return(parse_compiled(call, env))
  }
  labels <- vapply(forms, `[[`, "", "name")
  if (!label %in% labels) {
    refuse(
      "the right side must be a call to one of ",
      enumerate(c(unique(labels), "compiled"), most = Inf),
      "."
    )
  }
  for (form in forms[labels == label]) {
    given <- match_form(call, form$defaults)
    if (!is.null(given)) {
      return(new_conditional(form, given, env))
    }
  }
  usages <- vapply(forms[labels == label], describe_form, "")
  refuse("write it as ", paste(usages, collapse = " or "), ".")
}

#' A call's arguments, with defaults; `NULL` if the call does not fit
#' @noRd
match_form <- function(call, defaults) {
  definition <- as.function(c(defaults, list(NULL)))
  matched <- tryCatch(match.call(definition, call), error = function(e) NULL)
  given <- as.list(matched)[-1]
  if (is.null(matched) || !all(required(defaults) %in% names(given))) {
    return(NULL)
  }
  defaults[names(given)] <- given
  defaults
}

required <- function(defaults) names(defaults)[is.na(defaults)]

describe_form <- function(form) {
  labels <- names(form$defaults)
  optional <- !labels %in% required(form$defaults)
  labels[optional] <- paste(labels[optional], "=", form$defaults[optional])
  paste0("`", form$name, "(", paste(labels, collapse = ", "), ")`")
}

new_conditional <- function(form, given, env) {
  list(
    kind = form$kind,
    label = form$name,
    support = form$support %||% check_support(eval(given$support, env)),
    arguments = given[setdiff(names(given), c("log_density", "support"))],
    density = if (!is.null(given$log_density)) given["log_density"] else list()
  )
}

check_support <- function(support) {
  if (is.null(support)) {
    return("unknown")
  }
  check_choice(
    support,
    "support",
    c("continuous", "discrete", "simplex", "symmetric")
  )
}

# Is its draw the user's own code?
is_own <- function(block) block$kind %in% c("custom", "compiled")

has_density <- function(block) {
  switch(
    block$kind,
    compiled = block$origin$has_density,
    custom = length(block$density) > 0,
    TRUE
  )
}
