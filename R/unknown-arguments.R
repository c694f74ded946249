# Refuses an argument that we do not have, and says what does its job here.

#' Advice on some of other packages' arguments
#' @param names A character vector: their names there.
#' @param ours A string: the argument that a function must have for the advice
#'   to apply.
#' @param ... The pieces of the advice. Without any, `ours` means the same.
#' @return A list with an element for each of `names`.
#' @noRd
hints <- function(names, ours, ...) {
  advice <- if (...length() > 0) paste(...) else paste0("use `", ours, "`.")
  sapply(names, function(x) c(ours = ours, advice = advice), simplify = FALSE)
}

# Obeying a hint must give the analysis that the other package would have run.
argument_hints <- c(
  hints(c("sample", "samples", "ndraws"), "draws"),
  hints(
    c("iter", "n.iter", "nitt", "niter", "iter_sampling"),
    "draws",
    "use `draws`, the number that each chain keeps after warm-up and thinning."
  ),
  hints(
    c("burnin", "burn", "n.burnin", "nburnin", "n.adapt", "iter_warmup"),
    "warmup"
  ),
  hints(c("n.chains", "n.chain", "nchains"), "chains"),
  hints("n.thin", "thin"),
  hints("inits", "init"),
  hints("start", "init", "use `init`, a list that is named by parameter."),
  hints(c("mc.cores", "n.cores", "threads", "parallel_chains"), "cores"),
  hints(
    c("verbose", "refresh", "silent"),
    "progress",
    "use `progress = FALSE` for a quiet run, or `TRUE` to follow it."
  ),
  hints(
    c("priors", "prior_intercept", "prior_aux", "prior_covariance"),
    "prior",
    "use `prior`, one list that is named by column or class; see ?priors."
  ),
  hints("prior_PD", "prior_only"),
  hints(
    "sample_prior",
    "prior_only",
    "for \"only\", use `prior_only = TRUE`. For \"yes\", fit the posterior",
    "without it, and draw from the prior in a second fit."
  ),
  hints("sei", "se"),
  hints("vi", "se", "it holds variances, so use `se = sqrt(vi)`."),
  hints(
    "mev",
    "se",
    "it holds variances, so use `se = sqrt(mev)`. For MCMCglmm's residual",
    "too, add (1 | row), where `row` numbers the rows."
  ),
  hints(
    "V",
    "se",
    "for a vector of variances, use `se = sqrt(V)`. Sampling errors that are",
    "correlated are not supported."
  ),
  hints("cov_ranef", "cov"),
  hints("data2", "cov", "give a known covariance as `cov = list(g = K)`."),
  hints(
    "R",
    "cov",
    "use `cov = list(g = cov2cor(K))`, since metafor scales `R` to",
    "correlations by default."
  ),
  hints(
    "ginverse",
    "cov",
    "it holds inverses, so use `cov = list(g = known_precision(Ainv))`."
  ),
  hints(
    "pedigree",
    "cov",
    "use `cov = list(animal = pedigree_precision(id, dam, sire))`, or put a",
    "tree in that list."
  ),
  hints(
    c("fixed", "random", "yi", "mods"),
    "formula",
    "write the whole model in `formula`, as in y ~ x + (1 | g)."
  ),
  hints(
    "ziformula",
    "family",
    "for ~ 1, use the family \"zero_inflated_poisson\" or",
    "\"zero_inflated_negbinomial\". Zero inflation cannot have predictors."
  ),
  hints(
    c("dispformula", "rcov"),
    "family",
    "the dispersion cannot have predictors or a covariance structure."
  ),
  hints(
    "contrasts",
    "formula",
    "set them on the factor, with `contrasts(data$f) <- `."
  ),
  hints(
    c("REML", "nAGQ"),
    "formula",
    "leave it out, since the draws are from the exact posterior."
  ),
  hints("pr", "keep_effects")
)

#' Refuse whatever is in `...`, without evaluating it
#' @param ... The caller's dots.
#' @noRd
refuse_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  name <- c(...names(), "")[1]
  if (is.na(name) || !nzchar(name)) {
    refuse("There is an unnamed argument too many; give it its name.")
  }
  refuse_argument(name, sys.function(sys.parent()))
}

# Beside `prior`, R takes MCMCglmm's `pr = TRUE` as short for `prior_only`.
refuse_false_abbreviation <- function() {
  as_written <- match.call(
    function(...) NULL,
    sys.call(sys.parent()),
    envir = parent.frame(2)
  )
  if ("pr" %in% names(as_written)) {
    refuse_argument("pr", sys.function(sys.parent()))
  }
}

#' @param name A string.
#' @param f The function that has no such argument.
#' @noRd
refuse_argument <- function(name, f) {
  known <- setdiff(names(formals(f)), "...")
  hint <- argument_hints[[name]]
  meant <- known[is_misspelling(name, known)]
  advice <- if (!is.null(hint) && hint[["ours"]] %in% known) {
    hint[["advice"]]
  } else if (length(meant) > 0) {
    paste0("use `", meant[1], "`.")
  } else {
    paste0("the arguments are ", enumerate(known, most = Inf), ".")
  }
  refuse("There is no argument `", name, "`; ", advice)
}

# A short name, or one with another start, is another argument and no slip.
is_misspelling <- function(name, known) {
  slips <- findInterval(pmin(nchar(name), nchar(known)), c(4, 7))
  drop(utils::adist(name, known, ignore.case = TRUE)) <= slips &
    startsWith(tolower(known), tolower(substr(name, 1, 1)))
}
