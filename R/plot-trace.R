# Traces, each with its density on the same vertical axis.

traces_per_page <- function() {
  fitting <- (graphics::par("din") - c(0, 0.2)) %/% c(2.2, 0.62)
  pmax(pmin(c(across = fitting[1], down = fitting[2]), c(2, 6)), 1)
}

trace_pages <- function(fit, parameters) {
  names <- coda::varnames(fit)
  columns <- pick_parameters(parameters, names, column_kinds(fit))
  most <- traces_per_page()
  note <- NULL
  if (is.null(parameters) && length(columns) > prod(most)) {
    worst <- order(diagnose(fit)[, "ess_bulk"])
    columns <- sort(worst[seq_len(prod(most))])
    note <- paste(
      "The",
      prod(most),
      "of",
      count_of(length(names)),
      "columns with the fewest effective draws"
    )
  }
  in_pages(columns, prod(most), function(page) {
    across <- if (length(page) > min(4, most[["down"]])) most[["across"]] else 1
    cells <- seq_len(2 * across * ceiling(length(page) / across))
    graphics::layout(
      matrix(cells, ncol = 2 * across, byrow = TRUE),
      widths = rep(c(4, 1), across)
    )
    graphics::par(cex = 0.75, oma = c(1.2, 0, 0, 0))
    traces <- lapply(page, function(j) {
      do.call(cbind, lapply(fit, function(chain) as.vector(chain[, j])))
    })
    ticks <- unlist(lapply(traces, \(x) names(axis_ticks(range(x), 3))))
    for (i in seq_along(page)) {
      set_margins(NULL, ticks, 1.6, 1.3, right = 0)
      draw_trace(c(stats::time(fit[[1]])), traces[[i]])
      panel_title(names[page[i]], span = 1.25, among = names[page])
      draw_side_density(traces[[i]])
    }
    page_note(paste(c("Sweep", note), collapse = ". "))
  })
}

chain_colours <- function(values) grDevices::hcl.colors(ncol(values), "Dark 3")

#' @param values A matrix with a column for each chain.
#' @noRd
draw_trace <- function(sweeps, values) {
  shown <- evenly_spaced(length(sweeps), 4000)
  graphics::matplot(
    sweeps[shown],
    values[shown, , drop = FALSE],
    type = if (length(shown) > 1) "l" else "p",
    lty = 1,
    lwd = 0.5,
    col = grDevices::adjustcolor(chain_colours(values), 0.7),
    ylim = range(values),
    ann = FALSE,
    axes = FALSE
  )
  graphics::box(bty = "l")
  draw_axis(1, axis_ticks(range(sweeps)))
  draw_axis(2, axis_ticks(range(values), 3))
}

draw_side_density <- function(values) {
  graphics::par(mar = c(1.6, 0, 1.3, 0.5))
  graphics::plot.new()
  if (nrow(values) > 1 && diff(range(values)) > 0) {
    curves <- density_curves(values, stats::bw.nrd0(values[, 1]), range(values))
    graphics::plot.window(c(0, max(curves$y)), range(values))
    graphics::matlines(curves$y, curves$x, lty = 1, col = chain_colours(values))
  }
}

#' The density of each column on one grid: a list of `x` and the matrix `y`
#' @noRd
density_curves <- function(values, bandwidth, limits) {
  y <- apply(values, 2, function(x) {
    stats::density(x, bandwidth, from = limits[1], to = limits[2], n = 256)$y
  })
  list(x = seq(limits[1], limits[2], length.out = 256), y = y)
}
