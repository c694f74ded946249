# The labels of levels: how values are written, and which spellings are alike.

is_text <- function(x) is.character(x) || is.factor(x)

distinct_labels <- function(x) if (is.factor(x)) levels(x) else unique(c(x))

# as.character() writes 100000 as 1e+05, and gives two long IDs the same label.
value_labels <- function(values) {
  if (!is.double(values) || is.object(values)) {
    return(as.character(values))
  }
  whole <- values == round(values) & abs(values) < 1e20
  # Adding zero takes the sign from -0.
  ifelse(whole, sprintf("%.0f", values + 0), as.character(values))
}

#' Plain fractions to the 15 digits that their labels show; the rest as it is
#' @noRd
without_rounding_error <- function(values) {
  if (!is.double(values) || is.object(values)) {
    return(values)
  }
  fractions <- which(values != round(values))
  replace(values, fractions, signif(values[fractions], 15))
}

# factor() and dimnames() write the number 100000 as 1e+05.
plain_numbers <- function(labels) {
  written <- grep("^-?\\d(\\.\\d+)?e\\+\\d\\d$", labels, useBytes = TRUE)
  replace(labels, written, value_labels(as.double(labels[written])))
}

# R writes a time at midnight as a date, unless other times are beside it.
plain_times <- function(labels) {
  written <- grep("^\\d{4}-\\d\\d-\\d\\d 00:00:00$", labels, useBytes = TRUE)
  replace(labels, written, substr(labels[written], 1, 10))
}

#' Values as text, spelled as in `old` where it has the same value
#' @param new A vector.
#' @param old A character vector or a factor.
#' @param by_value `TRUE` if either side held numbers, so that 7 is "007". Two
#'   texts are the same only if R writes one value in both ways.
#' @noRd
labels_like <- function(new, old, by_value = is.numeric(new)) {
  if (anyNA(new) && all(is.na(new))) {
    return(rep(NA_character_, length(new)))
  }
  values <- new[!duplicated(c(new))]
  labels <- value_labels(without_rounding_error(values))
  known <- as.character(distinct_labels(old))
  respellings <- c(plain_numbers, plain_times, if (by_value) exact_numbers)
  for (respell in respellings) {
    open <- which(!labels %in% known)
    if (length(open) == 0) break
    found <- match_one(respell(labels[open]), respell(known))
    labels[open[!is.na(found)]] <- known[found[!is.na(found)]]
  }
  labels[match(unclass(new), unclass(values))]
}

# Past 2^53, several whole numbers are read as one.
exact_numbers <- function(labels) {
  numbers <- read_numbers(labels)
  replace(numbers, abs(numbers) >= 2^53, NA)
}

#' As `match()`, but `NA` unless exactly one entry matches
#' @noRd
match_one <- function(x, table) {
  match(x, table, incomparables = c(NA, table[duplicated(table)]))
}

read_numbers <- function(labels) suppressWarnings(as.double(valid_text(labels)))

#' Labels in UTF-8; any in a broken encoding have their bytes spelled out
#' @noRd
valid_text <- function(labels) {
  iconv(enc2utf8(labels), "UTF-8", "UTF-8", sub = "byte")
}

slight_differences <- "case or spaces, final punctuation or Unicode form"

#' Labels without the `slight_differences`
#' @noRd
tidy_labels <- function(labels) {
  labels <- valid_text(labels)
  wide <- which(nchar(labels, "bytes") > nchar(labels))
  if (length(wide) > 0) {
    labels[wide] <- utf8::utf8_normalize(
      labels[wide],
      map_compat = TRUE,
      map_quote = TRUE,
      remove_ignorable = TRUE
    )
  }
  untidy <- grep("[\\h\\v.,;]", labels, perl = TRUE)
  spaced <- trimws(gsub("[\\h\\v]+", " ", labels[untidy], perl = TRUE))
  labels[untidy] <- sub("(?<=\\pL)[.,;]$", "", spaced, perl = TRUE)
  tolower(labels)
}

#' A sentence on the new labels that are nearly fitted ones, or `NULL`
#' @param labels,fitted Character vectors.
#' @noRd
name_near_misses <- function(labels, fitted) {
  similar <- tidy_labels(labels) %in% tidy_labels(fitted)
  if (any(similar)) {
    paste0(
      " Some differ from fitted labels only in ",
      slight_differences,
      ": ",
      enumerate(labels[similar], "\""),
      "."
    )
  }
}

#' Which labels are what people and programs write in place of a value
#' @param tidy A value of `tidy_labels()`.
#' @noRd
is_placeholder <- function(tidy) {
  grepl("^(|[-.?*]+|[<#]?n[./]?a>?|nan|null|missing|#.*[!?])$", tidy)
}
