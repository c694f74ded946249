skip_if_not_installed("future")
skip_on_os("windows")

workers <- parallel::makeCluster(2)
previous <- future::plan(future::cluster, workers = workers)

test_that("workers give the draws that threads give", {
  withr::local_seed(1)
  withr::local_options(hgibbs.simd = "baseline")
  before <- .Random.seed
  expect_same_run(regression_run(backend = "future"), regression_run())
  expect_same_run(binary_run(backend = "future"), binary_run())
  expect_same_run(blocks_run(backend = "future"), blocks_run())
  expect_identical(.Random.seed, before)
  expect_same_run(
    without_convergence(extend_chains(blocks_run(), 9, backend = "future")),
    blocks_run(draws = 39)
  )
})

test_that("chains run in the workers' processes", {
  fit <- quiet_gibbs(
    list(x ~ normal(0, 1), id ~ custom(Sys.getpid() + 0 * x)),
    init = list(x = 0, id = 0),
    check = FALSE,
    draws = 5,
    warmup = 0,
    backend = "future"
  )
  expect_setequal(
    as.matrix(fit)[, "id"],
    unlist(parallel::clusterCall(workers, Sys.getpid))
  )
})

test_that("an error on a worker names the chain", {
  expect_refusal(
    gibbs(
      x ~ custom(if (x == 4) stop("too far") else x),
      init = function(chain) list(x = chain),
      check = FALSE,
      backend = "future"
    ),
    "too far.*chain 4, cycle 1"
  )
  expect_refusal(regression_run(backend = "mpi"), "`backend`")
})

test_that("a worker that dies is an error, and its checkpoint resumes", {
  file <- withr::local_tempfile()
  parallel::clusterCall(
    workers[2],
    options,
    calls_left = 50,
    signal = tools::SIGKILL
  )
  expect_refusal(
    blocks_run(hook = signal_hook, backend = "future", checkpoint = file),
    "worker for chains? .* died"
  )
  withr::local_options(calls_left = Inf)
  expect_message(
    resumed <- blocks_run(hook = signal_hook, checkpoint = file),
    "Resuming"
  )
  expect_same_run(resumed, blocks_run())
})

future::plan(previous)
for (i in 1:2) {
  try(parallel::stopCluster(workers[i]), silent = TRUE)
}

test_that("an interrupt or a dead worker cancels the other workers", {
  skip_if_not_installed("future", "1.49.0")
  # The first chain signals, once the second has shown that it is stuck.
  stuck_run <- function(signal, beat) {
    main <- Sys.getpid()
    act <- function(x) {
      while (x == 2) {
        cat(".", file = beat, append = TRUE)
        Sys.sleep(0.05)
      }
      while (!file.exists(beat)) Sys.sleep(0.05)
      tools::pskill(if (signal == tools::SIGINT) main else Sys.getpid(), signal)
      Sys.sleep(60)
    }
    future::plan(future::multisession, workers = 2)
    ended <- tryCatch(
      gibbs(
        x ~ custom(act(x)),
        init = function(chain) list(x = chain),
        check = FALSE,
        chains = 2,
        backend = "future"
      ),
      hgibbs_error = conditionMessage,
      interrupt = function(e) "interrupted"
    )
    Sys.sleep(0.5)
    before <- file.size(beat)
    Sys.sleep(0.5)
    grown <- file.size(beat) - before
    # The plan is still fit for use.
    later <- regression_run(backend = "future")
    future::plan(future::sequential)
    list(ended = ended, grown = grown, later = later)
  }
  environment(stuck_run) <- globalenv()
  for (signal in c(tools::SIGINT, tools::SIGKILL)) {
    session <- helped_session()
    result <- session$run(
      function(run, ...) run(...),
      list(stuck_run, signal, withr::local_tempfile())
    )
    expect_match(
      result$ended,
      if (signal == tools::SIGINT) "^interrupted$" else "chain 1 died"
    )
    expect_equal(result$grown, 0)
    expect_same_run(result$later, regression_run())
  }
})
