# Printed text that fits the width of the console.

text_width <- function(x) nchar(x, "width")

#' Break the lines that are too long at their spaces, and indent what follows
#' @noRd
wrap_lines <- function(lines, width = getOption("width")) {
  wrapped <- lapply(lines, function(line) {
    if (text_width(readable(line)) <= width) {
      return(line)
    }
    indent <- attr(regexpr("^ *", line, useBytes = TRUE), "match.length")
    broken <- strwrap(readable(line), width, indent, exdent = indent + 2)
    c(broken, if (endsWith(line, "\n")) "")
  })
  as.character(unlist(wrapped))
}

#' A character matrix as lines, with each row's numbers kept together
#'
#' A long row name runs into the blank before its first number. If that is not
#' enough, it has a line of its own.
#' @noRd
table_lines <- function(text, width = getOption("width")) {
  if (length(text) == 0) {
    return(paste(unlist(dimnames(text)), collapse = " "))
  }
  cells <- rbind(colnames(text), text)
  columns <- lapply(seq_len(ncol(cells)), function(j) {
    format(cells[, j], justify = "right")
  })
  numbers <- do.call(paste, columns)
  names <- c("", encodeString(as.character(rownames(text))))
  end <- min(width, max(text_width(names)) + 1 + max(0, text_width(numbers)))
  numbers <- trimws(numbers, "left")
  gap <- end - text_width(names) - text_width(numbers)
  alone <- gap < 1 & nzchar(names)
  gap[alone] <- end - text_width(numbers[alone])
  paste0(names, ifelse(alone, "\n", ""), strrep(" ", pmax(gap, 0)), numbers)
}
