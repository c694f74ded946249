# Ordered categories. The sampler holds one threshold, the anchor, as minus the
# intercept, and the gaps between thresholds as the family's parameters.

most_categories <- 100

cumulative_family <- function() {
  link_family(
    c("logit", "probit"),
    ordinal_response,
    ordinal_centre,
    ordinal_rough_fit,
    traits = c("discrete", "latent")
  )
}

ordinal_response <- function(frame) {
  y <- frame[[1]]
  name <- names(frame)[1]
  if (!is.factor(y)) {
    y <- numeric_column(frame, 1)
    values <- unique(y)
    y <- factor(values)[match(y, values)] # factor() would make text of each row
  }
  if (nlevels(y) < 2 || nlevels(y) > most_categories) {
    refuse(
      "An ordinal response needs 2 to ",
      most_categories,
      " categories, and `",
      name,
      "` has ",
      count_of(nlevels(y)),
      "."
    )
  }
  c(list(y = as.double(y), categories = levels(y)), repeated_rows(frame))
}

#' The share of the observations below each threshold
#' @noRd
shares_below <- function(response) {
  y <- response$y
  totals <- tabulate(y, length(response$categories))
  if (!is.null(response$counts)) {
    totals[totals > 0] <- rowsum(response$counts, y)
  }
  totals <- totals + 0.5
  utils::head(cumsum(totals), -1) / sum(totals)
}

# The threshold nearest the median depends least on the gaps.
anchor_of <- function(shares) which.min(abs(shares - 0.5))

ordinal_centre <- function(response, offset, link) {
  shares <- shares_below(response)
  -stats::make.link(link)$linkfun(shares[anchor_of(shares)]) -
    counted_mean(offset, response$counts)
}
