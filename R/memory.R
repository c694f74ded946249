# Refuses what cannot fit in memory, before the system kills R for trying. The
# estimates count only the large arrays, so they err on the low side.

#' Refuse a need that is past the memory of this process
#' @param bytes A number.
#' @param what,remedy Strings for the message.
#' @noRd
require_memory <- function(bytes, what, remedy) {
  chosen <- getOption("hgibbs.memory_limit")
  if (is.null(chosen) && bytes < 1e8) {
    return()
  }
  limit <- 1e9 * check_positive(chosen %||% memory_gb(), "hgibbs.memory_limit")
  if (bytes > limit) {
    size <- function(x) paste(count_of(signif(x / 1e9, 3)), "GB")
    refuse(
      what,
      " would need ",
      size(bytes),
      " of memory, and there is ",
      size(limit),
      ". ",
      remedy,
      "; see ?hgibbs_long_runs."
    )
  }
}

memory_gb <- function() {
  own <- c(address_space_limit(), mem.maxVSize() * 2^20)
  min(physical_memory(), own, control_group_limits()) / 1e9
}

#' The limits in bytes that a container or a scheduler has set, on Linux
#' @param own,root Strings: this process's list of groups, and their folder.
#' @noRd
control_group_limits <- function(
  own = "/proc/self/cgroup",
  root = "/sys/fs/cgroup"
) {
  read <- function(paths) {
    unlist(lapply(paths[file.access(paths, 4) == 0], readLines))
  }
  # A line is id:controllers:group, and version 2 lists no controllers.
  pattern <- "^\\d+:((?:[^:]*,)?memory(?:,[^:]*)?)?:(.*)$"
  lines <- as.character(read(own))
  found <- regmatches(lines, regexec(pattern, lines, perl = TRUE))
  files <- lapply(Filter(length, found), \(x) limit_files(x[2], x[3]))
  limits <- read(file.path(root, unlist(files)))
  as.double(grep("^\\d+$", limits, value = TRUE))
}

#' The files that may hold the limits of a group and of those above it
#' @param controllers,group Strings from a line of /proc/self/cgroup.
#' @noRd
limit_files <- function(controllers, group) {
  steps <- strsplit(group, "/", fixed = TRUE)[[1]]
  groups <- Reduce(file.path, steps, accumulate = TRUE)
  if (controllers == "") {
    return(file.path(groups, "memory.max"))
  }
  folders <- outer(unique(c("memory", controllers)), groups, file.path)
  file.path(folders, "memory.limit_in_bytes")
}

#' Free the copies of the data that are no longer needed
#'
#' R lets them pile up in proportion to the memory in use, and cannot see what
#' C++ takes.
#' @param x A numeric vector or matrix, of the size that is about to be needed.
#' @param full `TRUE` or `FALSE`: is the work ahead worth a slow collection?
#' @noRd
collect_garbage <- function(x, full = length(x) > 5e6) {
  if (length(x) > 5e5) gc(verbose = FALSE, full = full)
}

smaller_model <- paste(
  "Use fewer coefficients, fewer columns in group terms, fewer `chains` at a",
  "time, or a machine with more memory"
)

#' Refuse a regression that cannot be sampled in memory
#' @param chains A whole number.
#' @return The bytes that it needs.
#' @noRd
require_glmm_memory <- function(model, chains = 1) {
  rows <- nrow(model$frame)
  fixed <- length(model$coefficients$centre)
  levels <- vapply(model$groups, function(x) length(x$labels), 1)
  widths <- effect_counts(model) / levels
  by_row <- 2 *
    (fixed + sum(widths[widths > 1])) +
    length(levels) +
    2 +
    needs_stand_in(model) * 6
  by_level <- sum(levels * widths * (fixed + widths + 1)) * (2 + chains)
  bytes <- 8 *
    (rows * by_row + by_level) +
    pair_bytes(model$groups, widths) +
    related_bytes(model$groups, widths, chains)
  require_memory(bytes, "The model", smaller_model)
  bytes
}

#' The size of the cross-products between grouping factors
#' @noRd
pair_bytes <- function(groups, widths) {
  total <- 0
  for (f in seq_along(groups)) {
    for (k in seq_len(f - 1)) {
      block <- widths[f] * widths[k]
      per_cell <- if (block == 1) 4 else 16 * block + 8
      total <- total + per_cell * count_cells(groups[c(f, k)], 1e8 / per_cell)
    }
  }
  unname(total)
}

#' The pairs of levels that occur; or a bound on that, if it is below `few`
#' @noRd
count_cells <- function(pair, few) {
  levels <- vapply(pair, function(x) length(x$labels), 1)
  bound <- min(length(pair[[1]]$codes), prod(levels))
  if (bound < few) {
    return(bound)
  }
  length(unique(pair[[1]]$codes * levels[2] + pair[[2]]$codes))
}

#' Refuse a run whose draws cannot be held
#' @param record A run in progress.
#' @param draws A whole number: the draws that each chain is to have.
#' @noRd
require_run_memory <- function(record, draws) {
  model <- record$model
  chains <- record$settings$chains
  effects <- isTRUE(record$settings$keep_effects) * model$effect_count
  # Columns are held twice while a fit is put together.
  stored <- 8 * draws * chains * (2 * length(model$columns) + effects)
  is_regression <- inherits(model, "hgibbs_glmm_model")
  require_memory(
    stored + if (is_regression) require_glmm_memory(model, chains) else 0,
    "The run and its draws",
    paste0(
      "Keep fewer `draws`, with a larger `thin`",
      if (!is_regression) {
        ", or name fewer blocks in `keep`"
      } else if (effects > 0) {
        ", or use `keep_effects = \"auto\"`"
      }
    )
  )
  check_count(draws * chains, "chains * draws")
}
