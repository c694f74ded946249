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
  predictions <- prediction_blocks(model)
  state <- state[!seq_along(state) %in% predictions]
  model <- without_blocks(model, predictions)
  with_joint <- length(model$log_joint$code) > 0
  known <- which(vapply(model$blocks, has_density, NA, USE.NAMES = FALSE))
  subjects <- if (with_joint) as.list(known) else linked_pairs(model, known)
  against <- if (with_joint) "log_joint" else "each other"
  if (length(subjects) == 0 && !any(vapply(model$blocks[known], is_own, NA))) {
    return(list(against = against, blocks = character()))
  }
  cycle <- if (with_joint) joint_cycle else pairs_cycle
  # The warnings would come from states that the run may never visit.
  suppressWarnings(with_seed(1, {
    pilot <- new_pilot(model, state)
    counts <- count_verdicts(cycle, pilot, subjects)
    failed <- counts$disagreed > disagreements_allowed
    if (any(failed)) {
      refuse_conditionals(subjects[failed], model, pilot)
    }
    check_each_block(pilot, known)
  }))
  passed <- sort(unique(unlist(subjects[counts$agreed > 0])))
  list(against = against, blocks = names(model$blocks)[passed])
}

#' The tests of what ratios of densities cannot show
#' @param positions An integer vector: blocks that have a density.
#' @noRd
check_each_block <- function(pilot, positions) {
  for (b in positions) {
    block <- pilot$blocks[[b]]
    if (is_own(block)) {
      check_draws(pilot, b)
    } else if (block$label == "categorical" && !is.null(pilot$joint)) {
      check_category_support(pilot, b)
    }
  }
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

refuse_conditionals <- function(subjects, model, pilot) {
  names <- names(model$blocks)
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
  absent <- unmentioned_blocks(model, pilot$derivable)
  refuse(
    finding,
    ": look for a rate in place of a scale, a variance in place of ",
    "an sd, or a missing term or bound. If the sampler is collapsed on ",
    "purpose, drawing a block with another integrated out, use ",
    "`check = FALSE`, and draw that other block before anything reads it.",
    if (length(absent) > 0) {
      paste0(" `log_joint` also has no term for ", enumerate(absent), ".")
    },
    if (isTRUE(pilot$condition > 1e11)) {
      " Rounding may also be the cause: centre any collinear predictors."
    }
  )
}

describe_check <- function(model) {
  checked <- model$checked
  if (length(checked$blocks) == 0) {
    return("Conditionals: not checked")
  }
  others <- setdiff(
    names(model$blocks),
    c(checked$blocks, names(model$blocks)[prediction_blocks(model)])
  )
  paste0(
    "Conditionals: checked against ",
    checked$against,
    if (length(others) > 0) paste0(", except ", enumerate(others))
  )
}
