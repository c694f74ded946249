# Pedigrees and trees, and their covariances from the definitions.

# Parents come before their children. Some are unknown, and relatives mate.
random_pedigree <- function(size, founders = 4, seed = 1) {
  withr::local_seed(seed)
  parent <- function(i) {
    if (i <= founders || stats::runif(1) < 0.1) NA else sample.int(i - 1, 1)
  }
  id <- seq_len(size)
  data.frame(id, dam = sapply(id, parent), sire = sapply(id, parent))
}

# The tabular method.
relationships <- function(pedigree) {
  size <- nrow(pedigree)
  a <- matrix(0, size, size, dimnames = list(pedigree$id, pedigree$id))
  for (i in seq_len(size)) {
    parents <- c(pedigree$dam[i], pedigree$sire[i])
    a[i, ] <- a[, i] <- colSums(a[stats::na.omit(parents), , drop = FALSE]) / 2
    a[i, i] <- 1 + if (anyNA(parents)) 0 else a[parents[1], parents[2]] / 2
  }
  a
}

precision_of <- function(pedigree) {
  pedigree_precision(pedigree$id, pedigree$dam, pedigree$sire)
}

random_tree <- function(tips, seed = 1) {
  withr::with_seed(seed, ape::rtree(tips, tip.label = as.character(1:tips)))
}

tree_covariance <- function(tree) ape::vcv(tree) / max(ape::vcv(tree))

# Its inverse has no zeros, and some of its entries are negative.
dense_covariance <- function(size, seed = 1) {
  x <- withr::with_seed(seed, matrix(stats::rnorm(2 * size^2), 2 * size))
  structure(crossprod(x) / size, dimnames = list(1:size, 1:size))
}

# Among all the levels that the sampler holds for a term, in its order.
sampled_covariance <- function(model, term) {
  f <- term$factor
  known <- model$arguments$cov[[names(model$groups)[f]]]
  if (is.null(known)) {
    return(diag(length(model$groups[[f]]$labels)))
  }
  known$labels <- seq_len(known$size)
  order <- order(model$groups[[f]]$related$place)
  solve(as.matrix(known))[order, order]
}
