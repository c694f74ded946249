crossed <- y ~ x + (x | inner) + (1 | a)
data <- mixed_design()

test_that("draws depend on the seed and not on the cores", {
  one <- short_fit(crossed, data, cores = 1, chains = 3)
  expect_identical(
    bare_draws(short_fit(crossed, data, cores = 2, chains = 3)),
    bare_draws(one)
  )
  expect_false(any(
    bare_draws(short_fit(crossed, data, seed = 2, chains = 3)) ==
      bare_draws(one)
  ))
})

test_that("a seed leaves the caller's generator as it was", {
  withr::local_seed(1) # without one, withr would not restore the kind
  withr::local_seed(5, .rng_kind = "L'Ecuyer-CMRG")
  before <- .Random.seed
  seeded <- short_fit(crossed, data)
  expect_identical(.Random.seed, before)
  unseeded <- function() bare_draws(short_fit(crossed, data, seed = NULL))
  expect_identical(
    withr::with_seed(1, unseeded()),
    withr::with_seed(1, unseeded())
  )
  expect_false(identical(unseeded(), unseeded()))
})

test_that("chains are independent of each other", {
  fit <- gibbs_glmm(crossed, data, seed = 1)
  correlations <- cor(column_draws(fit, "b_x"))
  expect_within_error(correlations[upper.tri(correlations)] * sqrt(1000))
})

test_that("mcpar holds true sweep numbers", {
  fit <- short_fit(crossed, data, warmup = 101, thin = 7, draws = 10)
  expect_equal(coda::mcpar(fit[[2]]), c(108, 171, 7))
  every <- short_fit(crossed, data, warmup = 101, draws = 70)
  expect_equal(c(fit[[2]]), c(every[[2]][1:10 * 7, ]))
})

test_that("one chain, one draw and one parameter keep their dimensions", {
  fit <- short_fit(y ~ 0, data, chains = 1, draws = 1, warmup = 0)
  expect_equal(dim(fit[[1]]), c(1, 1))
  expect_output(print(fit), "too few draws")
  fit <- short_fit(crossed, data, chains = 1, draws = 1)
  expect_equal(dim(coef(fit, summary = FALSE)$a), c(1, 5, 2))
})

test_that("an extended run equals one longer run", {
  withr::local_seed(1)
  big <- data.frame(
    y = rnorm(4000),
    x = rnorm(4000),
    matrix(sample(200, 12000, TRUE), 4000)
  )
  fit_for <- function(draws) {
    short_fit(
      y ~ x + (x | X1) + (1 | X2) + (1 | X3),
      big,
      prior = list(b = prior_cauchy(0, 1)),
      thin = 2,
      draws = draws
    )
  }
  long <- fit_for(12)
  expect_length(fit_record(long)$model$plan, 3)
  extended <- without_convergence(extend_chains(fit_for(5), 7))
  expect_identical(
    coda::as.mcmc.list(extended, effects = TRUE),
    coda::as.mcmc.list(long, effects = TRUE)
  )
  expect_identical(ranef(extended), ranef(long))
})

test_that("effects are thinned to a budget, but summarised from every draw", {
  whole <- short_fit(crossed, data, draws = 40)
  withr::local_options(hgibbs.effects_budget = 0.006)
  expect_message(
    thinned <- short_fit(crossed, data, draws = 40),
    "One draw in 4"
  )
  expect_equal(ranef(thinned, condVar = FALSE), ranef(whole, condVar = FALSE))
  expect_equal(
    coda::as.mcmc.list(thinned, effects = TRUE),
    window(coda::as.mcmc.list(whole, effects = TRUE), thin = 4)
  )
  extended <- suppressMessages(
    without_convergence(extend_chains(short_fit(crossed, data, draws = 7), 33))
  )
  expect_identical(
    coef(extended, summary = FALSE),
    coef(thinned, summary = FALSE)
  )

  none <- short_fit(crossed, data, draws = 40, keep_effects = FALSE)
  expect_equal(coef(none), coef(whole))
  expect_refusal(ranef(none, summary = FALSE), "keep_effects")
})

