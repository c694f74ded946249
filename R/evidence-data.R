# Tells whether marginal likelihoods are of the same data.

#' What a model's likelihood is a density of
#' @return A list of `y`, a numeric vector or `NULL`; and for a regression, its
#'   `rows` if they are not simply numbered, and whether `y` is `discrete`.
#' @noRd
observed_data <- function(model) {
  if (!inherits(model, "hgibbs_blocks")) {
    return(regression_data(model))
  }
  env <- list2env(model$data, parent = model$log_joint$env)
  subjects <- Filter(
    function(x) !any(names(model$blocks) %in% all.vars(x)),
    density_subjects(model$log_joint$code)
  )
  # A name may be local to the formula, and so have no value here.
  values <- lapply(subjects, \(x) tryCatch(eval(x, env), error = \(e) NULL))
  list(y = unlist(lapply(Filter(is_plain_numbers, values), as.double)))
}

#' The first argument of each call to a density in a list of expressions
#' @noRd
density_subjects <- function(code) {
  densities <- paste0(
    "^d(norm|lnorm|t|cauchy|logis|gamma|exp|weibull|beta|unif|",
    "pois|n?binom|geom|multinom)$"
  )
  subjects <- list()
  while (length(code) > 0) {
    calls <- lapply(Filter(is.call, code), evaluated_parts)
    for (parts in calls) {
      if (length(parts) > 1 && grepl(densities, deparse1(parts[[1]]))) {
        subjects <- c(subjects, parts[match("x", names(parts), nomatch = 2)])
      }
    }
    code <- do.call(c, lapply(calls, `[`, -1))
  }
  unname(subjects)
}

regression_data <- function(model) {
  response <- model_response(model)
  rows <- rownames(model$frame)
  list(
    y = as.double(response$y),
    counts = as.double(response$counts %||% rep(1, length(response$y))),
    rows = if (!identical(rows, as.character(seq_along(rows)))) rows,
    discrete = is_discrete(model)
  )
}

require_same_data <- function(observed, labels) {
  known <- which(vapply(observed, function(x) length(x$y) > 0, NA))
  for (i in known) {
    for (j in known[known > i]) {
      difference <- data_difference(observed[[i]], observed[[j]])
      if (!is.null(difference)) {
        refuse(
          "`",
          labels[i],
          "` and `",
          labels[j],
          "` cannot be compared: ",
          difference,
          "."
        )
      }
    }
  }
  if (length(known) < length(observed)) {
    inform(
      "`log_joint` does not show what the data of ",
      enumerate(labels[setdiff(seq_along(labels), known)]),
      " are. The comparison holds only if all were fitted to the same rows."
    )
  }
}

#' How two results of `observed_data()` differ, in words; `NULL` if they do not
#' @noRd
data_difference <- function(a, b) {
  differ <- function(name, arrange = identity) {
    both <- !is.null(a[[name]]) && !is.null(b[[name]])
    both &&
      !isTRUE(all.equal(
        arrange(a[[name]]),
        arrange(b[[name]]),
        tolerance = 1e-12
      ))
  }
  advice <- "; fit both to the rows that are complete for both"
  if (length(a$y) != length(b$y)) {
    paste0(
      "they were fitted to different rows, ",
      length(a$y),
      " and ",
      length(b$y),
      advice
    )
  } else if (differ("rows", sort)) {
    paste0("they were fitted to different rows", advice)
  } else if (differ("y", sort) || differ("counts", sort)) {
    "they were fitted to different rows or responses"
  } else if (differ("discrete")) {
    "one gives the response a probability, and the other a density"
  }
}
