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

test_that("a call that now resolves to another model is refused", {
  file <- withr::local_tempfile()
  run <- function(formula) short_fit(formula, chicks, checkpoint = file)
  for (formula in c(weight ~ Diet, weight ~ (Diet | Time))) {
    unlink(file)
    # These two give columns of the same names.
    withr::with_options(
      list(contrasts = c("contr.sum", "contr.poly")),
      run(formula)
    )
    withr::with_options(
      list(contrasts = c("contr.helmert", "contr.poly")),
      expect_refusal(run(formula), "its contrasts")
    )
    expect_refusal(run(formula), "its contrasts")
  }
})

test_that("a fingerprint ignores rounding, and nothing larger", {
  data <- transform(chicks, y = weight - mean(weight))
  model <- glmm_model(short_fit(y ~ poly(Time, 2) + (Time | Chick), data))
  changed <- function(parts, by) {
    jog <- \(x) x + by * (abs(x) + 1e-3) * sin(seq_along(x))
    for (part in parts) {
      model[[part]] <- rapply(model[[part]], \(x) {
        if (is.double(x)) jog(x) else x
      }, c("numeric", "matrix"), how = "replace")
    }
    fingerprint(model)
  }
  difference <- \(...) fingerprint_difference(fingerprint(model), changed(...))
  derived <- c("frame", "coefficients", "terms", "family_parameters")
  expect_false(identical(changed(derived, 1e-12), fingerprint(model)))
  expect_null(difference(derived, 1e-12))
  for (part in derived) {
    expect_match(difference(part, 1e-3), "another model")
  }
})

test_that("a checkpoint resumes on other cores and vector instructions", {
  file <- withr::local_tempfile()
  data <- transform(chicks, Chick = as.character(Chick))
  related <- 0.5^abs(outer(1:50, 1:50, `-`))
  dimnames(related) <- list(1:50, 1:50)
  run <- function(...) {
    short_fit(
      weight > 99 ~ log(Time + 1) + (1 | Chick),
      data,
      "binomial",
      cov = list(Chick = related),
      seed = NULL,
      checkpoint = file,
      ...
    )
  }
  first <- run(cores = 1)
  withr::local_options(hgibbs.simd = "baseline")
  expect_message(again <- run(cores = 3), "Resuming")
  expect_same_run(again, first)
})

test_that("a checkpoint of version 0.2.0 is kept, and its draws can be read", {
  file <- withr::local_tempfile()
  file.copy(test_path("fixtures", "checkpoint-0.2.0.rds"), file)
  before <- tools::md5sum(file)
  expect_refusal(
    gibbs_glmm(
      extra ~ group + (1 | ID),
      sleep,
      chains = 2,
      draws = 20,
      seed = 1,
      checkpoint = file
    ),
    "version 0.2.0 of hgibbs.*readRDS\\(file\\)\\$columns"
  )
  expect_identical(tools::md5sum(file), before)
  expect_equal(lapply(readRDS(file)$columns, dim), rep(list(c(20, 4)), 2))
})

test_that("a second run is refused until the first is killed", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "run.rds")
  wait_hook <- function() {
    while (file.exists(getOption("wait_on", ""))) Sys.sleep(0.05)
    0
  }
  environment(wait_hook) <- globalenv()
  session <- helped_session()
  session$call(
    function(file, hook) {
      options(wait_on = file)
      blocks_run(hook = hook, checkpoint = file)
    },
    list(file, wait_hook)
  )
  while (!file.exists(file) && session$poll_process(50) == "timeout") {
    next
  }
  run <- \() blocks_run(hook = wait_hook, checkpoint = file)
  expect_refusal(run(), "Another run is using")
  session$kill()
  writeLines("half a save", paste0(file, ".partial"))
  expect_refusal(regression_run(checkpoint = file), "another model")
  expect_setequal(list.files(folder), c("run.rds", "run.rds.lock"))
  expect_message(resumed <- run(), "Resuming")
  expect_same_run(resumed, blocks_run())
  # This process has given the lock back.
  expect_s3_class(
    helped_session()$run(
      \(file, hook) blocks_run(hook = hook, checkpoint = file),
      list(file, wait_hook)
    ),
    "hgibbs_fit"
  )
})

test_that("an unwritable folder is found before the data are read", {
  folder <- withr::local_tempdir()
  Sys.chmod(folder, "555")
  skip_if(file.access(folder, 2) == 0, "this user can write anywhere")
  expect_refusal(
    gibbs_glmm(y ~ x, stop("too late"), checkpoint = file.path(folder, "a")),
    "Cannot save the checkpoint"
  )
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
    if (file.exists(file.path(folder, "a"))) {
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
