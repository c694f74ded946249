# Turns each block's bounds into the numbers that are reported.

entropy_columns <- c("h", "h_given_rest", "h_rest", "h_rest_given")

information_table <- function(rows) {
  numbers <- t(vapply(rows, information_numbers, numeric(12)))
  dimnames(numbers) <- list(
    NULL,
    c(
      "mi",
      "mi_se",
      "mi_lower",
      "mi_upper",
      rbind(entropy_columns, paste0(entropy_columns, "_se"))
    )
  )
  data.frame(
    block = names(rows),
    dim = vapply(rows, `[[`, 1L, "dim", USE.NAMES = FALSE),
    numbers,
    method = vapply(rows, `[[`, "", "method", USE.NAMES = FALSE)
  )
}

information_numbers <- function(row) {
  if (row$method == "determined") {
    h <- point_estimate(row$h, 1)
    given <- if (is.na(h[1])) h else c(-Inf, 0)
    return(c(Inf, 0, Inf, Inf, h, given, rep(NA, 4)))
  }
  size <- max(mean(row$mi$low), 0)
  mi <- c(point_estimate(row$mi, max(0.25, size / 10)), interval_of(row$mi))
  mi[abs(mi) < 1e-10] <- 0
  entropies <- vapply(
    row[entropy_columns],
    point_estimate,
    c(1, 1),
    max(1, size / 5)
  )
  if (isTRUE(mi[1] < 0)) {
    # Noise took the estimate below zero, where information cannot be.
    moved <- if (row$implied[1] == "h_given_rest") c(2, 4) else c(1, 3)
    entropies[1, moved] <- entropies[1, moved] + (-1)^moved * mi[1]
    mi[4] <- mi[4] - mi[1]
  }
  c(pmax(mi, 0), entropies)
}
