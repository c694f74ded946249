# The posterior predictive check: the response beside the model's replicates.

check_page <- function(fit, level) {
  model <- glmm_model(fit)
  response <- model_response(model)
  y <- response$y
  name <- names(model$frame)[1]
  most <- if (is_discrete(model)) 400 else 50
  count <- max(20, min(most, 5e6 %/% length(y)))
  rows_by_draws <- function(type) {
    pick <- function(draws) evenly_spaced(draws, count)
    unname(t(prediction_draws(new_prediction(fit, type = type, pick = pick))))
  }
  replicates <- rows_by_draws("prediction")
  weights <- response$multiplier %||% rep(1, length(y))
  function() {
    graphics::par(cex = if (min(graphics::par("din")) < 4.5) 0.8 else 1)
    if (!is_discrete(model)) {
      draw_density_check(y, replicates, name)
    } else if (is_binomial(model) && all(response$weights == 1)) {
      fitted <- rows_by_draws("response")
      draw_rate_check(y, replicates, weights, fitted, name, level)
    } else {
      categories <- model[["categories"]]
      draw_count_check(y, replicates, weights, categories, name, level)
    }
  }
}

draw_density_check <- function(y, replicates, name) {
  bandwidth <- stats::bw.nrd0(y)
  limits <- range(y) + c(-3, 3) * bandwidth
  curves <- density_curves(cbind(replicates, y), bandwidth, limits)
  open_check(limits, range(curves$y), name)
  graphics::matlines(
    curves$x,
    curves$y,
    lty = 1,
    lwd = rep(c(1, 2.5), c(ncol(replicates), 1)),
    col = rep(plot_colours[c("light", "dark")], c(ncol(replicates), 1))
  )
  check_legend("Density", "replicates")
}

draw_count_check <- function(y, replicates, weights, categories, name, level) {
  starts <- if (is.null(categories)) count_bins(y) else seq_along(categories)
  frequencies <- function(x) {
    bin <- pmax(1, findInterval(x, starts))
    c(rowsum(c(0 * starts, weights), c(seq_along(starts), bin)))
  }
  observed <- frequencies(y)
  replicated <- matrix(apply(replicates, 2, frequencies), length(starts))
  band <- summarise_draws(unname(t(replicated)), level)
  bins <- stats::setNames(seq_along(starts), categories %||% bin_labels(starts))
  limits <- range(0, observed, band$upper)
  open_check(range(bins) + c(-0.3, 0.3), limits, name, bins)
  draw_comparison(bins, observed, band, level, "Frequency")
}

#' Where each bin of some counts starts: zero alone, and wider as they grow
#' @noRd
count_bins <- function(y) {
  ends <- c(max(0, min(y) - 1), max(y) + 1)
  if (diff(ends) <= 20) {
    return(seq(ends[1], ends[2]))
  }
  unique(round(expm1(seq(log1p(ends[1]), log1p(ends[2]), length.out = 14))))
}

bin_labels <- function(starts) {
  last <- length(starts)
  from <- value_labels(as.double(starts))
  to <- value_labels(c(starts[-1] - 1, 0))
  labels <- ifelse(from == to, from, paste0(from, "-", to))
  labels[1] <- if (starts[1] > 0) paste0("0-", to[1]) else labels[1]
  replace(labels, last, paste0(from[last], "+"))
}

# Any model with an intercept matches the overall rate, so that shows nothing.
# Each draw sorts the rows by its own probabilities: sorted by their means,
# which have seen the response, even a true model would look too timid.
draw_rate_check <- function(y, replicates, weights, fitted, name, level) {
  bins <- min(10, ceiling(length(y) / 10))
  bin <- ceiling(seq_along(y) * bins / length(y))
  rates <- vapply(
    seq_len(ncol(fitted)),
    function(s) {
      rows <- order(fitted[, s], stats::runif(length(y)))
      values <- cbind(1, fitted[, s], y, replicates[, s]) * weights
      sums <- rowsum(values[rows, , drop = FALSE], bin)
      sums[, -1, drop = FALSE] / sums[, 1]
    },
    matrix(0, bins, 3)
  )
  means <- rowMeans(rates, dims = 2)
  band <- summarise_draws(unname(t(matrix(rates[, 3, ], bins))), level)
  limits <- range(0, means[, 1:2], band$upper)
  open_check(limits, limits, "Fitted probability")
  graphics::abline(0, 1, col = plot_colours["guide"], lty = 2)
  draw_comparison(means[, 1], means[, 2], band, level, paste("Rate of", name))
}

#' Begin a check's figure, with its axes
#' @param x,y Numeric vectors: the limits.
#' @param name A string for the horizontal axis.
#' @param bins `NULL`, or that axis's ticks, named by their labels.
#' @noRd
open_check <- function(x, y, name, bins = NULL) {
  across <- bins %||% axis_ticks(x)
  up <- axis_ticks(y)
  inches <- graphics::par("fin")
  # Bins whose labels would collide have them upright.
  upright <- (text_inches(names(bins)) + 0.08) * length(bins) > 0.8 * inches[1]
  below <- 1
  if (upright) {
    names(across) <- fit_labels(names(across), 0.3 * inches[2])
    below <- text_inches(names(across)) / line_inches()
  }
  set_margins(if (!upright) names(across), names(up), below + 2, 2.6)
  graphics::plot.new()
  graphics::plot.window(x, y)
  graphics::box(bty = "l")
  draw_axis(2, up)
  draw_axis(1, across, las = if (upright) 2 else 1)
  room <- min(graphics::par("mai")[c(2, 4)]) + graphics::par("pin")[1]
  margin_text(name, room, side = 1, line = below + 0.8)
}

#' @param band A data frame from `summarise_draws()`: a row for each of `at`.
#' @noRd
draw_comparison <- function(at, observed, band, level, title) {
  colour <- plot_colours["light"]
  graphics::segments(at, band$lower, at, band$upper, colour, lwd = 9, lend = 1)
  graphics::points(at, observed, pch = 16, col = plot_colours["dark"])
  check_legend(title, paste0(100 * level, "% of replicates"))
}

check_legend <- function(title, replicates) {
  panel_title(title, line = 1.4)
  graphics::legend(
    graphics::grconvertX(0, "nfc"),
    graphics::par("usr")[4],
    c("observed", replicates),
    fill = plot_colours[c("dark", "light")],
    border = NA,
    horiz = TRUE,
    text.width = NA,
    yjust = 0.15,
    xpd = TRUE,
    bty = "n",
    cex = 0.85
  )
}
