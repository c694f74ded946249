# Refuses a formula that would be fitted with a meaning that was not intended.

#' The name of the function that `x` calls, without its package; or ""
#' @noRd
function_name <- function(x) {
  f <- if (is.call(x)) x[[1]]
  if (is_call_to(f, c("::", ":::"))) {
    f <- f[[3]]
  }
  if (is.name(f)) as.character(f) else ""
}

# Those of lme4 and glmmTMB.
covariance_structures <- c(
  c("us", "diag", "homdiag", "cs", "homcs", "toep", "homtoep", "rr"),
  c("ar1", "hetar1", "ou", "exp", "gau", "mat", "propto", "equalto")
)

# Any other function of (1 | g) is one too, since no logical or starts so.
is_covariance_structure <- function(x) {
  if (!is.call(x) || is_call_to(x, formula_operators)) {
    return(FALSE)
  }
  bars <- Filter(is_bar, as.list(x)[-1])
  starts_with_number <- function(bar) is.numeric(bar[[2]])
  length(bars) > 0 &&
    (function_name(x) %in% covariance_structures ||
      any(vapply(bars, starts_with_number, NA)))
}

frailties <- c("gamma", "gaussian", "t")

# Calls that other packages' fitting functions read in a way of their own. As
# ordinary functions, many give a column that would pass for a predictor.
special_calls <- list(
  list(
    names = c("cluster", "Error", "frailty", paste0("frailty.", frailties)),
    packages = "survival",
    remedy = "For an effect that varies by group, write (1 | g)."
  ),
  list(
    names = c("gr", "mm"),
    packages = "brms",
    remedy = paste(
      "Write a group term as (1 | g), with one grouping variable, and give a",
      "known covariance in `cov`."
    )
  ),
  list(
    names = "strata",
    packages = "survival",
    remedy = "For an intercept in each stratum, write factor(g) or (1 | g)."
  ),
  list(
    names = "ridge",
    packages = "survival",
    remedy = "Add the predictors themselves, and give them a `prior`."
  ),
  list(
    names = c("s", "t2", "te", "ti", "gp", "lo", "pb", "pspline"),
    packages = c("mgcv", "brms", "gam", "gamlss", "survival"),
    remedy = "For a curve without a penalty, write splines::ns(x, 4)."
  ),
  list(
    names = c("ar", "ma", "arma", "cosy", "unstr", "sar", "car", "fcor"),
    packages = c("brms", "stats"),
    remedy = "A known covariance among a factor's levels goes in `cov`."
  ),
  list(
    names = c("mo", "me", "mi", "cs", "cse", "mmc", "tt"),
    packages = c("brms", "survival"),
    remedy = "Without that call, the variable is an ordinary predictor."
  ),
  list(
    names = "lag",
    packages = "stats",
    remedy = "R's lag() shifts no values; make the lagged column in `data`."
  )
)

#' @param parts A list, as `split_formula()` gives it.
#' @return `parts`.
#' @noRd
check_special_calls <- function(parts) {
  designs <- c(list(parts$fixed), lapply(parts$bars, `[[`, "terms"))
  by <- flatten(lapply(parts$bars, `[[`, "by"))
  # As a grouping variable, strata() is only a factor.
  by <- by[vapply(by, function_name, "") != "strata"]
  for (x in Filter(is.call, c(flatten(lapply(designs, variables_of)), by))) {
    refuse_special_call(x, environment(parts$formula))
  }
  parts
}

refuse_special_call <- function(x, env) {
  name <- function_name(x)
  if (name == "offset" && !is.name(x[[1]])) {
    refuse(
      "`",
      label_of(x),
      "` would get a coefficient. Write offset() without its package."
    )
  }
  special <- Find(function(kind) name %in% kind$names, special_calls)
  if (!is.null(special) && comes_from(x[[1]], special$packages, env)) {
    refuse("The term `", label_of(x), "` is not supported. ", special$remedy)
  }
}

#' Whether a call's function is from one of `packages`, or is not found at all
#' @param f The function as written, with or without its package.
#' @noRd
comes_from <- function(f, packages, env) {
  if (!is.name(f)) {
    return(as.character(f[[2]]) %in% packages)
  }
  found <- get0(as.character(f), env, "function")
  is.null(found) ||
    environmentName(environment(found) %||% baseenv()) %in% packages
}

#' R adds an offset whatever its sign, and drops a term that it is a part of
#' @param x A right-hand side without group terms.
#' @noRd
refuse_misplaced_offsets <- function(x) {
  if (!"offset" %in% all.names(x) || !is_call_to(x, formula_operators)) {
    return()
  }
  parts <- summands(x)
  for (i in seq_along(parts$terms)) {
    term <- parts$terms[[i]]
    added <- parts$signs[i] > 0
    if (added && is_call_to(term, "(")) {
      refuse_misplaced_offsets(term[[2]])
    } else if (has_offset(term, alone = !added)) {
      refuse(
        "In `",
        if (!added) "- ",
        label_of(term),
        "`, an offset must be added to the rest, as in x + offset(-log(n))."
      )
    }
  }
}

#' @param alone `TRUE` or `FALSE`: does `x` count if it is only an offset?
#' @noRd
has_offset <- function(x, alone) {
  offsets <- vapply(formula_parts(x), is_call_to, NA, "offset")
  any(if (alone) offsets else offsets[-1])
}

# In a formula, ^ crosses terms, so that x^2 is x.
refuse_idle_powers <- function(x) {
  is_idle <- function(x) {
    is_call_to(x, "^") && !is_call_to(x[[2]], formula_operators)
  }
  idle <- if ("^" %in% all.names(x)) Find(is_idle, formula_parts(x))
  if (!is.null(idle)) {
    refuse(
      "In a formula, `",
      label_of(idle),
      "` is not a power. Write I(",
      label_of(idle),
      ")."
    )
  }
}

# terms() takes minutes over a formula that is far too wide. The count is rough,
# so one that is near the limit is left to `refuse_too_wide()`.
refuse_too_many_terms <- function(x) {
  if (count_terms(x) > 1.2 * most_coefficients) {
    refuse(
      "The formula has about ",
      count_of(count_terms(x)),
      " terms, and the limit is ",
      count_of(most_coefficients, "coefficient"),
      ". Use fewer predictors."
    )
  }
}

count_terms <- function(x) {
  if (!is_call_to(x, formula_operators)) {
    return(1)
  }
  if (is_call_to(x, c("+", "-"))) {
    parts <- summands(x)
    counts <- parts$signs * vapply(parts$terms, count_terms, 1)
    return(max(sum(counts[!duplicated(parts$terms)]), 0))
  }
  widest <- max(vapply(as.list(x)[-1], count_terms, 1))
  if (!is_call_to(x, "^") || !is_number(x[[3]])) {
    return(widest)
  }
  sum(choose(widest, seq_len(max(min(x[[3]], widest), 0))))
}
