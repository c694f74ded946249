# Interval plots, of a fit's columns and of its group effects.

most_intervals <- 400

# The least height of a labelled row, and of what else a panel or a page needs.
interval_inches <- c(row = 0.105, margins = 0.55, note = 0.2, bars = 1.1)

# Kinds of column differ in their units, so each has an axis of its own.
interval_pages <- function(fit, parameters, level) {
  kinds <- column_kinds(fit)
  columns <- pick_parameters(parameters, coda::varnames(fit), kinds)
  by_kind <- split(columns, factor(kinds[columns], unique(kinds[columns])))
  draws <- draws_matrix(fit)
  panels <- flatten(lapply(by_kind, function(kind) {
    shown <- kind[evenly_spaced(length(kind), most_intervals)]
    table <- interval_table(draws[, shown, drop = FALSE], level)
    interval_panels(table, NULL, length(kind))
  }))
  heights <- vapply(panels, panel_inches, 1)
  lapply(split(seq_along(panels), fill_pages(heights)), function(page) {
    function() {
      graphics::layout(matrix(seq_along(page)), heights = heights[page])
      draw_panels(panels[page], level, across = 1, aligned = TRUE)
    }
  })
}

page_inches <- function() graphics::par("din")[2] - interval_inches[["note"]]

panel_inches <- function(panel) {
  margins <- if (is.null(panel$title)) 0.4 else interval_inches[["margins"]]
  margins + interval_inches[["row"]] * panel$rows
}

#' For each of some panels, stacked in order, the number of its page
#' @noRd
fill_pages <- function(heights) {
  page <- rep(1, length(heights))
  for (i in seq_along(heights)[-1]) {
    earlier <- seq_len(i - 1)
    used <- sum(heights[earlier][page[earlier] == page[i - 1]])
    page[i] <- page[i - 1] + (used + heights[i] > page_inches())
  }
  page
}

#' Cut a table into panels with one axis, each with room to label every row
#' @param title A string, or `NULL`.
#' @param total A whole number: how many rows the table was picked from.
#' @return For each, a list of `table`, `title`, `limits`, and `rows` of room.
#' @noRd
interval_panels <- function(table, title, total) {
  room <- page_inches() - interval_inches[["margins"]]
  most <- max(1, floor(room / interval_inches[["row"]]))
  count <- nrow(table)
  rows <- ceiling(count / ceiling(count / most))
  limits <- range(table[c("lower", "upper", "estimate")])
  parts <- split(seq_len(count), ceiling(seq_len(count) / rows))
  lapply(seq_along(parts), function(i) {
    words <- c(
      title,
      if (total > count) paste0("(", count, " of ", count_of(total), " shown)"),
      if (length(parts) > 1) paste0(i, "/", length(parts))
    )
    list(
      table = table[parts[[i]], ],
      title = if (length(words) > 0) paste(words, collapse = " "),
      limits = limits,
      rows = rows
    )
  })
}

effect_pages <- function(fit, parameters, level) {
  model <- glmm_model(fit)
  if (length(model$groups) == 0) {
    refuse("The model has no group effects to plot.")
  }
  effects <- require_effects(fit_record(fit))
  factors <- by_factor(model, identity)
  factors <- factors[pick_parameters(parameters, names(factors))]
  by_column <- function(positions, group) {
    flatten(lapply(colnames(positions), function(column) {
      own <- stats::setNames(positions[, column], rownames(positions))
      table <- effect_intervals(own, effects, level)
      interval_panels(table, paste0(group, ": ", column), length(own))
    }))
  }
  panels <- flatten(Map(by_column, factors, names(factors)))
  most <- most_panels(panels)
  pages <- split(panels, ceiling(seq_along(panels) / prod(most)))
  down <- ceiling(length(pages[[1]]) / most[["across"]])
  across <- ceiling(length(pages[[1]]) / down)
  lapply(pages, function(page) {
    function() {
      graphics::par(mfrow = c(down, across))
      draw_panels(page, level, across, aligned = FALSE)
    }
  })
}

