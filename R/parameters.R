# The parameter table: the name and kind of every reported column, in the order
# in which src/glmm/report.cpp writes them.

#' The parameter table
#' @param coefficients A character vector: the model matrix's column names.
#' @param terms A list of terms from `group_terms()`.
#' @param family_parameters A character vector.
#' @param categories A whole number: zero unless the response is ordinal.
#' @return A list of equally long vectors: `name`; `class` ("Intercept", "b",
#'   "sd", "cor" or a family parameter's name); `block`, such as "sd_Subject";
#'   and `term`, the group term's number or zero.
#' @noRd
parameter_table <- function(
  coefficients,
  terms,
  family_parameters,
  categories = 0
) {
  labels <- plain_label(coefficients)
  if (categories > 0) {
    thresholds <- seq_len(categories - 1)
    labels <- c(paste0("Intercept[", thresholds, "]"), labels[-1])
    coefficients <- c(rep("(Intercept)", categories - 1), coefficients[-1])
  }
  rows <- function(name, class, block = class, term = 0) {
    columns <- list(name = name, class = class, block = block, term = term)
    lapply(columns, rep_len, length(name))
  }
  term_rows <- function(class, labels_of) {
    lapply(seq_along(terms), function(i) {
      block <- paste0(class, "_", plain_label(terms[[i]]$group))
      labels <- labels_of(plain_label(terms[[i]]$labels))
      rows(paste0(block, "__", labels, recycle0 = TRUE), class, block, i)
    })
  }
  parts <- c(
    list(rows(
      paste0("b_", labels, recycle0 = TRUE),
      ifelse(coefficients == "(Intercept)", "Intercept", "b")
    )),
    term_rows("sd", identity),
    term_rows("cor", pair_labels),
    list(rows(family_parameters, family_parameters))
  )
  table <- do.call(Map, c(c, parts))
  table$name <- distinct_names(table$name)
  table
}

pair_labels <- function(labels) {
  pairs <- outer(labels, labels, paste, sep = "__")
  pairs[upper.tri(pairs)]
}

distinct_names <- function(names) {
  distinct <- make.unique(names)
  clash <- distinct != names
  if (any(clash)) {
    inform(
      "Several columns have the name ",
      enumerate(unique(names[clash])),
      "; in the order of the formula, the later become ",
      enumerate(distinct[clash]),
      "."
    )
  }
  distinct
}

#' Labels as parts of a column's name, where square brackets would be an index
#' @noRd
plain_label <- function(labels) {
  labels[labels == "(Intercept)"] <- "Intercept"
  bracketed <- grepl("[][]", labels, useBytes = TRUE)
  labels[bracketed] <- index_label(labels[bracketed])
  labels
}

#' Labels as indices inside square brackets
#' @noRd
index_label <- function(labels) {
  labels <- iconv(enc2utf8(labels), "UTF-8", "UTF-8", sub = "byte")
  replace(gsub("[][,[:space:]]", ".", labels), labels == "", ".")
}

#' The names of the group effects, such as `r_Subject[308,Intercept]`
#' @noRd
effect_names <- function(model) UseMethod("effect_names")

#' @rawNamespace S3method(effect_names, default, group_effect_names)
group_effect_names <- function(model) {
  groups <- make.unique(plain_label(names(model$groups)))
  unlist(lapply(seq_along(groups), function(f) {
    levels <- make.unique(index_label(model$groups[[f]]$labels))
    columns <- make.unique(index_label(plain_label(factor_labels(model, f))))
    columns <- rep(columns, each = length(levels))
    paste0("r_", groups[f], "[", levels, ",", columns, "]")
  }))
}

factor_terms <- function(model, f) {
  Filter(function(x) x$factor == f, model$terms)
}

#' The labels of all the columns that vary over grouping factor `f`
#' @noRd
factor_labels <- function(model, f) {
  unlist(lapply(factor_terms(model, f), `[[`, "labels"))
}

#' For each grouping factor, how many effects it has
#' @noRd
effect_counts <- function(model) {
  vapply(
    seq_along(model$groups),
    function(f) {
      length(model$groups[[f]]$labels) * length(factor_labels(model, f))
    },
    1
  )
}

#' Match the names of a `prior` or `init` list to the columns
#' @param given A character vector: those names.
#' @param table A parameter table.
#' @param argument A string: the list's name, for messages.
#' @param strict `TRUE` or `FALSE`: refuse a name that matches nothing?
#' @return A list of `entry`, for each column the position in `given` of its
#'   most specific match, and `rank`: 1 for its own name, 2 for its block's and
#'   3 for its class's. Both are `NA` where nothing matches.
#' @noRd
match_parameters <- function(given, table, argument, strict = TRUE) {
  class <- replace(table$class, table$class == "Intercept", "b_Intercept")
  known <- list(table$name, ifelse(table$term > 0, table$block, NA), class)
  unknown <- setdiff(given, unlist(known))
  if (strict && length(unknown) > 0) {
    choices <- unique(stats::na.omit(unlist(rev(known))))
    refuse(
      "`",
      argument,
      "` names ",
      enumerate(unknown),
      ", which matches nothing ",
      "in this model. It can name ",
      enumerate(choices, most = 30),
      "."
    )
  }
  entry <- rank <- rep(NA_integer_, length(class))
  for (specificity in 3:1) {
    found <- match(known[[specificity]], given)
    entry[!is.na(found)] <- found[!is.na(found)]
    rank[!is.na(found)] <- specificity
  }
  list(entry = entry, rank = rank)
}

is_coefficient <- function(table) table$class %in% c("Intercept", "b")

#' The positions of a group term's sds or correlations
#' @noRd
term_columns <- function(table, term, class) {
  which(table$term == term & table$class == class)
}

#' A symmetric matrix with ones on its diagonal, from a term's correlations
#' @noRd
correlation_matrix <- function(correlations, width) {
  upper <- matrix(0, width, width)
  upper[upper.tri(upper)] <- correlations
  upper + t(upper) + diag(width)
}
