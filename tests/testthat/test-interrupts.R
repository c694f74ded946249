test_that("an interrupt inside an R block hands back a fit that extends", {
  session <- helped_session()
  cut <- session$run(function() {
    options(calls_left = 100, signal = tools::SIGINT)
    withCallingHandlers(
      blocks_run(hook = signal_hook, draws = 1000),
      hgibbs_interrupt = function(w) invokeRestart("muffleWarning")
    )
  })
  withr::local_options(calls_left = Inf)
  expect_lt(coda::niter(cut), 1000)
  expect_same_run(
    without_convergence(extend_chains(cut, 1000 - coda::niter(cut))),
    blocks_run(draws = 1000)
  )
})

test_that("an interrupted regression keeps its draws and its thinned effects", {
  session <- helped_session()
  session$call(function() {
    options(hgibbs.effects_budget = 10)
    warned <- FALSE
    fit <- withCallingHandlers(
      regression_run(draws = 1e6),
      hgibbs_interrupt = function(w) warned <<- TRUE
    )
    list(fit = fit, warned = warned)
  })
  expect_equal(session$poll_process(1000), "timeout")
  session$interrupt()
  expect_equal(session$poll_process(30000), "ready")
  result <- session$read()$result
  expect_true(result$warned)
  longer <- suppressMessages(extend_chains(result$fit, 100))
  whole <- regression_run(draws = coda::niter(longer), keep_effects = TRUE)
  expect_identical(plain_chains(longer), plain_chains(whole))
  effects <- fit_record(longer)$effects
  expect_gt(effects$stride, 1)
  expect_identical(
    effects$values,
    effects_at(fit_record(whole)$effects, effects$draws)
  )
})

test_that("a second interrupt stops a block that does not return", {
  session <- helped_session()
  session$call(function() {
    stuck <- function() {
      repeat {
        tools::pskill(Sys.getpid(), tools::SIGINT)
        Sys.sleep(0.3)
      }
    }
    tryCatch(blocks_run(hook = stuck), interrupt = function(e) "stopped")
  })
  expect_equal(session$poll_process(30000), "ready")
  expect_equal(session$read()$result, "stopped")
})
