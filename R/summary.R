# Summaries that every kind of fit shares.

#' Summarise a fit
#'
#' `summary()` gives each column's posterior mean, sd and central interval, with
#' the diagnostics of [hgibbs_convergence]. `print()` shows the same, and
#' `confint()` gives the intervals alone.
#'
#' @param object,x A fit from this package; for `print()`, or its summary.
#' @param level A number between 0 and 1: the probability in each interval.
#' @param parm A character or numeric vector: the columns to give.
#' @param digits A whole number: the significant digits to show.
#' @param ... Nothing: an unknown argument is an error, except in `print()`.
#' @return `summary()` gives a data frame with a row for each column of the fit,
#'   and the columns `estimate`, `sd`, `lower`, `upper`, `rhat`, `ess_bulk` and
#'   `ess_tail`. `confint()` gives a matrix of two columns.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' print(fit, digits = 2)
#' summary(fit, level = 0.9)
#' confint(fit, "b_Time")
#' @export
summary.hgibbs_fit <- function(object, level = 0.95, ...) {
  refuse_dots(...)
  found <- diagnose(object)
  structure(
    cbind(summarise_draws(draws_matrix(object), check_level(level)), found),
    heading = c(
      describe_model(fit_record(object)$model),
      describe_chains(object),
      paste0("Posterior means, sds and ", 100 * level, "% central intervals:")
    ),
    problem = convergence_problem(found, object),
    class = c("hgibbs_summary", "data.frame")
  )
}

#' @rdname summary.hgibbs_fit
#' @export
print.hgibbs_fit <- function(x, digits = 3, ...) {
  print(summary(x), digits = digits)
  invisible(x)
}

#' @rdname summary.hgibbs_fit
#' @export
print.hgibbs_summary <- function(x, digits = 3, ...) {
  digits <- check_count(digits, "digits", most = 15)
  writeLines(wrap_lines(attr(x, "heading")))
  writeLines(table_lines(format_summary(x, digits)))
  writeLines(strwrap(attr(x, "problem")))
  invisible(x)
}

#' @rdname summary.hgibbs_fit
#' @importFrom stats confint
#' @export
confint.hgibbs_fit <- function(
  object,
  parm = coda::varnames(object),
  level = 0.95,
  ...
) {
  refuse_dots(...)
  draws <- draws_matrix(object)
  if (!is.numeric(parm) && !is.character(parm)) {
    refuse("`parm` must be names or numbers of columns.")
  }
  known <- if (is.numeric(parm)) seq_len(ncol(draws)) else colnames(draws)
  if (!all(parm %in% known)) {
    refuse("The fit has no column ", enumerate(setdiff(parm, known)), ".")
  }
  chosen <- draws[, match(parm, known), drop = FALSE]
  limits <- as.matrix(summarise_draws(chosen, check_level(level))[3:4])
  colnames(limits) <- paste(format(50 + c(-50, 50) * level, trim = TRUE), "%")
  limits
}

#' Lines of text that say what model was fitted
#' @noRd
describe_model <- function(model) UseMethod("describe_model")

describe_chains <- function(fit) {
  paste0(
    "Draws: ",
    count_of(length(fit), "chain"),
    " of ",
    count_of(coda::niter(fit)),
    " (sweeps ",
    count_of(stats::start(fit)),
    " to ",
    count_of(stats::end(fit)),
    if (coda::thin(fit) > 1) paste0(", one in ", coda::thin(fit)),
    ")\n"
  )
}

#' All chains' draws in one plain matrix
#' @noRd
draws_matrix <- function(fit) do.call(rbind, lapply(fit, unclass))

#' A data frame with a row for each column of a matrix of draws
#' @noRd
summarise_draws <- function(draws, level) {
  table <- summary_table(summarise_columns(draws, central_limits(level)))
  `.rowNamesDF<-`(table, make.names = NA, colnames(draws))
}

central_limits <- function(level) 0.5 + c(-0.5, 0.5) * level

summary_columns <- c("estimate", "sd", "lower", "upper")

#' A matrix of those four columns as a data frame
#' @noRd
summary_table <- function(x) {
  list2DF(lapply(stats::setNames(1:4, summary_columns), function(j) x[, j]))
}

#' A summary as text. Rows differ in their units, so each is rounded to suit
#' its own sd.
#' @noRd
format_summary <- function(x, digits) {
  sd <- x[["sd"]] %||% rep(NA, nrow(x))
  decimals <- digits - 1 - floor(log10(sd))
  fixed <- is.finite(decimals) & abs(decimals) <= 9
  text <- vapply(
    if (nrow(x) > 0) names(x),
    function(name) {
      value <- x[[name]]
      switch(
        name,
        rhat = sprintf("%.2f", value),
        ess_bulk = ,
        ess_tail = sprintf("%.0f", value),
        ifelse(
          fixed & is.numeric(value),
          sprintf(
            "%.*f",
            as.integer(pmax(ifelse(fixed, decimals, 0), 0)),
            value
          ),
          vapply(value, format, "", digits = digits + 1)
        )
      )
    },
    character(nrow(x))
  )
  matrix(text, nrow(x), ncol(x), dimnames = dimnames(x))
}

#' The positions of at most `most` of `count` things, with both ends
#' @noRd
evenly_spaced <- function(count, most) {
  round(seq(1, count, length.out = min(count, most)))
}
