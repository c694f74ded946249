# What R's functions become when an argument depends on a block. Each rule has
# the arguments of its function, less those that C++ does not follow: a call
# that uses one of those fails, and is left to R.

# These are only ever computed ahead, on data. They use no random numbers and
# change nothing.
pure_functions <- c(
  ":",
  "[[",
  "%*%",
  "%%",
  "%/%",
  "%in%",
  "&&",
  "||",
  "as.double",
  "as.integer",
  "as.matrix",
  "as.vector",
  "ceiling",
  "chol",
  "chol2inv",
  "colMeans",
  "cos",
  "cov",
  "crossprod",
  "diag",
  "diff",
  "dim",
  "drop",
  "floor",
  "integer",
  "is.na",
  "is.null",
  "lchoose",
  "lfactorial",
  "logical",
  "matrix",
  "max",
  "median",
  "min",
  "nlevels",
  "numeric",
  "pmax",
  "pmin",
  "prod",
  "qlogis",
  "rbind",
  "rep",
  "rev",
  "round",
  "rowMeans",
  "rowsum",
  "sd",
  "seq",
  "seq_len",
  "sin",
  "solve",
  "t",
  "tcrossprod",
  "var",
  "which"
)

unary_rule <- function(operation) function(x) operate(operation, x)

binary_rule <- function(operation, logical = FALSE) {
  function(e1, e2) operate(operation, e1, e2, logical = logical)
}

# Its function gives the same for any value of a block, so it is a constant.
shape_rule <- function(f) {
  function(x) {
    stopifnot(!is.null(x$shape))
    f(x$shape)
  }
}

is_truth <- function(x) if (is_node(x)) x$logical else is.logical(x)

density_node <- function(operation, log, ...) {
  stopifnot(isTRUE(log) || isFALSE(log))
  node <- operate(operation, ...)
  if (log) node else operate("exp", node)
}

reciprocal <- function(x) if (is_node(x)) operate("/", 1, x) else 1 / x

join_nodes <- function(operation, parts) {
  options <- c("recursive", "use.names", "deparse.level", "na.rm")
  stopifnot(!names(parts) %in% options)
  logical <- all(vapply(parts, is_truth, NA))
  do.call(operate, c(list(operation), unname(parts), logical = logical))
}

select_node <- function(x, i) {
  if (is.factor(i)) {
    i <- as.integer(i)
  }
  operation <- if (is_truth(i)) "select_by_truth" else "select_by_position"
  operate(operation, x, i, logical = is_truth(x))
}

# A row, a column or an element of a block, at fixed indices.
select_in_matrix <- function(x, ...) {
  positions <- array(seq_along(x$shape), dim(x$shape), dimnames(x$shape))[...]
  stopifnot(!is.matrix(positions))
  select_node(x, positions)
}

call_rules <- list(
  `+` = binary_rule("+"),
  `-` = function(e1, e2) {
    if (missing(e2)) operate("negate", e1) else operate("-", e1, e2)
  },
  `*` = binary_rule("*"),
  `/` = binary_rule("/"),
  `^` = function(e1, e2) {
    if (identical(e2, 2)) operate("*", e1, e1) else operate("^", e1, e2)
  },
  `==` = binary_rule("==", logical = TRUE),
  `!=` = binary_rule("!=", logical = TRUE),
  `<` = binary_rule("<", logical = TRUE),
  `<=` = binary_rule("<=", logical = TRUE),
  `>` = function(e1, e2) operate("<", e2, e1, logical = TRUE),
  `>=` = function(e1, e2) operate("<=", e2, e1, logical = TRUE),
  `&` = binary_rule("&", logical = TRUE),
  `|` = binary_rule("|", logical = TRUE),
  `!` = function(x) operate("==", x, 0, logical = TRUE),
  ifelse = function(test, yes, no) {
    stopifnot(is_truth(yes) == is_truth(no))
    operate("ifelse", test, yes, no, logical = is_truth(yes))
  },
  exp = unary_rule("exp"),
  expm1 = unary_rule("expm1"),
  log = unary_rule("log"),
  log1p = unary_rule("log1p"),
  sqrt = unary_rule("sqrt"),
  abs = unary_rule("abs"),
  lgamma = unary_rule("lgamma"),
  lbeta = function(a, b) operate("lbeta", a, b),
  plogis = function(q) operate("plogis", q),
  dnorm = function(x, mean = 0, sd = 1, log = FALSE) {
    density_node("dnorm", log, x, mean, sd)
  },
  dgamma = function(
    x,
    shape,
    rate = reciprocal(scale),
    scale = 1,
    log = FALSE
  ) {
    stopifnot(missing(rate) || missing(scale))
    density_node("dgamma", log, x, shape, rate)
  },
  dexp = function(x, rate = 1, log = FALSE) {
    density_node("dgamma", log, x, 1, rate)
  },
  dbeta = function(x, shape1, shape2, ncp, log = FALSE) {
    stopifnot(missing(ncp))
    density_node("dbeta", log, x, shape1, shape2)
  },
  dpois = function(x, lambda, log = FALSE) {
    density_node("dpois", log, x, lambda)
  },
  dbinom = function(x, size, prob, log = FALSE) {
    density_node("dbinom", log, x, size, prob)
  },
  sum = function(...) {
    parts <- list(...)
    operate(
      "sum",
      if (length(parts) == 1) parts[[1]] else join_nodes("c", parts)
    )
  },
  mean = function(x) operate("/", operate("sum", x), operate("length", x)),
  length = function(x) {
    if (is.null(x$shape)) operate("length", x) else length(x$shape)
  },
  nrow = shape_rule(nrow),
  ncol = shape_rule(ncol),
  seq_along = shape_rule(seq_along),
  cumsum = unary_rule("cumsum"),
  rowSums = unary_rule("rowSums"),
  colSums = unary_rule("colSums"),
  tabulate = function(bin, nbins) {
    stopifnot(!is_truth(bin))
    operate("tabulate", bin, check_count(nbins, "nbins"))
  },
  c = function(...) join_nodes("c", list(...)),
  cbind = function(...) join_nodes("cbind", list(...)),
  `[` = function(x, ...) {
    if (...length() == 1) select_node(x, ...) else select_in_matrix(x, ...)
  }
)

# Functions that call another. Each takes `apply_to(f, ...)`, which translates
# such a call, and gives the rule.
# nolint start: object_name_linter. The arguments' names are base R's.
mapping_rules <- list(
  sapply = function(apply_to) {
    function(X, FUN) {
      stopifnot(is_plain_numbers(X), length(X) %in% 1:100)
      parts <- lapply(X, function(x) apply_to(FUN, x))
      if (is.null(Find(is_node, parts))) {
        return(sapply(parts, identity))
      }
      join_nodes("simplify", parts)
    }
  },
  outer = function(apply_to) {
    function(X, Y, FUN = "*") {
      rows <- operate("spread_rows", X, Y, logical = is_truth(X))
      columns <- operate("spread_columns", X, Y, logical = is_truth(Y))
      values <- apply_to(FUN, rows, columns)
      operate("fold", values, X, Y, logical = is_truth(values))
    }
  }
)
# nolint end