test_that("starting values are taken in each form, and kept", {
  starts <- function(init, name = "sigma") {
    fit <- short_fit(crossed, data, init = init, warmup = 0)
    vapply(attr(fit, "hgibbs")$init, `[[`, 1, name)
  }
  expect_length(unique(starts(NULL)), 2)
  expect_equal(starts(list(sigma = 3)), c(3, 3))
  expect_equal(starts(list(list(sigma = 3), list(sigma = 4))), c(3, 4))
  expect_equal(
    starts(function(chain) list(sd_inner = c(9, chain)), "sd_inner__x"),
    1:2
  )
  expect_refusal(starts(list(sigma = 0)), "above zero")
  expect_refusal(starts(list(cor = 1)), "correlations")
  expect_refusal(starts(list(sd = 1:2)), "or 3")
  expect_refusal(starts(list(tau = 1)), "`tau`")
  expect_refusal(starts(list(list(sigma = 3))), "1 list for 2 chains")
  expect_refusal(starts(list(sd = 1e300)), "starting values")
})

test_that("chains that have not converged give one warning", {
  expect_warning(
    gibbs_glmm(crossed, data, draws = 30, seed = 1),
    "`b_Intercept`.*extend_chains",
    class = "hgibbs_convergence"
  )
})

test_that("bad arguments are refused, in our spelling", {
  expect_refusal(gibbs_glmm(crossed, data, iter = 100), "use `draws`")
  expect_refusal(gibbs_glmm(crossed, data, chian = 1, REML = TRUE), "`chian`")
  expect_refusal(gibbs_glmm(crossed, data, chains = 0), "`chains`")
  expect_refusal(gibbs_glmm(crossed, data, draws = 1.5), "`draws`")
  expect_refusal(gibbs_glmm(crossed, data, seed = "a"), "`seed`")
  expect_refusal(gibbs_glmm(crossed, data, family = quasi()), "`family`")
  expect_refusal(gibbs_glmm(crossed, data, family = gaussian("log")), "`link`")
})

test_that("the progress bar shows the share done and the time left", {
  expect_equal(
    progress_line("Sampling", 0.25, 30, width = 8),
    "Sampling [==      ]  25%, 0:01:30 left "
  )
  shown <- function(delay) {
    capture.output(progress_bar(10, delay)(5), type = "message")
  }
  expect_match(shown(0), "50%")
  expect_length(shown(2), 0)
})

test_that("the pilot's bar runs to its end", {
  model <- attr(binary_run(), "hgibbs")$model
  model$design <- glmm_design(model)
  shown <- capture.output(
    pilot <- fit_stand_in(model, 1, delay = 0),
    type = "message"
  )
  expect_match(shown, "Tuning.* 50%.*100%")
  expect_identical(pilot, model$pilot)
})

test_that("a fit made in a function saves small, and works in a new process", {
  skip_if_not_installed("callr")
  make <- function() {
    ballast <- runif(1e6)
    power <- 2
    bend <- function(x) x^power
    short_fit(
      y ~ bend(x) + (1 | a),
      data,
      weights = bend(w),
      init = function(k) {
        list(sigma = ballast[k])
      }
    )
  }
  fit <- make()
  expect_lt(length(serialize(fit, NULL)), 1e5)
  there <- callr::r(
    function(fit) {
      longer <- suppressWarnings(hgibbs::extend_chains(fit, 5))
      list(summary(longer), hgibbs::ranef(longer))
    },
    list(fit)
  )
  longer <- without_convergence(extend_chains(fit, 5))
  expect_identical(there, list(summary(longer), ranef(longer)))
})

test_that("an interrupt stops a long run", {
  skip_if_not_installed("callr")
  skip_on_os("windows")
  session <- callr::r_session$new()
  withr::defer(session$kill())
  session$run(function() loadNamespace("hgibbs"))
  session$call(
    function(data) {
      tryCatch(
        hgibbs::gibbs_glmm(y ~ (1 | a), data, thin = 1e7),
        interrupt = function(e) "stopped"
      )
    },
    list(data)
  )
  expect_equal(session$poll_process(1000), "timeout")
  session$interrupt()
  expect_equal(session$poll_process(30000), "ready")
  expect_equal(session$read()$result, "stopped")
})
