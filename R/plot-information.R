# The Gibbs cycle, with the information that each step hands on.

#' @rdname print.hgibbs_information
#' @export
plot.hgibbs_information <- function(x, digits = 2, main = NULL, ...) {
  refuse_dots(...)
  if (!is_whole_table(x)) {
    refuse("`x` must have the columns that `block_information()` gave it.")
  }
  digits <- check_count(digits, "digits", least = 0, most = 15)
  saved <- graphics::par(mar = c(2, 0.5, 3, 0.5), xpd = NA)
  on.exit(graphics::par(saved))
  graphics::plot.new()
  graphics::plot.window(c(-1.65, 1.65), c(-1.35, 1.35), asp = 1)
  width <- graphics::par("pin")[1]
  main <- main %||% cycle_title(attr(x, "sampler"))
  wide <- max(graphics::strwidth(main, "inches", font = 2))
  graphics::title(main, cex.main = min(1.2, 0.95 * width / wide))
  note <- "Information handed on by each step, in nats"
  margin_text(note, width, side = 1, line = 0.5)
  size <- min(1, sqrt(8 / nrow(x)), min(graphics::par("pin")) / 3.5)
  angles <- pi / 2 - 2 * pi * (0:nrow(x)) / nrow(x)
  boxes <- draw_blocks(x$block, angles[-length(angles)], size)
  amount <- pmin(ifelse(is.na(x$mi), x$mi_lower, x$mi), 1e3)
  widths <- 1 + 5 * sqrt(amount / max(amount, 1))
  for (i in seq_len(nrow(x))) {
    draw_arrow(angles[i + 0:1], boxes, widths[i], dashed = is.na(x$mi[i]))
    middle <- mean(angles[i + 0:1])
    graphics::text(
      1.08 * cos(middle),
      1.08 * sin(middle),
      information_words(x[i, ], digits, "\n"),
      adj = (1 -
        c(cos(middle), sin(middle)) / max(abs(c(cos(middle), sin(middle))))) /
        2,
      cex = 0.85 * size
    )
  }
  invisible(x)
}

cycle_title <- function(sampler) {
  switch(
    sampler,
    hgibbs_gibbs = "The Gibbs cycle",
    hgibbs_glmm = paste(
      "The plain Gibbs cycle over these blocks",
      "(the fit's own sampler is collapsed)",
      sep = "\n"
    ),
    "A Gibbs cycle over these blocks"
  )
}

#' Draw labelled boxes on the unit circle, and give their places and half sizes
#' @noRd
draw_blocks <- function(labels, angles, size) {
  x <- cos(angles)
  y <- sin(angles)
  # The boxes at the sides have this much room before the figure's edge.
  labels <- fit_labels(labels, 1.15 / graphics::xinch(), size)
  wide <- graphics::strwidth(labels, cex = size) / 2 + 0.06 * size
  high <- graphics::strheight("M", cex = size) / 2 + 0.06 * size
  graphics::rect(x - wide, y - high, x + wide, y + high, col = "grey93")
  graphics::text(x, y, labels, cex = size)
  list(x = x, y = y, wide = wide, high = high)
}

#' An arrow along the unit circle between two angles, clear of the boxes
#' @noRd
draw_arrow <- function(ends, boxes, width, dashed) {
  angles <- seq(ends[1], ends[2], length.out = 200)
  clear <- vapply(
    angles,
    function(a) {
      all(
        abs(cos(a) - boxes$x) > boxes$wide + 0.04 |
          abs(sin(a) - boxes$y) > boxes$high + 0.04
      )
    },
    NA
  )
  if (sum(clear) < 6) {
    return()
  }
  x <- cos(angles[clear])
  y <- sin(angles[clear])
  last <- length(x)
  colour <- "steelblue4"
  graphics::lines(x, y, lwd = width, lty = 1 + dashed, col = colour)
  graphics::arrows(
    x[last - 5],
    y[last - 5],
    x[last],
    y[last],
    0.1,
    lwd = width,
    col = colour
  )
}
