session_cpu <- function(session) {
  sum(session$get_cpu_times()[c("user", "system")])
}

test_that("an interrupt inside an R block hands back a fit that extends", {
  session <- helped_session()
  session$run(function() act_interactive())
  cut <- session$run(function() {
    options(calls_left = 5000, signal = tools::SIGINT)
    withCallingHandlers(
      blocks_run(hook = signal_hook, draws = 10000),
      hgibbs_interrupt = function(w) invokeRestart("muffleWarning")
    )
  })
  withr::local_options(calls_left = Inf)
  expect_lt(coda::niter(cut), 10000)
  expect_same_run(
    without_convergence(extend_chains(cut, 10000 - coda::niter(cut))),
    blocks_run(draws = 10000)
  )
})

test_that("an interrupted regression keeps its draws and its thinned effects", {
  session <- helped_session()
  session$run(function() act_interactive())
  session$call(function() {
    options(hgibbs.effects_budget = 10)
    warned <- FALSE
    fit <- withCallingHandlers(
      regression_run(draws = 1e6),
      hgibbs_interrupt = function(w) warned <<- TRUE
    )
    list(fit = fit, warned = warned)
  })
  start <- session_cpu(session)
  while (session_cpu(session) < start + 0.7) {
    stopifnot(session$poll_process(50) == "timeout")
  }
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

test_that("an interrupt stops a block that does not return", {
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

test_that("an interrupt stops a script, with its checkpoint saved", {
  skip_if_not_installed("callr")
  skip_on_os("windows")
  file <- file.path(withr::local_tempdir(), "run.rds")
  script <- withr::local_tempfile(fileext = ".R")
  helpers <- normalizePath(test_path(
    paste0("helper-", c("glmm", "monte-carlo", "runs"), ".R")
  ))
  code <- bquote({
    library(hgibbs)
    invisible(lapply(.(helpers), source))
    options(calls_left = 5000, signal = tools::SIGINT)
    fit <- blocks_run(hook = signal_hook, draws = 2000, checkpoint = .(file))
    cat("went on")
  })
  writeLines(unlist(lapply(code[-1], deparse)), script)
  ended <- callr::rscript(script, show = FALSE, fail_on_status = FALSE)
  expect_gt(ended$status, 0)
  expect_identical(ended$stdout, "")
  expect_gt(sweeps_done(readRDS(file)), first_segment)
  resumed <- helped_session()$run(
    \(file) blocks_run(hook = signal_hook, draws = 2000, checkpoint = file),
    list(file)
  )
  expect_same_run(resumed, blocks_run(draws = 2000))
})

# Each piece of work takes far longer than the test waits.
test_that("long work answers an interrupt within two seconds of CPU time", {
  session <- helped_session()
  cpu <- function() session_cpu(session)
  expect_prompt <- function(work, after) {
    start <- cpu()
    session$call(
      function(work) tryCatch(work(), interrupt = \(e) "stopped"),
      list(`environment<-`(work, globalenv()))
    )
    while (cpu() < start + after && session$poll_process(50) == "timeout") {
      next
    }
    sent <- cpu()
    session$interrupt()
    while (cpu() < sent + 5 && session$poll_process(50) == "timeout") {
      next
    }
    expect_lt(cpu() - sent, 2)
    expect_identical(session$read()$result, "stopped")
  }
  expect_prompt(after = 2.5, function() {
    id <- 1:60000
    parent <- function(sex) {
      ifelse(id > 6000, 2 * ceiling(runif(id) * (id - 2) / 2) - sex, NA)
    }
    related <- pedigree_precision(id, parent(0), parent(1))
    data <- data.frame(id, y = rnorm(id))
    gibbs_glmm(y ~ (1 | id), data, cov = list(id = related))
  })
  expect_prompt(after = 2.5, function() {
    id <- paste0("a", 1:3000)
    related <- matrix(0.5, 3000, 3000, dimnames = list(id, id)) + diag(3000)
    data <- data.frame(id, y = rnorm(id))
    gibbs_glmm(y ~ (1 | id), data, cov = list(id = related))
  })
})

test_that("the interruptible matrix routines agree with R's", {
  withr::local_seed(1)
  for (n in c(1, 2, 65, 320)) {
    x <- crossprod(matrix(rnorm(n * (n + 5)), ncol = n))
    expect_equal(symmetric_inverse(x), solve(x))
    expect_equal(symmetric_eigenvalues(x), rev(eigen(x)$values))
    x[n, n] <- -1
    expect_null(symmetric_inverse(x))
  }
})
