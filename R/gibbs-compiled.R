# Blocks that are written in C++. A fit holds no pointer, so it keeps a block's
# origin: the `symbol` of its exported function, and that function's `package`
# or its `source`.

#' A block written in C++
#'
#' `lambda ~ compiled(block, ...)` in [gibbs()] draws `lambda` with a C++
#' function, from [Rcpp::sourceCpp()] or from a package with
#' `LinkingTo: hgibbs, Rcpp`. Like the other [conditionals], `compiled` has its
#' meaning only there.
#'
#' * `block` is the exported function that returns `HGIBBS_BLOCK(draw)` or
#'   `HGIBBS_BLOCK(draw, log_density)`. It must have the same name in R as in
#'   C++.
#' * `...` are R expressions of the blocks and the data. They are passed in
#'   order, each as a `hgibbs::Input` or a `double`.
#' * `support`, which is optional and must be named, is as for `custom()`.
#'
#' @section The header:
#' `#include <hgibbs.h>` declares all that is needed. A draw is
#' `void draw(hgibbs::Distributions& random, hgibbs::Output value, ...)`; it
#' finds the current value in `value` and overwrites it. The optional density is
#' `double log_density(const hgibbs::Distributions&, hgibbs::Input value, ...)`.
#' It must be normalised, and without it the block cannot be checked.
#'
#' `Input` and `Output` are views with `size()`, `rows()`, `columns()`, `[i]`
#' and `(i, j)`, which count from zero and do not check their bounds.
#' `Distributions` has `uniform()`, `normal()`, `gamma()`, `beta()`,
#' `categorical()` and `categorical_log()` for one draw; and `draw()` and
#' `log_density()`, which take any of the [conditionals] by name, for a whole
#' vector or matrix.
#'
#' Chains may run at once on threads. So the functions must call nothing in R or
#' Rcpp, and keep nothing between calls. To stop, throw a `std::exception`.
#'
#' @section Saved fits:
#' A fit records the block's package, or the text of its source file. In a new R
#' process, [extend_chains()] loads that package or compiles that text again.
#' Headers of your own that the file includes are not recorded.
#'
#' @examples
#' \donttest{
#' Rcpp::sourceCpp(system.file("examples", "pumps.cpp", package = "hgibbs"))
#' gibbs(
#'   list(
#'     lambda ~ compiled(rates_block, y, t, beta),
#'     beta ~ gamma(shape = 0.01 + 18, rate = 1 + sum(lambda))
#'   ),
#'   init = list(lambda = rep(1, 10), beta = 1),
#'   data = list(
#'     y = c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22),
#'     t = c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
#'   ),
#'   seed = 1
#' )
#' }
#' @name compiled
NULL

parse_compiled <- function(call, env) {
  usage <- function(..., support = NULL) NULL
  given <- match.call(usage, call, expand.dots = FALSE)
  exported <- if (length(given$...) > 0) eval(given$...[[1]], env)
  arguments <- as.list(given$...)[-1]
  names(arguments) <- vapply(arguments, deparse, "", nlines = 1)
  list(
    kind = "compiled",
    label = "compiled",
    support = check_support(eval(given$support, env)),
    arguments = arguments,
    density = list(),
    origin = origin_of(exported)
  )
}

call_exported <- function(exported) {
  made <- if (is.function(exported) && length(formals(exported)) == 0) {
    exported()
  }
  if (!is.list(made) || !is.raw(made[["hgibbs_block"]])) {
    refuse(
      "the first argument of `compiled()` must be a C++ function that returns ",
      "`HGIBBS_BLOCK()`; see ?compiled."
    )
  }
  made
}

origin_of <- function(exported) {
  made <- call_exported(exported)
  origin <- list(
    symbol = made$symbol,
    has_density = compiled_has_density(made$hgibbs_block)
  )
  home <- environment(exported)
  if (isNamespace(home) && identical(home[[made$symbol]], exported)) {
    return(c(origin, package = unname(getNamespaceName(home))))
  }
  built <- find_build(made$file, made$symbol)
  origin$source <- built$source
  remember_export(origin, exported, built$library)
  origin
}

loaded_libraries <- function() {
  vapply(getLoadedDLLs(), `[[`, "", "path", USE.NAMES = FALSE)
}

#' The newest library that `Rcpp::sourceCpp()` built from a file
#'
#' It compiles a copy, which it leaves beside the library, with its own wrappers
#' added after a last `#include <Rcpp.h>`.
#' @param file,symbol Strings: the file's name, and a function that it exports.
#' @return A list of the `library`'s path and the file's `source`.
#' @noRd
find_build <- function(file, symbol) {
  for (library in rev(loaded_libraries())) {
    copy <- file.path(dirname(library), basename(file))
    lines <- if (file.exists(copy)) readLines(copy, warn = FALSE)
    wrappers <- max(0, which(lines == "#include <Rcpp.h>"))
    if (wrappers > 0 && paste("//", symbol) %in% lines[-seq_len(wrappers)]) {
      return(list(library = library, source = lines[seq_len(wrappers - 1)]))
    }
  }
  refuse("`", symbol, "` must come from `Rcpp::sourceCpp()` or from a package.")
}

# The exported functions that this process has seen, so that it need not compile
# their sources again.
exports <- new.env()

remember_export <- function(origin, exported, library) {
  others <- Filter(function(x) !identical(x$origin, origin), exports$known)
  exports$known <- c(
    others,
    list(list(origin = origin, exported = exported, library = library))
  )
}

#' The bytes that tell C++ where a block's functions are in this process
#' @noRd
load_compiled <- function(origin) {
  exported <- if (is.null(origin$package)) {
    recall_export(origin) %||% compile_export(origin)
  } else {
    get(origin$symbol, asNamespace(origin$package), inherits = FALSE)
  }
  call_exported(exported)$hgibbs_block
}

# Sourcing an edited file unloads the library that was built from it before.
recall_export <- function(origin) {
  loaded <- loaded_libraries()
  usable <- function(x) identical(x$origin, origin) && x$library %in% loaded
  Find(usable, exports$known)$exported
}

compile_export <- function(origin) {
  env <- new.env(parent = globalenv())
  Rcpp::sourceCpp(
    code = paste(origin$source, collapse = "\n"),
    env = env,
    embeddedR = FALSE
  )
  exported <- get(origin$symbol, env, inherits = FALSE)
  made <- call_exported(exported)
  remember_export(origin, exported, find_build(made$file, made$symbol)$library)
  exported
}
