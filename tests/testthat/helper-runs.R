# Runs that are cut up, killed or sent elsewhere.

# A split plan, latent scales and thinning: all that a chain has to carry.
regression_run <- function(..., data = mixed_design(), draws = 30) {
  short_fit(
    y ~ x + (x | inner) + (1 | a),
    data,
    prior = list(b = prior_cauchy(0, 1)),
    chains = 3,
    thin = 2,
    draws = draws,
    ...
  )
}

binary_run <- function(..., draws = 30) {
  short_fit(
    y > 0 ~ x + (1 | inner) + (1 | a),
    mixed_design(),
    "binomial",
    draws = draws,
    ...
  )
}

# `hook` is called in R once in each cycle of each chain. It travels with the
# model, so it may reach only its own arguments and base R.
blocks_run <- function(..., hook = function() 0, draws = 30, centre = 0) {
  without_convergence(gibbs(
    list(
      a ~ custom(stats::rnorm(1, b / 2 + hook())),
      b ~ slice(-(b - centre - a / 2)^2 / 2),
      w ~ dirichlet(c(1, 2, 3))
    ),
    init = list(a = 0, b = 0, w = rep(1 / 3, 3)),
    check = FALSE,
    chains = 3,
    warmup = 15,
    thin = 2,
    draws = draws,
    seed = 1,
    ...
  ))
}

# Sends a signal to its own process after as many calls as the option
# `calls_left` says, so that the model is the same with and without it.
signal_hook <- function() {
  left <- getOption("calls_left", Inf) - 1
  options(calls_left = left)
  if (left == 0) {
    tools::pskill(Sys.getpid(), getOption("signal"))
  }
  0
}

expect_same_run <- function(a, b) {
  kept <- c("init", "chains", "effects")
  testthat::expect_identical(plain_chains(a), plain_chains(b))
  testthat::expect_identical(fit_record(a)[kept], fit_record(b)[kept])
}

# Makes hgibbs in this process answer an interrupt as it does at a console.
act_interactive <- function() {
  ending <- hgibbs:::end_interrupted
  console <- new.env(parent = environment(ending))
  console$interactive <- function() TRUE
  ending <- as.function(as.list(ending), console)
  utils::assignInNamespace("end_interrupted", ending, "hgibbs")
}

# A new R process that has these helpers.
helped_session <- function(env = parent.frame()) {
  testthat::skip_if_not_installed("callr")
  testthat::skip_on_os("windows")
  session <- callr::r_session$new(wait_timeout = 30000)
  withr::defer(session$kill(), env)
  session$run(
    function(files) {
      library(hgibbs)
      invisible(lapply(files, source))
    },
    list(normalizePath(testthat::test_path(
      paste0("helper-", c("glmm", "monte-carlo", "runs"), ".R")
    )))
  )
  session
}
