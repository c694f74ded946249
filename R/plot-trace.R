# Traces, each with its density on the same vertical axis.

traces_per_page <- 12

trace_pages <- function(fit, parameters) {
  names <- coda::varnames(fit)
  columns <- pick_parameters(parameters, names, column_kinds(fit))
  note <- NULL
  if (is.null(parameters) && length(columns) > traces_per_page) {
    worst <- order(diagnose(fit)[, "ess_bulk"])
    columns <- sort(worst[seq_len(traces_per_page)])
    note <- paste(
      "The",
      traces_per_page,
      "of",
      count_of(length(names)),
      "columns with the fewest effective draws"
    )
  }
  in_pages(columns, traces_per_page, function(page) {
    across <- if (length(page) > 4) 2 else 1
    cells <- seq_len(2 * across * ceiling(length(page) / across))
    graphics::layout(
      matrix(cells, ncol = 2 * across, byrow = TRUE),
      widths = rep(c(4, 1), across)
    )
    graphics::par(cex = 0.75, oma = c(1.2, 0, 0, 0))
    for (j in page) {
      draw_trace(lapply(fit, function(chain) chain[, j]), names[j])
    }
    graphics::mtext(
      paste(c("Sweep", note), collapse = ". "),
      side = 1,
      outer = TRUE,
      cex = 0.75
    )
  })
}

#' @param chains A list of `mcmc` vectors.
#' @noRd
draw_trace <- function(chains, name) {
  colours <- grDevices::hcl.colors(length(chains), "Dark 3")
  sweeps <- c(stats::time(chains[[1]]))
  values <- do.call(cbind, lapply(chains, as.vector))
  shown <- evenly_spaced(length(sweeps), 4000)
  graphics::par(mar = c(1.6, 3.8, 1.3, 0))
  graphics::matplot(
    sweeps[shown],
    values[shown, , drop = FALSE],
    type = if (length(shown) > 1) "l" else "p",
    lty = 1,
    lwd = 0.5,
    col = grDevices::adjustcolor(colours, 0.7),
    ylim = range(values),
    ann = FALSE,
    bty = "l"
  )
  panel_title(name)

  graphics::par(mar = c(1.6, 0, 1.3, 0.5))
  graphics::plot.new()
  if (length(sweeps) > 1 && diff(range(values)) > 0) {
    curves <- density_curves(values, stats::bw.nrd0(values[, 1]), range(values))
    graphics::plot.window(c(0, max(curves$y)), range(values))
    graphics::matlines(curves$y, curves$x, lty = 1, col = colours)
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
