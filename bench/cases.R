# The benchmark's models. Each is a function, so that data load only if needed.

package_data <- function(name, package) {
  env <- new.env()
  utils::data(list = name, package = package, envir = env)
  env[[name]]
}

# `terms` gives the columns that vary over each grouping factor. `draws` is the
# length of a peer's one chain, and `skip` names peers that would take hours.
case <- function(
  data,
  fixed,
  terms,
  family = "gaussian",
  draws = 4000,
  trials = NULL,
  skip = character()
) {
  list(
    data = data,
    fixed = fixed,
    terms = terms,
    family = family,
    draws = draws,
    trials = trials,
    skip = skip
  )
}

right_side <- function(formula) deparse1(formula[[length(formula)]])

response_text <- function(case) {
  y <- deparse1(case$fixed[[2]])
  if (is.null(case$trials)) {
    y
  } else {
    sprintf("cbind(%s, %s - %1$s)", y, case$trials)
  }
}

lme4_formula <- function(case) {
  bars <- paste0(
    "(",
    sapply(case$terms, right_side),
    "|",
    names(case$terms),
    ")"
  )
  stats::reformulate(
    c(right_side(case$fixed), bars),
    str2lang(response_text(case))
  )
}

# A 2 x 2 experiment, 48 subjects by 32 items, every effect varying over both.
maximal_design <- function() {
  set.seed(7)
  d <- expand.grid(subj = factor(1:48), item = factor(1:32))
  cell <- (as.integer(d$subj) + as.integer(d$item)) %% 4
  d$cue <- cell %% 2 - 0.5
  d$load <- cell %/% 2 - 0.5
  x <- stats::model.matrix(~ cue * load, d)
  vary <- function(g, sds) {
    effects <- matrix(stats::rnorm(4 * nlevels(g)), ncol = 4) %*% diag(sds)
    rowSums(x * effects[g, ])
  }
  d$y <- drop(x %*% c(6, 0.06, 0.03, 0.02)) +
    vary(d$subj, c(0.25, 0.06, 0.04, 0.03)) +
    vary(d$item, c(0.08, 0.04, 0.02, 0.02)) +
    stats::rnorm(nrow(d), 0, 0.3)
  d
}

gaussian_cases <- list(
  sleepstudy = function() {
    case(lme4::sleepstudy, Reaction ~ Days, list(Subject = ~Days))
  },
  penicillin = function() {
    case(lme4::Penicillin, diameter ~ 1, list(plate = ~1, sample = ~1))
  },
  exam = function() {
    case(
      package_data("Exam", "mlmRev"),
      normexam ~ standLRT + sex,
      list(school = ~standLRT)
    )
  },
  scotssec = function() {
    case(
      package_data("ScotsSec", "mlmRev"),
      attain ~ verbal + sex,
      list(primary = ~1, second = ~1)
    )
  },
  maximal = function() {
    case(
      maximal_design(),
      y ~ cue * load,
      list(subj = ~ cue * load, item = ~ cue * load),
      skip = "rstanarm"
    )
  },
  chem97 = function() {
    case(
      package_data("Chem97", "mlmRev"),
      score ~ gcsecnt + gender,
      list(lea = ~1, school = ~1),
      draws = 8000,
      skip = c("JAGS", "rstanarm")
    )
  },
  insteval = function() {
    case(
      lme4::InstEval,
      y ~ service,
      list(s = ~1, d = ~1, dept = ~1),
      draws = 8000,
      skip = c("JAGS", "rstanarm", "MCMCglmm", "mcmcsae")
    )
  }
)

cases <- gaussian_cases
