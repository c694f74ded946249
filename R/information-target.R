# What information and evidence need to know of a posterior. A target is a list:
#   names, variables  each column's name, and that name without its index
#   kinds        each column's "continuous", "discrete", "constant", or "mixed"
#                if it has both a density and a point mass
#   blocks       a named list of columns' positions
#   modelled     the columns that are not mere functions of the others
#   draws        function(columns): a draws x columns matrix
#   cuts         see R/information-bounds.R
#   conditional  function(columns): NULL, unless they are a block whose
#                conditional is normalised; see R/information-gibbs.R
#   predictions  the names of the blocks of a gibbs() fit that are left out
#   components   how many components were put in order, if any
# With a joint density it also has:
#   points       the draws, in a form of the target's own
#   locate       function(columns, values): other points in that form
#   integral     see R/information-importance.R

#' The target of any fit
#' @param effort A number above zero, which scales the work.
#' @param effects `TRUE` or `FALSE`: are a regression's group effects needed?
#' @param ordered `TRUE` or `FALSE`: put a mixture's components in order? Such a
#'   target serves only for the evidence.
#' @noRd
posterior_target <- function(fit, effort, effects = TRUE, ordered = FALSE) {
  most <- 20000 * max(effort, 1)
  target <- if (inherits(fit, "hgibbs_gibbs")) {
    gibbs_target(fit, most, ordered)
  } else if (inherits(fit, "hgibbs_glmm")) {
    glmm_target(fit, most, effects)
  } else {
    chains_target(fit, most)
  }
  target$variables <- variable_names(target$names)
  target$modelled <- target$modelled %||% seq_along(target$names)
  target$conditional <- target$conditional %||% function(columns) NULL
  chains <- if (is.list(fit)) length(fit) else 1
  c(target, list(effort = effort, chains = chains, memory = new.env()))
}

#' The names of the columns on which the chains disagree, group effects apart
#' @noRd
disputed_columns <- function(target) {
  columns <- setdiff(target$modelled, target$effect_columns)
  columns <- columns[thinned_columns(target$variables[columns])]
  x <- target$draws(columns)
  each <- nrow(x) %/% target$chains
  chains <- lapply(seq_len(target$chains) - 1, function(k) {
    x[k * each + seq_len(each), , drop = FALSE]
  })
  target$names[columns[which(diagnose(chains)[, "rhat"] > 1.1)]]
}

# The elements of a large block stand for each other.
thinned_columns <- function(variables) {
  each <- split(seq_along(variables), variables)
  sort(unlist(lapply(each, function(j) j[evenly_spaced(length(j), 200)])))
}

variable_names <- function(columns) sub("\\[.*\\]$", "", columns)

#' The value of `code`, which is evaluated only once for a target
#' @param key A string.
#' @noRd
remembered <- function(target, key, code) {
  memory <- target$memory
  if (!key %in% names(memory$values)) {
    memory$values[key] <- list(list(code))
  }
  memory$values[[key]][[1]]
}

#' Evenly spaced draws: all of `count`, or `most` of them
#' @noRd
draws_to_use <- function(count, most) {
  if (count < least_draws) {
    refuse(
      "This needs at least ",
      least_draws,
      " draws in all, and there are ",
      count,
      "."
    )
  }
  evenly_spaced(count, most)
}

stack_chains <- function(chains, most) {
  x <- do.call(rbind, lapply(chains, function(chain) as.matrix(unclass(chain))))
  x[draws_to_use(nrow(x), most), , drop = FALSE]
}

chains_target <- function(fit, most) {
  if (!inherits(fit, c("mcmc.list", "mcmc")) || length(fit) == 0) {
    refuse(
      "`fit` must be a fit from hgibbs or a coda `mcmc.list`, not a ",
      class(fit)[1],
      "."
    )
  }
  x <- stack_chains(if (is.list(fit)) fit else list(fit), most)
  names <- colnames(x) %||% paste0("var", seq_len(ncol(x)))
  # Stan and JAGS store these beside the parameters.
  wanted <- !names %in% c("lp__", "deviance")
  x <- x[, wanted, drop = FALSE]
  names <- make.unique(names[wanted])
  bad <- names[colSums(!is.finite(x)) > 0]
  if (length(bad) > 0 || length(names) == 0) {
    refuse("Every draw must be a finite number; see ", enumerate(bad), ".")
  }
  storage.mode(x) <- "double"
  variables <- variable_names(names)
  list(
    names = names,
    kinds = support_kinds(x),
    blocks = split(seq_along(names), factor(variables, unique(variables))),
    draws = function(columns) x[, columns, drop = FALSE],
    cuts = cut_draws(nrow(x))
  )
}

support_kinds <- function(x) {
  vapply(seq_len(ncol(x)), function(j) support_kind(x[, j]), "")
}

# A refused Metropolis step repeats a value; only a point mass returns to it.
support_kind <- function(x) {
  visits <- x[c(TRUE, diff(x) != 0)]
  if (length(visits) == 1) {
    return("constant")
  }
  returns <- tabulate(match(visits, visits))
  if (mean(returns[returns > 0] > 1) > 0.8 || is_count(x)) {
    "discrete"
  } else if (max(returns) > max(4, length(visits) / 200)) {
    "mixed"
  } else {
    "continuous"
  }
}

is_count <- function(x) is_whole(x) && max(abs(x)) < 2^52

#' The columns of each block that the user asked for
#' @param blocks `NULL`, or a named list of character vectors.
#' @noRd
choose_blocks <- function(target, blocks) {
  if (is.null(blocks)) {
    return(target$blocks)
  }
  if (is.character(blocks)) {
    blocks <- stats::setNames(as.list(blocks), names(blocks) %||% blocks)
  }
  if (length(check_named_list(blocks, "blocks")) == 0) {
    refuse("`blocks` must name at least one block.")
  }
  chosen <- lapply(blocks, columns_named, target, "blocks")
  twice <- unlist(chosen)[duplicated(unlist(chosen))]
  if (length(twice) > 0) {
    refuse("`blocks` puts ", enumerate(target$names[twice]), " in two blocks.")
  }
  chosen
}

#' The positions of the columns that some blocks, variables or columns have
#' @param argument A string: where the names come from, for messages.
#' @noRd
columns_named <- function(names, target, argument) {
  if (!is.character(names) || length(names) == 0 || anyNA(names)) {
    refuse("`", argument, "` must give the names of blocks or columns.")
  }
  found <- lapply(names, function(name) {
    target$blocks[[match(name, names(target$blocks))]] %||%
      which(target$names == name | target$variables == name)
  })
  predicted <- intersect(variable_names(names), target$predictions)
  if (length(predicted) > 0) {
    refuse(
      enumerate(predicted),
      " is a prediction, and no part of the posterior. To count it, add its ",
      "density to `log_joint`."
    )
  }
  if (any(lengths(found) == 0)) {
    refuse(
      "`",
      argument,
      "` names ",
      enumerate(names[lengths(found) == 0]),
      ", which is no block or column. The blocks are ",
      enumerate(names(target$blocks), most = 20),
      "."
    )
  }
  sort(unique(unlist(found)))
}
