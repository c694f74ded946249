# Blocks in C++, from Rcpp::sourceCpp() and from a package.

pumps_file <- system.file("examples", "pumps.cpp", package = "hgibbs")
pumps <- pumps_model()

compiled_pumps <- function(rates, beta) {
  pumps$blocks <- list(
    lambda ~ compiled(rates, y, t, beta),
    beta ~ compiled(beta, lambda)
  )
  pumps
}

extend_elsewhere <- function(fit, library = NULL) {
  callr::r(
    function(fit) as.matrix(suppressWarnings(hgibbs::extend_chains(fit, 50))),
    list(fit),
    libpath = c(library, .libPaths())
  )
}

test_that("compiled blocks draw as formulas do, are checked, and are saved", {
  skip_if_not_installed("callr")
  own <- new.env()
  Rcpp::sourceCpp(pumps_file, env = own)
  model <- compiled_pumps(own$rates_block, own$beta_block)
  expected <- as.matrix(fit_model(pumps, draws = 100))
  fit <- fit_model(model, log_joint = pumps$log_joint, draws = 100, cores = 2)
  expect_equal(as.matrix(fit), expected)
  expect_identical(blocks_model_of(fit)$checked$blocks, c("lambda", "beta"))
  expect_false(any(bind_model(blocks_model_of(fit))$calls_r))

  mixed <- with_block(model, beta ~ gamma(18.01, max(1 + sum(lambda))))
  expect_equal(as.matrix(fit_model(mixed, draws = 100)), expected)
  wrong <- with_block(model, lambda ~ compiled(own$rates_block, y, t, 1 / beta))
  expect_refusal(fit_model(wrong), "`lambda` and `beta`")
  expect_equal(extend_elsewhere(fit_model(model, draws = 50)), expected)
})

test_that("the header gives every distribution, and reports errors", {
  own <- new.env()
  Rcpp::sourceCpp(test_path("blocks.cpp"), env = own)
  x <- draws_of(x ~ compiled(own$scalars_block), numeric(5), 20000)
  expect_uniform(x[, 1])
  expect_uniform(pnorm(x[, 2], 1, 2))
  expect_uniform(pbeta(x[, 3], 2, 3))
  for (j in 4:5) {
    expect_counts_follow(x[, j], \(k) c(0, 0.25, 1)[k + 1])
  }

  scale <- diag(2) + 1
  expect_identical(
    draws_of(
      x ~ compiled(own$matrix_block, 5, scale, support = "symmetric"),
      scale,
      9
    ),
    draws_of(x ~ inv_wishart(5, scale), scale, 9)
  )

  expect_fails <- function(block, problem) {
    expect_refusal(
      gibbs(block, list(x = scale)),
      paste0("Block `x`: ", problem)
    )
  }
  expect_fails(x ~ compiled(own$matrix_block, 5, -scale), "`scale` .*cycle 1")
  expect_fails(x ~ compiled(own$matrix_block, 5:6, scale), "argument 1 .* one")
  expect_fails(x ~ compiled(own$matrix_block, 5), "its C.* takes 2 arguments")
  expect_fails(x ~ compiled(own$faulty_block, 1), "its own error \\(chain 1")
  expect_fails(x ~ compiled(own$faulty_block, 2), "`shape` must be finite")
  expect_fails(x ~ compiled(own$faulty_block, 3), "there is no distribution")
  expect_fails(x ~ compiled(own$faulty_block, 4), "`draw` must be finite")
  expect_fails(x ~ compiled(sum), "the first argument of `compiled\\(\\)`")
})

test_that("a package with LinkingTo supplies blocks, and a fit records it", {
  skip_if_not_installed("callr")
  root <- file.path(withr::local_tempdir(), "pumpblocks")
  library <- withr::local_tempdir()
  dir.create(file.path(root, "src"), recursive = TRUE)
  file.copy(pumps_file, file.path(root, "src"))
  write.dcf(
    list(
      Package = "pumpblocks",
      Version = "1.0",
      Imports = "Rcpp",
      LinkingTo = "hgibbs, Rcpp"
    ),
    file.path(root, "DESCRIPTION")
  )
  writeLines(
    c(
      "useDynLib(pumpblocks, .registration = TRUE)",
      "importFrom(Rcpp, evalCpp)"
    ),
    file.path(root, "NAMESPACE")
  )
  Rcpp::compileAttributes(root)
  callr::rcmd("INSTALL", c("-l", library, root), fail_on_status = TRUE)
  package <- loadNamespace(basename(root), lib.loc = library)
  withr::defer(unloadNamespace("pumpblocks"))
  fit <- fit_model(
    compiled_pumps(package$rates_block, package$beta_block),
    draws = 50
  )
  expect_identical(
    blocks_model_of(fit)$blocks$beta$origin$package,
    "pumpblocks"
  )
  expect_equal(
    extend_elsewhere(fit, library),
    as.matrix(fit_model(pumps, draws = 100))
  )
})