#' How many of these panels fit down and across a page
#' @noRd
most_panels <- function(panels) {
  width <- interval_inches[["bars"]] +
    text_inches(panel_labels(panels), cex = 0.6 / graphics::par("cex"))
  height <- max(1.5, vapply(panels, panel_inches, 1))
  fitting <- c(down = page_inches(), across = graphics::par("din")[1]) %/%
    c(height, width)
  pmax(fitting, 1)
}

panel_labels <- function(panels) {
  unlist(lapply(panels, function(panel) panel$table$label))
}

effect_intervals <- function(positions, effects, level) {
  positions <- positions[order(effects$mean[positions], decreasing = TRUE)]
  positions <- positions[evenly_spaced(length(positions), most_intervals)]
  draws <- t(effects$values[positions, , drop = FALSE])
  colnames(draws) <- names(positions)
  table <- interval_table(draws, level)
  table$estimate <- effects$mean[positions]
  table
}

interval_table <- function(draws, level) {
  table <- summarise_draws(unname(draws), level)
  table[c("from", "to")] <- summarise_draws(unname(draws), 0.5)[3:4]
  table$label <- readable(colnames(draws))
  table
}

#' Draw a page whose layout is set
#' @param across A whole number: the panels in a row.
#' @param aligned `TRUE` or `FALSE`: give all the panels the same margins?
#' @noRd
draw_panels <- function(panels, level, across, aligned) {
  graphics::par(cex = 0.8, oma = c(1.2, 0, 0, 0))
  width <- graphics::par("din")[1] / across
  height <- page_inches() / if (aligned) 1 else graphics::par("mfrow")[1]
  room <- max(0.4 * width, min(0.65 * width, width - interval_inches[["bars"]]))
  for (panel in panels) {
    peers <- if (aligned) panels else list(panel)
    # Labels shrink, to three quarters at most, before any is cut.
    cex <- max(0.75, min(1, room / text_inches(panel_labels(peers))))
    cex <- min(cex, label_size(peers, height))
    ticks <- lapply(peers, function(x) names(axis_ticks(x$limits)))
    labels <- fit_labels(panel_labels(peers), room, cex)
    top <- if (is.null(panel$title)) 0.4 else 1.5
    set_margins(unlist(ticks), labels, 1.7, top, cex)
    panel$table$label <- labels[match(panel$table$label, panel_labels(peers))]
    draw_intervals(panel, cex)
  }
  page_note(
    paste0("Posterior means, with 50% and ", 100 * level, "% intervals")
  )
}

#' The largest labels, relative to `par("cex")`, that the rows have room for
#' @param height A number: the inches that the panels share.
#' @noRd
label_size <- function(panels, height) {
  needed <- sum(vapply(panels, panel_inches, 1))
  row <- interval_inches[["row"]] * height / needed
  row * 72 / (1.05 * graphics::par("ps") * graphics::par("cex"))
}

draw_intervals <- function(panel, cex) {
  table <- panel$table
  at <- panel$rows + 1 - seq_len(nrow(table))
  graphics::plot.new()
  graphics::plot.window(panel$limits, c(0.4, panel$rows + 0.6), yaxs = "i")
  graphics::abline(h = at, col = "grey92")
  graphics::abline(v = 0, col = plot_colours["guide"], lty = 2)
  colour <- plot_colours["main"]
  graphics::segments(table$lower, at, table$upper, at, colour)
  graphics::segments(table$from, at, table$to, at, colour, lwd = 3, lend = 1)
  graphics::points(
    table$estimate,
    at,
    pch = 16,
    cex = cex,
    col = plot_colours["dark"]
  )
  draw_axis(1, axis_ticks(panel$limits))
  size <- cex * graphics::par("cex")
  graphics::mtext(table$label, side = 2, line = 0.4, at = at, cex = size)
  graphics::box(bty = "l")
  if (!is.null(panel$title)) {
    panel_title(panel$title)
  }
}
