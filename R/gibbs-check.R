# The check of gibbs(): a short chain of its own, along which the comparisons of
# R/gibbs-compare.R are counted. One disagreement may be an accident of rounding
# or of the start, so it prolongs the chain; three are an error.

check_cycles <- c(least = 10, most = 50)
disagreements_allowed <- 2

#' Refuse conditionals that disagree with `log_joint`, or with each other
#' @param model A model from `blocks_model()`.
#' @param state A list with a starting value for each block.
#' @return A list of `against`, `"log_joint"` or `"each other"`, and `blocks`,
#'   the names of those that took part in a comparison that agreed.
#' @noRd
check_conditionals <- function(model, state) {
  with_joint <- length(model$log_joint$code) > 0
  known <- which(vapply(model$blocks, has_density, NA, USE.NAMES = FALSE))
  subjects <- if (with_joint) as.list(known) else linked_pairs(model, known)
  against <- if (with_joint) "log_joint" else "each other"
  if (length(subjects) == 0) {
    return(list(against = against, blocks = character()))
  }
  cycle <- if (with_joint) joint_cycle else pairs_cycle
  # The warnings would come from states that the run may never visit.
  counts <- suppressWarnings(with_seed(1, {
    count_verdicts(cycle, new_pilot(model, state), subjects)
  }))
  failed <- counts$disagreed > disagreements_allowed
  if (any(failed)) {
    refuse_conditionals(subjects[failed], names(model$blocks))
  }
  passed <- sort(unique(unlist(subjects[counts$agreed > 0])))
  list(against = against, blocks = names(model$blocks)[passed])
}

#' Pairs of blocks, by position, of which one may depend on the other
#' @param known An integer vector: the blocks that have a density.
#' @noRd
linked_pairs <- function(model, known) {
  reads <- matrix(FALSE, length(model$blocks), length(model$blocks))
  for (b in seq_along(model$blocks)) {
    reads[b, ] <- names(model$blocks) %in% variables_read(model$blocks[[b]])
  }
  for (b in derivable_blocks(model)) {
    reads <- reads | outer(reads[, b], reads[b, ], "&")
  }
  linked <- (reads | t(reads))[known, known, drop = FALSE]
  places <- which(linked & upper.tri(linked), arr.ind = TRUE)
  Map(c, known[places[, 1]], known[places[, 2]])
}

variables_read <- function(block) {
  names_reached(c(block$arguments, block$density))$variables
}

#' How often each subject agreed and disagreed
#' @param cycle `joint_cycle()` or `pairs_cycle()`.
#' @param pilot A list from `new_pilot()`.
#' @param subjects A list of blocks' positions: one in each, or a pair.
#' @noRd
count_verdicts <- function(cycle, pilot, subjects) {
  agreed <- disagreed <- integer(length(subjects))
  for (number in seq_len(check_cycles[["most"]])) {
    verdicts <- tryCatch(
      cycle(pilot, subjects, suspects = which(disagreed > 0)),
      hgibbs_error = function(e) {
        if (any(disagreed > disagreements_allowed)) {
          return(NULL) # the wrong conditional is the likelier cause
        }
        refuse(
          conditionMessage(e),
          " (chain 1, cycle ",
          number,
          " of the check)"
        )
      }
    )
    if (is.null(verdicts)) {
      break
    }
    if (number == 1) {
      next
    } # a start need not lie in the support
    agreed <- agreed + (verdicts %in% TRUE)
    disagreed <- disagreed + (verdicts %in% FALSE)
    undecided <- disagreed %in% seq_len(disagreements_allowed)
    if (number >= check_cycles[["least"]] && !any(undecided)) break
  }
  if (all(disagreed <= disagreements_allowed)) {
    require_finite_joint(pilot)
  }
  list(agreed = agreed, disagreed = disagreed)
}

require_finite_joint <- function(pilot) {
  if (!is.null(pilot$joint) && !is.finite(pilot$joint)) {
    refuse(
      "`log_joint` is ",
      pilot$joint,
      " wherever the conditionals lead from ",
      "`init`. It must be finite there: sum log densities, and give the ",
      "blocks their bounds."
    )
  }
}

refuse_conditionals <- function(subjects, names) {
  quoted <- vapply(
    subjects,
    function(positions) {
      paste0("`", names[positions], "`", collapse = " and ")
    },
    ""
  )
  finding <- if (length(subjects[[1]]) == 1) {
    paste0(
      "`log_joint` disagrees with the conditional of ",
      enumerate(quoted, ""),
      ". Check the derivation, and `log_joint` itself"
    )
  } else {
    paste0(
      "No joint distribution has the conditionals of ",
      paste(utils::head(quoted, 5), collapse = ", nor those of "),
      ". Give `log_joint` to learn which is wrong"
    )
  }
  refuse(
    finding,
    ": look for a rate in place of a scale, a variance in place of ",
    "an sd, or a missing term or bound. If the sampler is collapsed on ",
    "purpose, drawing a block with another integrated out, use ",
    "`check = FALSE`, and draw that other block before anything reads it."
  )
}

describe_check <- function(model) {
  checked <- model$checked
  if (length(checked$blocks) == 0) {
    return("Conditionals: not checked")
  }
  others <- setdiff(names(model$blocks), checked$blocks)
  paste0(
    "Conditionals: checked against ",
    checked$against,
    if (length(others) > 0) paste0(", except ", enumerate(others))
  )
}
