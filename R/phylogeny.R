# The precision of Brownian motion along a tree, at its tips and inner nodes
# (Hadfield and Nakagawa, 2010). The root is fixed at zero.

#' @param tree A list of class `phylo`, in which the tips are the first nodes.
#' @param what A string: the tree, in messages.
#' @noRd
tree_precision <- function(tree, what) {
  labels <- check_distinct(as.character(tree$tip.label), what)
  lengths <- tree$edge.length
  if (is.null(lengths)) {
    refuse(what, " has no branch lengths; see ape::compute.brlen().")
  }
  if (!all(is.finite(lengths) & lengths >= 0) || all(lengths == 0)) {
    refuse(what, " has missing or negative branch lengths, or only zeros.")
  }
  child <- tree$edge[, 2]
  tips <- seq_along(labels)
  if (
    length(child) != length(lengths) ||
      anyDuplicated(child) ||
      !all(tips %in% child)
  ) {
    refuse(what, " is not a tree: each node but the root needs one parent.")
  }
  by_node <- order(child)
  parents <- match(tree$edge[by_node, 1], child[by_node], 0L)
  lengths <- lengths[by_node]
  depths <- node_depths(parents, lengths, what)
  lengths <- lengths / max(depths[tips])
  kept <- lengths > least_variance | seq_along(lengths) %in% tips
  parents <- kept_parents(parents, kept)
  nodes <- node_order(parents, depths[kept], length(tips))
  parents <- match(parents[nodes], nodes, 0L)
  inherited_precision(labels, cbind(parents), 1, lengths[kept][nodes])
}

#' The tips, and then the inner nodes by their first tip and their depth
#'
#' The draws then do not depend on how a tree numbers its inner nodes.
#' @param parents,depths Vectors, with an element for each node.
#' @param tips A whole number.
#' @noRd
node_order <- function(parents, depths, tips) {
  nodes <- seq_along(parents)
  is_inner <- nodes > tips
  first <- nodes
  for (node in order(is_inner, -depths)) {
    first[parents[node]] <- min(first[parents[node]], first[node])
  }
  order(is_inner, first, depths)
}

#' Each kept node's nearest kept ancestor, numbered among those kept
#'
#' An inner node at the end of a branch of no length, as ape::multi2di() makes,
#' is a copy of its parent, and would only slow the sampler.
#' @param parents An integer vector, in which zero is the root.
#' @param kept A logical vector.
#' @noRd
kept_parents <- function(parents, kept) {
  while (length(skipping <- which(!c(TRUE, kept)[parents + 1])) > 0) {
    parents[skipping] <- parents[parents[skipping]]
  }
  match(parents[kept], which(kept), 0L)
}

# Each pass doubles how far up a node has looked.
node_depths <- function(above, depths, what) {
  for (pass in 0:log2(2 * length(above))) {
    depths <- depths + c(0, depths)[above + 1]
    above <- c(0, above)[above + 1]
  }
  if (any(above > 0)) {
    refuse(what, " is not a tree: it has a loop.")
  }
  depths
}
