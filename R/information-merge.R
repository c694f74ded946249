# Which blocks of a slow sampler to draw together. For a normal posterior, a
# cycle is the Gauss-Seidel iteration on the precision matrix, and converges at
# its rate (Roberts and Sahu, 1997).

slow_time <- 10 # cycles for each effective draw
most_features <- 200

#' A list of `blocks` to merge and the predicted `gain`; `NULL` if the sampler
#' is quick, or no merger would help
#' @noRd
merging_advice <- function(target) {
  blocks <- Filter(function(j) all(j %in% target$modelled), target$blocks)
  most <- min(most_features, length(target$cuts$fold) / 10)
  if (length(blocks) < 2 || length(blocks) > most / 3) {
    return(NULL)
  }
  features <- lapply(blocks, block_features, target, most %/% length(blocks))
  scores <- normal_scores(do.call(cbind, features), target$cuts)
  if (target$thin * nrow(scores$z) / scores$size < slow_time) {
    return(NULL)
  }
  precision <- solve(stats::cor(scores$z) + diag(1e-8, ncol(scores$z)))
  owner <- rep(seq_along(blocks), vapply(features, ncol, 1L))
  before <- cycle_time(precision, owner)
  merged <- closest_pair(precision, owner, seq_along(blocks))
  repeat {
    joined <- replace(owner, owner %in% merged, min(merged))
    gain <- before / cycle_time(precision, joined)
    if (
      gain >= max(3, before / slow_time / 2) || length(merged) == length(blocks)
    ) {
      break
    }
    merged <- union(merged, closest_pair(precision, joined, min(merged)))
  }
  if (gain >= 2) list(blocks = names(blocks)[sort(merged)], gain = gain)
}

# A block's spread shows its tie to a scale, and its mean stands in for columns
# that there is no room for.
block_features <- function(columns, target, most) {
  x <- target$draws(columns)
  summaries <- group_summaries(x, rep(1, ncol(x)))
  if (ncol(x) <= most) {
    return(cbind(x, summaries[, -1, drop = FALSE]))
  }
  centred <- scale(x)
  persistence <- colSums(centred[-1, ] * centred[-nrow(x), ])
  cbind(x[, utils::head(order(-persistence), most - 2)], summaries)
}

#' The autocorrelation time of the slowest direction
#' @param owner A numeric vector: each column's block, in the order of drawing.
#' @noRd
cycle_time <- function(precision, owner) {
  drawn <- outer(owner, owner, ">=")
  step <- solve(precision * drawn, precision * !drawn, tol = 0)
  rate <- min(max(Mod(eigen(step, only.values = TRUE)$values)), 1 - 1e-9)
  (1 + rate) / (1 - rate)
}

#' The two blocks with the largest canonical correlation given the rest
#' @param first A numeric vector: the blocks that one of them must be among.
#' @noRd
closest_pair <- function(precision, owner, first) {
  for (b in unique(owner)) {
    own <- owner == b
    root <- backsolve(chol(precision[own, own]), diag(sum(own)))
    precision[own, ] <- crossprod(root, precision[own, , drop = FALSE])
    precision[, own] <- precision[, own, drop = FALSE] %*% root
  }
  pairs <- expand.grid(a = first, b = unique(owner))
  pairs <- pairs[pairs$a != pairs$b, ]
  strength <- function(a, b) {
    norm(precision[owner == a, owner == b, drop = FALSE], "2")
  }
  unlist(
    pairs[which.max(mapply(strength, pairs$a, pairs$b)), ],
    use.names = FALSE
  )
}
