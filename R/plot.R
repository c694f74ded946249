#' Plot a fit
#'
#' Draws in base graphics, and leaves the graphical parameters as they were.
#'
#' | `type` | shows |
#' | --- | --- |
#' | `"trace"` | each chain's trace, with its density beside it |
#' | `"intervals"` | means, with 50% and `level` intervals |
#' | `"effects"` | each grouping factor's effects, in order, with intervals |
#' | `"check"` | the response beside replicates that the model draws |
#'
#' The last two need a fit from [gibbs_glmm()]. The check compares densities for
#' a continuous response, and frequencies for counts and categories. For a
#' binary response it compares rates, among rows of similar fitted probability.
#'
#' Its diagonal marks where a rate equals that probability.
#'
#' A page has at most 12 traces, or fewer on a small device. Of more columns
#' than that, the default is those with the fewest effective draws; name
#' `parameters` to page through others.
#'
#' Every interval is labelled, so a long list continues in further panels and
#' pages. Use a larger device for fewer pages, and a file name such as
#' `"effects%d.png"` to keep them all. Of more than 400 intervals of one kind,
#' 400 evenly spaced ones are drawn, and the plot says so.
#'
#' @param x A fit from this package.
#' @param type A string from the table.
#' @param parameters `NULL`, or a character vector of columns, of classes such
#'   as `"b"` and `"sd"`, or of blocks; for `"effects"`, of grouping factors.
#' @param level A number between 0 and 1: the probability in each interval.
#' @param ask `TRUE` or `FALSE`: wait before each of several pages?
#' @param ... Nothing: an unknown argument is an error.
#' @return `x`, invisibly.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' plot(fit)
#' plot(fit, "intervals")
#' plot(fit, "effects")
#' plot(fit, "check")
#' @export
plot.hgibbs_fit <- function(
  x,
  type = c("trace", "intervals", "effects", "check"),
  parameters = NULL,
  level = 0.95,
  ask = grDevices::dev.interactive(),
  ...
) {
  refuse_dots(...)
  level <- check_level(level)
  check_flag(ask, "ask")
  pages <- switch(
    check_option(type, "type"),
    trace = trace_pages(x, parameters),
    intervals = interval_pages(x, parameters, level),
    effects = effect_pages(x, parameters, level),
    check = list(check_page(x, level))
  )
  asked <- grDevices::devAskNewPage(ask && length(pages) > 1)
  saved <- graphics::par(c("mfrow", "cex", "mar", "oma", "mgp", "tcl", "las"))
  on.exit({
    graphics::par(saved)
    grDevices::devAskNewPage(asked)
  })
  graphics::par(mgp = c(1.8, 0.45, 0), tcl = -0.25, las = 1)
  for (draw_page in pages) {
    draw_page()
  }
  invisible(x)
}

plot_colours <- c(
  dark = "#0B3C5D",
  main = "#2B7BBA",
  light = "#A9CCE8",
  guide = "grey70"
)

#' Functions that each call `draw()` on at most `most` of the items
#' @noRd
in_pages <- function(items, most, draw) {
  count <- ceiling(length(items) / most)
  pages <- split(items, ceiling(seq_along(items) * count / length(items)))
  lapply(pages, function(page) function() draw(page))
}

#' For each column of a fit, its class or its block
#' @noRd
column_kinds <- function(fit) {
  if (inherits(fit, "hgibbs_glmm")) {
    return(glmm_model(fit)$table$class)
  }
  variable_names(coda::varnames(fit))
}

#' The positions of the names that `parameters` picks; all if it is `NULL`
#' @param kinds A character vector: another name for each.
#' @noRd
pick_parameters <- function(parameters, names, kinds = names) {
  if (is.null(parameters)) {
    return(seq_along(names))
  }
  if (length(parameters) == 0 || !all(parameters %in% c(names, kinds))) {
    refuse(
      "`parameters` must be among ",
      enumerate(union(kinds, names), most = 20),
      "."
    )
  }
  unique(unlist(lapply(parameters, \(x) which(names == x | kinds == x))))
}
