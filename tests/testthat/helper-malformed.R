# Valid calls of the exported functions and methods, with arguments spoiled at
# random. A call must give finite draws or be refused in the package's words.

junk <- function() {
  list(
    NULL,
    NA,
    NA_character_,
    NaN,
    Inf,
    -Inf,
    -1,
    0,
    1,
    2,
    0.5,
    1e-300,
    1e300,
    2^31,
    1i,
    TRUE,
    FALSE,
    c(TRUE, NA),
    numeric(),
    character(),
    1:3,
    c(a = 1, a = 2),
    "",
    "a",
    "%s%n",
    "\xff",
    c("a", "b"),
    as.raw(1),
    factor("a"),
    as.Date("2020-01-01"),
    list(),
    list(1),
    list(a = NULL),
    list(list(1)),
    list(b = NA),
    list(sd = -1),
    list(g = 1),
    diag(2),
    matrix(NA, 2, 2),
    matrix(0, 0, 0),
    array(1, c(2, 2, 2)),
    data.frame(),
    data.frame(x = 1),
    sum,
    function() stop("mine"),
    function(x) x,
    emptyenv(),
    ~1,
    ~ (1 | g),
    y ~ 1,
    y ~ (x | 1),
    y ~ (1 | g | h),
    y ~ x + (1 | y),
    y ~ 0,
    x ~ normal(),
    prior_normal(0, 1),
    list(sd = prior_lkj(1)),
    list(b = prior_normal(1e300, 1e-300)),
    stats::poisson(),
    structure(list(), class = "mcmc.list"),
    structure(list(1), class = c("hgibbs_glmm", "hgibbs_fit"))
  )
}

spoil_vector <- function(x) {
  at <- sample(max(length(x), 1), 1)
  pick(list(
    function() {
      replace(x, at, pick(list(NA, NaN, Inf, -1, 0, 0.5, 1e90, 1e-90, "n/a")))
    },
    function() x[-at],
    function() x[rep(1, length(x))],
    function() as.character(x),
    function() factor(x),
    function() as.list(x),
    function() cbind(x, x),
    function() stats::setNames(x, rep("a", length(x))),
    function() as.double(x) * pick(c(-1, 1e-12, 1e12))
  ))()
}

# Junk, or the value with something wrong deep inside it.
spoil <- function(x) {
  if (stats::runif(1) < 0.35 || length(x) == 0 || is.raw(x)) {
    return(pick(junk()))
  }
  if (is.atomic(x)) {
    return(suppressWarnings(spoil_vector(x)))
  }
  if (is.data.frame(x) && stats::runif(1) < 0.15) {
    return(x[seq_len(pick(0:3)), ])
  }
  if (!is.data.frame(x) && (!is.list(x) || is.object(x))) {
    return(pick(junk()))
  }
  at <- sample(length(x), 1)
  tryCatch(
    suppressWarnings(replace(x, at, list(spoil(x[[at]])))),
    error = function(e) x[-at]
  )
}

