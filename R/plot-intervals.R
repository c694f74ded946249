# Interval plots, of a fit's columns and of its group effects.

most_intervals <- 400

# Kinds of column differ in their units, so each has an axis of its own.
interval_pages <- function(fit, parameters, level) {
  kinds <- column_kinds(fit)
  columns <- pick_parameters(parameters, coda::varnames(fit), kinds)
  panels <- split(columns, factor(kinds[columns], unique(kinds[columns])))
  draws <- draws_matrix(fit)
  in_pages(panels, 6, function(page) {
    heights <- pmin(lengths(page), 30)
    heights <- heights + max(2, sum(heights) / 7)
    graphics::layout(matrix(seq_along(page)), heights = heights)
    graphics::par(cex = 0.8, oma = c(1.2, 0, 0, 0))
    margin <- label_margin(colnames(draws)[unlist(page)])
    for (panel in page) {
      shown <- panel[evenly_spaced(length(panel), most_intervals)]
      graphics::par(mar = c(1.7, margin, 0.4, 1))
      draw_intervals(interval_table(draws[, shown, drop = FALSE], level))
    }
    interval_note(level)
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
  panels <- flatten(Map(
    function(positions, group) {
      lapply(seq_len(ncol(positions)), function(j) {
        list(
          positions = positions[, j],
          title = paste0(group, ": ", colnames(positions)[j])
        )
      })
    },
    factors,
    names(factors)
  ))
  in_pages(panels, 6, function(page) {
    down <- if (length(page) > 3) 2 else 1
    graphics::par(mfrow = c(down, ceiling(length(page) / down)))
    graphics::par(cex = 0.8, oma = c(1.2, 0, 0, 0))
    for (panel in page) {
      draw_caterpillar(panel$positions, panel$title, effects, level)
    }
    interval_note(level)
  })
}

draw_caterpillar <- function(positions, title, effects, level) {
  positions <- positions[order(effects$mean[positions], decreasing = TRUE)]
  positions <- positions[evenly_spaced(length(positions), most_intervals)]
  draws <- t(effects$values[positions, , drop = FALSE])
  colnames(draws) <- names(positions)
  table <- interval_table(draws, level)
  table$estimate <- effects$mean[positions]
  graphics::par(mar = c(1.7, label_margin(table$label), 1.5, 0.7))
  draw_intervals(table)
  panel_title(title)
}

interval_table <- function(draws, level) {
  outer <- summarise_draws(unname(draws), level)
  inner <- summarise_draws(unname(draws), 0.5)
  c(outer, list(from = inner$lower, to = inner$upper, label = colnames(draws)))
}

#' The lines of left margin that some labels need in the next panel
#' @noRd
label_margin <- function(labels) {
  most <- 0.4 * graphics::par("din")[1] / graphics::par("mfrow")[2]
  inches <- max(graphics::strwidth(fit_labels(labels, most), "inches"))
  1 + inches / (graphics::par("cin")[2] * graphics::par("cex"))
}

draw_intervals <- function(table) {
  at <- rev(seq_along(table$label))
  graphics::plot.new()
  graphics::plot.window(
    range(table$lower, table$upper, table$estimate),
    c(0.3, max(at) + 0.7),
    yaxs = "i"
  )
  # The share of a line of text that each interval has.
  room <- graphics::par("pin")[2] / max(at) / graphics::strheight("M", "inches")
  size <- min(1, max(0.25, room / 1.5))
  graphics::abline(v = 0, col = plot_colours["guide"], lty = 2)
  thin <- plot_colours[if (size < 0.5) "light" else "main"]
  graphics::segments(table$lower, at, table$upper, at, thin)
  graphics::segments(
    table$from,
    at,
    table$to,
    at,
    plot_colours["main"],
    lwd = 4 * size,
    lend = "butt"
  )
  graphics::points(
    table$estimate,
    at,
    pch = 16,
    cex = size,
    col = plot_colours["dark"]
  )
  graphics::axis(1)
  named <- seq(1, max(at), by = ceiling(1.3 * max(size, 0.7) / room))
  graphics::mtext(
    fit_labels(table$label[named], graphics::par("mai")[2]),
    side = 2,
    line = 0.4,
    at = at[named],
    cex = graphics::par("cex") * max(size, 0.7)
  )
  graphics::box(bty = "l")
}

interval_note <- function(level) {
  graphics::mtext(
    paste0("Posterior means, with 50% and ", 100 * level, "% intervals"),
    side = 1,
    outer = TRUE,
    cex = 0.8
  )
}
