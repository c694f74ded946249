# The posterior predictive check: the response beside the model's replicates.

check_page <- function(fit, level) {
  model <- glmm_model(fit)
  response <- observed_response(model)
  y <- response$y
  name <- names(model$frame)[1]
  count <- max(50, min(400, floor(2e7 / length(y))))
  pick <- function(draws) evenly_spaced(draws, count)
  replicates <- t(prediction_draws(
    new_prediction(fit, type = "prediction", pick = pick)
  ))
  function() {
    graphics::par(mar = c(3.2, 3.8, 2, 1))
    if (!response$discrete) {
      draw_density_check(y, replicates, name)
    } else if (all(y <= 1) && all(replicates <= 1)) {
      fitted <- prediction_statistics(new_prediction(fit, pick = pick))[, 1]
      draw_rate_check(y, replicates, fitted, name, level)
    } else {
      draw_count_check(y, replicates, response$categories, name, level)
    }
  }
}

draw_density_check <- function(y, replicates, name) {
  bandwidth <- stats::bw.nrd0(y)
  limits <- range(y) + c(-3, 3) * bandwidth
  shown <- replicates[, evenly_spaced(ncol(replicates), 50), drop = FALSE]
  curves <- densities(cbind(shown, y), bandwidth, limits)
  graphics::matplot(
    curves$x,
    curves$y,
    type = "l",
    lty = 1,
    lwd = rep(c(1, 2.5), c(ncol(shown), 1)),
    col = rep(plot_colours[c("light", "dark")], c(ncol(shown), 1)),
    xlab = name,
    ylab = "",
    bty = "l"
  )
  check_legend("Density", "replicates")
}

draw_count_check <- function(y, replicates, categories, name, level) {
  starts <- if (is.null(categories)) count_bins(y) else seq_along(categories)
  frequencies <- function(x) {
    tabulate(pmax(1, findInterval(x, starts)), length(starts))
  }
  draw_comparison(
    seq_along(starts),
    frequencies(y),
    matrix(apply(replicates, 2, frequencies), length(starts)),
    level,
    "Rows",
    xlab = name,
    xaxt = "n"
  )
  graphics::axis(1, seq_along(starts), categories %||% bin_labels(starts))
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
draw_rate_check <- function(y, replicates, fitted, name, level) {
  rank <- rank(signif(fitted, 10), ties.method = "max")
  bin <- ceiling(rank / length(y) * min(10, ceiling(length(y) / 10)))
  means <- function(x) rowsum(x, bin) / c(table(bin))
  draw_comparison(
    c(means(fitted)),
    c(means(y)),
    means(replicates),
    level,
    paste("Rate of", name),
    xlab = "Fitted probability"
  )
}

#' @param replicated A matrix with a row for each of `at`.
#' @param ... Arguments of `plot()`.
#' @noRd
draw_comparison <- function(at, observed, replicated, level, title, ...) {
  band <- summarise_draws(unname(t(replicated)), level)
  limits <- range(0, observed, band$upper)
  plot(at, observed, type = "n", ylim = limits, ylab = "", bty = "l", ...)
  colour <- plot_colours["light"]
  graphics::segments(at, band$lower, at, band$upper, colour, lwd = 9, lend = 1)
  graphics::points(at, observed, pch = 16, col = plot_colours["dark"])
  check_legend(title, paste0(100 * level, "% of replicates"))
}

check_legend <- function(title, replicates) {
  panel_title(title)
  graphics::legend(
    "bottomright",
    c("observed", replicates),
    fill = plot_colours[c("dark", "light")],
    border = NA,
    horiz = TRUE,
    text.width = NA,
    inset = c(0, 1),
    xpd = TRUE,
    bty = "n",
    cex = 0.85
  )
}
