test_that("what cannot fit is refused, with its size and a remedy", {
  withr::local_seed(1)
  withr::local_options(hgibbs.memory_limit = 0.01)
  data <- data.frame(
    y = rnorm(5000),
    g = sample(500, 5000, TRUE),
    h = sample(500, 5000, TRUE),
    f = gl(20, 1, 5000),
    many = gl(250, 20)
  )
  expect_s3_class(short_fit(y ~ f + (1 | g) + (1 | h), data), "hgibbs_fit")
  expect_refusal(
    short_fit(y ~ many, data),
    "250 columns .* need 0.02 GB .* there is 0.01 GB.*fewer coefficients"
  )
  expect_refusal(short_fit(y ~ (f | g) + (f | h), data), "The model would need")
  expect_refusal(
    short_fit(y ~ (1 | g), data, draws = 1e4, keep_effects = TRUE),
    "keep_effects = \"auto\""
  )
  expect_refusal(blocks_run(draws = 1e6), "fewer blocks in `keep`")
  expect_refusal(extend_chains(blocks_run(), 1e6), "fewer `draws`")
})

test_that("the machine's own memory is the default limit", {
  expect_gt(physical_memory(), 1e8)
  expect_refusal(
    short_fit(y ~ x, mixed_design(), draws = 2e9, chains = 1000),
    "need 96,000 GB"
  )
})

test_that("the limits of a job and of the groups above it are read", {
  root <- withr::local_tempdir()
  put <- function(path, text) {
    path <- file.path(root, path)
    dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
    writeLines(text, path)
    path
  }
  put("job/step/memory.max", "max")
  put("job/memory.max", "2000")
  put("memory/old/memory.limit_in_bytes", "3000")
  limits <- function(own) control_group_limits(put("own", own), root)
  expect_equal(limits("0::/job/step"), 2000)
  expect_equal(limits(c("5:cpu:/job", "4:memory:/old")), 3000)
  expect_equal(limits("4:cpu,memory:/old"), 3000)
  put("cpu,memory,pids/a:b/memory.limit_in_bytes", "4000")
  expect_equal(limits("4:cpu,memory,pids:/a:b/step"), 4000)
  expect_length(limits(c("4:name=memory:/old", "3:cpu:/job")), 0)
  expect_length(control_group_limits(file.path(root, "none"), root), 0)
})

test_that("a limit from ulimit is read", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"))
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  code <- shQuote("cat(hgibbs:::memory_gb())")
  shown <- system(paste("ulimit -v 3000000;", rscript, "-e", code), TRUE)
  expect_equal(as.double(shown), min(memory_gb(), 3.072), tolerance = 1e-6)
})
