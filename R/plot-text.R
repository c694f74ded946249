# Text that stays inside its figure, whatever the size of the device.

readable <- function(text) {
  iconv(enc2utf8(as.character(text)), "UTF-8", "UTF-8", sub = "byte")
}

text_inches <- function(text, ...) {
  max(0, graphics::strwidth(readable(text), "inches", ...))
}

line_inches <- function() graphics::par("cin")[2] * graphics::par("cex")

#' Labels, cut if they are wider than `inches`
#'
#' The cut is in the middle, unless one elsewhere leaves more of them distinct.
#' @param cex A number, relative to `par("cex")`.
#' @noRd
fit_labels <- function(labels, inches, cex = 1) {
  labels <- readable(labels)
  cuts <- lapply(c(0.5, 0.25, 0.75, 0, 1), cut_labels, labels, inches, cex)
  cuts[[which.max(lengths(lapply(cuts, unique)))]]
}

#' @param share A number: how much of what is kept comes from the start.
#' @noRd
cut_labels <- function(share, labels, inches, cex) {
  kept <- size <- nchar(labels)
  shown <- labels
  repeat {
    room <- inches / graphics::strwidth(shown, "inches", cex)
    wide <- which(room < 1 & kept > 2)
    if (length(wide) == 0) {
      return(shown)
    }
    kept[wide] <- pmax(2, floor(kept[wide] * room[wide]))
    head <- round(share * kept)
    tail <- substring(labels, size - (kept - head) + 1)
    shown[wide] <- paste0(substr(labels, 1, head), "...", tail)[wide]
  }
}

#' One line in a margin, made smaller and then cut until it fits `inches`
#' @param among A character vector that holds `text`, and that it must be told
#'   from.
#' @param ... Arguments of `mtext()`.
#' @noRd
margin_text <- function(text, inches, among = text, ...) {
  cex <- min(1, max(0.75, 0.95 * inches / text_inches(among)))
  shown <- fit_labels(among, inches, cex)[match(text, among)]
  graphics::mtext(shown, cex = cex * graphics::par("cex"), xpd = NA, ...)
}

#' A title from the left edge of the figure
#' @param span A number: its room, in widths of the figure.
#' @inheritParams margin_text
#' @noRd
panel_title <- function(text, span = 1, line = 0.15, among = text) {
  left <- graphics::grconvertX(0.05 / graphics::par("fin")[1], "nfc")
  inches <- span * graphics::par("fin")[1] - 0.1
  margin_text(text, inches, among, line = line, at = left, adj = 0)
}

page_note <- function(text) {
  margin_text(text, graphics::par("din")[1] - 0.1, side = 1, outer = TRUE)
}

#' The ticks of an axis over `limits`, named by their labels
#' @noRd
axis_ticks <- function(limits, count = 4) {
  at <- pretty(limits, count)
  shown <- grDevices::extendrange(limits, f = 0.04)
  inside <- at >= shown[1] & at <= shown[2]
  if (sum(inside) < 2 && count < 8) {
    return(axis_ticks(limits, count + 2))
  }
  at <- if (any(inside)) at[inside] else limits[1]
  stats::setNames(at, format(at, digits = 12, trim = TRUE))
}

draw_axis <- function(side, ticks, ...) {
  graphics::axis(side, ticks, names(ticks), gap.axis = 0.5, ...)
}

#' Set the next figure's margins, wide enough for what its axes say
#' @param x,y Character vectors: the labels along the bottom and on the left.
#' @param bottom,top Numbers of lines.
#' @param cex A number: the size of `y`, relative to `par("cex")`.
#' @param right A number of inches; by default, what the last of `x` may need.
#' @noRd
set_margins <- function(x, y, bottom, top, cex = 1, right = overhang) {
  line <- line_inches()
  overhang <- text_inches(x) / 2 + 0.05
  left <- max(overhang, text_inches(y, cex = cex) + 0.45 * line + 0.05)
  graphics::par(mar = c(bottom, left / line, top, right / line))
}
