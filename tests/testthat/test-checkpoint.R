test_that("a run with a checkpoint equals one without, and can go on", {
  for (run in list(regression_run, binary_run, blocks_run)) {
    file <- withr::local_tempfile()
    expect_same_run(run(checkpoint = file), run())
    expect_message(again <- run(checkpoint = file), "Resuming")
    expect_same_run(again, run())
    expect_message(longer <- run(checkpoint = file, draws = 45), "Resuming")
    expect_same_run(longer, run(draws = 45))
    expect_same_run(
      without_convergence(extend_chains(longer, 5, checkpoint = file)),
      run(draws = 50)
    )
    expect_equal(nrow(readRDS(file)$columns[[1]]), 50)
  }
  expect_length(list.files(tempdir(), "partial$"), 0)
})

test_that("a resumed run takes its pilot from the checkpoint", {
  file <- withr::local_tempfile()
  binary_run(checkpoint = file)
  saved <- readRDS(file)
  saved$pilot$mark <- "saved"
  saveRDS(saved, file)
  expect_message(fit <- binary_run(checkpoint = file), "Resuming")
  expect_identical(attr(fit, "hgibbs")$model$pilot$mark, "saved")
})

test_that("a killed run resumes in another process", {
  file <- withr::local_tempfile()
  session <- helped_session()
  session$call(
    function(file) {
      options(calls_left = 100, signal = tools::SIGKILL)
      blocks_run(hook = signal_hook, checkpoint = file)
    },
    list(file)
  )
  session$wait(30000)
  expect_false(session$is_alive())
  expect_equal(sweeps_done(readRDS(file)), first_segment)
  resumed <- helped_session()$run(
    function(file) {
      # A run from the start would need 225 calls, and be killed again.
      options(calls_left = 200, signal = tools::SIGKILL)
      blocks_run(hook = signal_hook, checkpoint = file)
    },
    list(file)
  )
  expect_same_run(resumed, blocks_run())
})

test_that("a regression's checkpoint is recognised in another process", {
  file <- withr::local_tempfile()
  helped_session()$run(
    function(file) is.null(regression_run(checkpoint = file, seed = NULL)),
    list(file)
  )
  saved <- readRDS(file)$columns[[2]]
  noted <- cbind(mixed_design(), unused = 1)
  expect_message(
    fit <- regression_run(checkpoint = file, seed = NULL, data = noted),
    "Resuming"
  )
  expect_identical(c(fit[[2]]), c(saved))
})

test_that("any other file is refused, and left as it is", {
  file <- withr::local_tempfile()
  expect_kept <- function(code, pattern) {
    before <- tools::md5sum(file)
    expect_refusal(code, pattern)
    expect_identical(tools::md5sum(file), before)
  }
  run <- function(...) regression_run(checkpoint = file, ...)
  run()
  changed <- mixed_design()
  changed$y[7] <- changed$y[7] + 1e-12
  expect_kept(run(data = changed), "another model or other data")
  expect_kept(run(prior_only = TRUE), "another model")
  expect_kept(blocks_run(checkpoint = file), "another model")
  expect_kept(run(warmup = 41), "another `warmup`")
  expect_kept(run(seed = 2), "`seed`")
  expect_kept(run(init = list(sigma = 2)), "`init`")
  expect_kept(run(draws = 29), "already holds 30 draws")
  other <- regression_run(seed = NULL, draws = 5)
  expect_kept(extend_chains(other, 50, checkpoint = file), "`seed`")

  writeBin(readBin(file, "raw", 500), file)
  expect_kept(run(), "cannot be read")
  saveRDS(mtcars, file)
  expect_kept(run(), "not a checkpoint")
  writeLines("notes", file)
  expect_kept(run(), "not a checkpoint")

  unlink(file)
  blocks_run(checkpoint = file)
  expect_kept(blocks_run(checkpoint = file, centre = 1), "another model")
  expect_kept(blocks_run(checkpoint = file, hook = \() 1), "another model")
})

test_that("a checkpoint that cannot be written is refused at the start", {
  run <- function(file) regression_run(checkpoint = file)
  expect_refusal(run(tempdir()), "name of a file")
  expect_refusal(run(TRUE), "name of a file")
  expect_refusal(run(file.path(tempfile(), "a.rds")), "does not exist")
  expect_refusal(run(file.path(tempdir(), strrep("a", 300))), "Cannot save")
})

test_that("a later failure to save loses no draws", {
  folder <- withr::local_tempdir()
  remove_folder <- function() {
    if (length(list.files(folder)) > 0) {
      unlink(folder, recursive = TRUE)
    }
    0
  }
  expect_warning(
    fit <- blocks_run(
      hook = remove_folder,
      checkpoint = file.path(folder, "a")
    ),
    "Cannot save"
  )
  expect_same_run(fit, blocks_run())
})

test_that("segments grow to a minute, or to ten times their overhead", {
  expect_equal(next_segment(10, 1 / 64, 10 / 64, elapsed = 0.2), 64)
  expect_equal(next_segment(10, 1 / 64, 10 / 64, elapsed = 1000), 60 * 64)
  expect_equal(next_segment(10, 1, 310, elapsed = 310), 3000)
})