valid_calls <- function() {
  d <- withr::with_seed(
    1,
    data.frame(
      y = rep(c(0, 1, 1, 0, 1), 6),
      x = stats::rnorm(30),
      g = rep(letters[1:6], each = 5),
      w = 1
    )
  )
  d$n <- d$y + seq_len(30) %% 3 + 1
  known <- matrix(0.3, 6, 6, dimnames = list(letters[1:6], letters[1:6])) +
    diag(6)
  run <- list(
    chains = 2,
    draws = 150,
    warmup = 20,
    thin = 1,
    seed = 1,
    cores = 1,
    backend = "threads",
    progress = FALSE
  )
  regression <- function(formula, family, ...) {
    c(
      list("gibbs_glmm", formula = formula, data = d, family = family, ...),
      run
    )
  }
  blocks <- c(
    list(
      "gibbs",
      list(a ~ normal(m / 2 + k, 1), m ~ normal(a / 2, 1)),
      init = list(a = 0, m = 0),
      data = list(k = 1),
      log_joint = ~ k * a - (a^2 - a * m + m^2) / 2,
      scan = "systematic",
      keep = c("a", "m"),
      check = TRUE
    ),
    run
  )
  call_of <- function(x) without_convergence(do.call(x[[1]], x[-1]))
  fit <- call_of(regression(n ~ x + (x | g), "gaussian"))
  binary <- call_of(regression(y ~ x + (1 | g), "binomial"))
  own <- call_of(blocks)
  list(
    regression(
      n ~ x + (x | g),
      "gaussian",
      weights = d$w,
      offset = d$x,
      subset = d$w > 0,
      na.action = "na.omit",
      prior = list(b = prior_normal(0, 1)),
      init = list(sigma = 1, b = 0, cor = 0),
      keep_effects = TRUE,
      prior_only = FALSE
    ),
    regression(n ~ x + (1 | g), "student", se = d$w, cov = list(g = known)),
    regression(
      y ~ x + (1 | g),
      "binomial",
      weights = d$w,
      init = list(sd = 1, b = 0)
    ),
    regression(
      n ~ x + (1 | g),
      "zero_inflated_negbinomial",
      offset = d$x,
      init = list(zi = 0.5, shape = 1)
    ),
    regression(n ~ x + (1 | g), "cumulative", init = list(b_Intercept = 1:3)),
    regression(n ~ x + (1 | g), "Gamma", weights = d$w),
    blocks,
    list("gibbs_family", "binomial", "probit"),
    list("extend_chains", binary, draws = 5, cores = 1),
    list("block_draws", own, "a"),
    list("block_information", own, blocks = list(all = "a")),
    list("block_information", fit, blocks = list(b = "b")),
    list("marginal_likelihood", own),
    list("compare_evidence", own, own),
    list(
      "posterior_density",
      own,
      at = list(a = 0, m = 0),
      block = NULL,
      log = TRUE
    ),
    list("poststratify", binary, d, weights = d$w, by = "g", level = 0.9),
    list(
      "predict",
      fit,
      newdata = d,
      type = "prediction",
      re.form = NULL,
      allow.new.levels = TRUE,
      summary = TRUE,
      level = 0.9
    ),
    list("simulate", binary, nsim = 2, seed = 1),
    list("residuals", binary, type = "response"),
    list("update", fit, . ~ . - x, data = d),
    list("window", fit, start = 25, end = 40, thin = 2),
    list("summary", fit, level = 0.9),
    list("confint", fit, parm = "sigma", level = 0.9),
    list("fixef", fit, summary = FALSE),
    list("ranef", fit, summary = TRUE, condVar = TRUE),
    list("VarCorr", fit, summary = TRUE),
    list("priors_used", fit),
    list("known_precision", known),
    list(
      "pedigree_precision",
      c("a", "b", "c"),
      c(NA, NA, "a"),
      c(NA, NA, "b")
    ),
    list("prior_normal", 0, 1),
    list("prior_student_t", 3, 0, 1),
    list("prior_cauchy", 0, 1),
    list("prior_exponential", 1),
    list("prior_gamma", 1, 1),
    list("prior_inv_gamma", 1, 1),
    list("prior_beta", 1, 1),
    list("prior_lkj", 1),
    list("prior_inv_wishart", 3, diag(2))
  )
}

malformed_call <- function(calls) {
  call <- calls[[sample(length(calls), 1, prob = lengths(calls))]]
  # Without a fit as its first argument, a generic never reaches this package.
  generic <- !call[[1]] %in%
    setdiff(getNamespaceExports("hgibbs"), c("fixef", "ranef", "VarCorr"))
  free <- seq_along(call)[-seq_len(1 + generic)]
  for (i in seq_len(pick(c(1, 1, 2)))) {
    at <- pick(free)
    call[at] <- list(spoil(call[[at]]))
  }
  call
}

# What is wrong with a call's outcome, or `NULL`.
fault_of <- function(call) {
  tryCatch(
    {
      value <- suppressMessages(suppressWarnings(do.call(call[[1]], call[-1])))
      if (inherits(value, "hgibbs_fit") && !all(is.finite(as.matrix(value)))) {
        "draws are not finite"
      }
    },
    hgibbs_error = function(e) {
      insides <- "subscript|Eigen|std::|_M_|REAL\\(|INTEGER\\(|Not compatible|Expecting|missing value where|length zero|Index out"
      if (grepl(insides, conditionMessage(e), useBytes = TRUE)) {
        conditionMessage(e)
      }
    },
    error = conditionMessage
  )
}

# A named vector: the fault of each seed that has one.
malformed_faults <- function(seeds, calls = valid_calls()) {
  faults <- lapply(seeds, function(seed) {
    call <- withr::with_seed(seed, malformed_call(calls))
    fault <- fault_of(call)
    if (!is.null(fault)) paste0(call[[1]], "(): ", fault)
  })
  unlist(stats::setNames(faults, seeds))
}
