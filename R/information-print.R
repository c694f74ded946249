#' Print or plot the information of blocks
#'
#' `print()` shows each block's two equalities, and stars the terms that were
#' not estimated by themselves. The two sides agree by construction, so their
#' agreement is no check. `plot()` draws the Gibbs cycle over the blocks. Each
#' arrow carries the information of the step that it leaves, and is thicker for
#' more; it is dashed where there are only bounds.
#'
#' @param x A result of [block_information()].
#' @param digits A whole number: the decimal places to show.
#' @param main A string: the title, or `NULL` for one that suits the fit.
#' @param ... Nothing: an unknown argument is an error.
#' @return `x`, invisibly.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' information <- block_information(fit, seed = 1)
#' print(information, digits = 1)
#' plot(information)
#' @export
print.hgibbs_information <- function(x, digits = 2, ...) {
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  digits <- check_count(digits, "digits", least = 0, most = 15)
  footnote <- paste(
    "* follows from the identity, given the joint entropy or I. The other",
    "entropies were estimated separately."
  )
  writeLines(c(
    "Posterior information in nats, with 95% intervals",
    unlist(lapply(seq_len(nrow(x)), block_lines, x, digits)),
    "",
    strwrap(c(footnote, attr(x, "notes"), merging_words(attr(x, "merge"))))
  ))
  invisible(x)
}

# Subsetting may have taken away what the methods need.
is_whole_table <- function(x) {
  wanted <- c("block", "dim", "mi", "mi_lower", "mi_upper", "method")
  nrow(x) > 0 &&
    all(c(wanted, entropy_columns) %in% names(x)) &&
    all(x$block %in% names(attr(x, "implied")))
}

decimals <- function(x, digits) trimws(formatC(x + 0, digits, format = "f"))

block_lines <- function(i, x, digits) {
  name <- x$block[i]
  implied <- attr(x, "implied")[[name]]
  term <- function(column) {
    value <- decimals(x[[column]][i], digits)
    if (startsWith(value, "-") && grepl("given", column, fixed = TRUE)) {
      value <- paste0("(", value, ")")
    }
    paste0(value, if (column %in% implied && value != "NA") "*")
  }
  c(
    "",
    paste0(name, " (", count_of(x$dim[i], "element"), "), by ", x$method[i]),
    paste0("  ", information_words(x[i, ], digits)),
    paste0(
      "    = H(",
      name,
      ") - H(",
      name,
      " | rest) = ",
      term("h"),
      " - ",
      term("h_given_rest")
    ),
    paste0(
      "    = H(rest) - H(rest | ",
      name,
      ") = ",
      term("h_rest"),
      " - ",
      term("h_rest_given")
    )
  )
}

information_words <- function(row, digits, gap = " ") {
  ends <- decimals(c(row$mi_lower, row$mi_upper), digits)
  if (identical(row$mi, Inf)) {
    "I = Inf"
  } else if (!is.na(row$mi)) {
    paste0(
      "I = ",
      decimals(row$mi, digits),
      gap,
      "[",
      ends[1],
      ", ",
      ends[2],
      "]"
    )
  } else if (is.finite(row$mi_upper)) {
    paste0("I is in", gap, "[", ends[1], ", ", ends[2], "]")
  } else {
    paste("I >=", ends[1])
  }
}

merging_words <- function(merge) {
  if (is.null(merge)) {
    return(NULL)
  }
  paste0(
    "The sampler mixes slowly. Merge ",
    enumerate(merge$blocks, most = 10),
    ", drawing them together: a normal approximation predicts about ",
    count_of(signif(merge$gain, 1)),
    " times the effective draws."
  )
}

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
  graphics::title(main %||% cycle_title(attr(x, "sampler")))
  graphics::mtext(
    "Information handed on by each step, in nats",
    1,
    0.5,
    cex = 0.8
  )
  size <- min(1, sqrt(8 / nrow(x)))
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
