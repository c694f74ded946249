#' Print or plot the information of blocks
#'
#' `print()` shows each block's two equalities, and stars the terms that were
#' not estimated by themselves. The two sides agree by construction, so their
#' agreement is no check. `plot()` draws the Gibbs cycle over the blocks. Each
#' arrow carries the information of the step that it leaves, and is thicker for
#' more; it is dashed where there are only bounds.
#'
#' @param x A result of [block_information()].
#' @param digits A whole number: the decimal places to show.
#' @param main A string: the title, or `NULL` for one that suits the fit.
#' @param ... Nothing: an unknown argument is an error, except in `print()`.
#' @return `x`, invisibly.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (1 | Chick), ChickWeight, seed = 1)
#' information <- block_information(fit)
#' print(information, digits = 1)
#' plot(information)
#' @export
print.hgibbs_information <- function(x, digits = 2, ...) {
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  digits <- check_count(digits, "digits", least = 0, most = 15)
  footnote <- paste(
    "* follows from the identity, given the joint entropy or I. The other",
    "entropies were estimated separately."
  )
  writeLines(c(
    "Posterior information in nats, with 95% intervals",
    wrap_lines(unlist(lapply(seq_len(nrow(x)), block_lines, x, digits))),
    "",
    strwrap(c(footnote, attr(x, "notes"), merging_words(attr(x, "merge"))))
  ))
  invisible(x)
}

# Subsetting may have taken away what the methods need.
is_whole_table <- function(x) {
  wanted <- c("block", "dim", "mi", "mi_lower", "mi_upper", "method")
  nrow(x) > 0 &&
    all(c(wanted, entropy_columns) %in% names(x)) &&
    all(x$block %in% names(attr(x, "implied")))
}

decimals <- function(x, digits) trimws(formatC(x + 0, digits, format = "f"))

block_lines <- function(i, x, digits) {
  name <- x$block[i]
  implied <- attr(x, "implied")[[name]]
  term <- function(column) {
    value <- decimals(x[[column]][i], digits)
    if (startsWith(value, "-") && grepl("given", column, fixed = TRUE)) {
      value <- paste0("(", value, ")")
    }
    paste0(value, if (column %in% implied && value != "NA") "*")
  }
  c(
    "",
    paste0(name, " (", count_of(x$dim[i], "element"), "), by ", x$method[i]),
    paste0("  ", information_words(x[i, ], digits)),
    paste0(
      "    = H(",
      name,
      ") - H(",
      name,
      " | rest) = ",
      term("h"),
      " - ",
      term("h_given_rest")
    ),
    paste0(
      "    = H(rest) - H(rest | ",
      name,
      ") = ",
      term("h_rest"),
      " - ",
      term("h_rest_given")
    )
  )
}

information_words <- function(row, digits, gap = " ") {
  ends <- decimals(c(row$mi_lower, row$mi_upper), digits)
  if (identical(row$mi, Inf)) {
    "I = Inf"
  } else if (!is.na(row$mi)) {
    paste0(
      "I = ",
      decimals(row$mi, digits),
      gap,
      "[",
      ends[1],
      ", ",
      ends[2],
      "]"
    )
  } else if (is.finite(row$mi_upper)) {
    paste0("I is in", gap, "[", ends[1], ", ", ends[2], "]")
  } else {
    paste("I >=", ends[1])
  }
}

merging_words <- function(merge) {
  if (is.null(merge)) {
    return(NULL)
  }
  paste0(
    "The sampler mixes slowly. Merge ",
    enumerate(merge$blocks, most = 10),
    ", drawing them together: a normal approximation predicts about ",
    count_of(signif(merge$gain, 1)),
    " times the effective draws."
  )
}
