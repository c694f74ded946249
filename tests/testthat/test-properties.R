# Six properties that hold for any formula, data and family.

models <- lapply(1:18, random_model)
fits <- lapply(models, fit_random)

for_each_model <- function(check, chosen = seq_along(models)) {
  for (i in chosen) {
    withr::with_seed(i, check(models[[i]], fits[[i]]))
  }
}

# Rounding can send two chains apart, so the comparison is of posteriors: of the
# linear predictor in a few rows, and of the sds in their order of size.
expect_same_posterior <- function(a, b) {
  features <- function(fit) {
    eta <- predict(fit, type = "link", summary = FALSE)[, 1:4]
    sds <- as.matrix(fit)[,
      startsWith(coda::varnames(fit), "sd_"),
      drop = FALSE
    ]
    both <- cbind(eta, rowSums(log(sds)))
    coda::mcmc.list(lapply(
      split.data.frame(both, rep(1:2, each = 1000)),
      coda::mcmc
    ))
  }
  expect_within_error(difference_scores(features(a), features(b)), 4.5)
}
fit_long <- function(model, ...) {
  fit_random(model, draws = 1000, warmup = 250, ...)
}

test_that("any subset of the fitted rows predicts its fitted draws", {
  for_each_model(function(model, fit) {
    by_row <- function(x) unname(asplit(x, 2))
    whole <- by_row(fitted(fit, summary = FALSE))
    for (size in c(1, 5)) {
      rows <- sample(nrow(model$data), size)
      some <- predict(fit, droplevels(model$data[rows, ]), summary = FALSE)
      expect_equal(
        unlist(by_row(some)),
        unlist(whole[rows]),
        ignore_attr = TRUE
      )
    }
  })
})

test_that("names and storage classes do not change the draws", {
  for_each_model(function(model, fit) {
    data <- model$data
    levels(data$g) <- paste("level", rev(seq_len(nlevels(data$g))))
    levels(data$f) <- c("z", "y", "x")
    data$h <- as.integer(data$h)
    data$t <- as.double(data$t)
    data$x <- as.difftime(data$x, units = "days")
    names(data)[match(c("y", "g"), names(data))] <- c("RT (ms)", ".who?")
    model$data <- data
    model$response <- as.name("RT (ms)")
    model$terms <- gsub("\\bg\\b", "`.who?`", model$terms)
    expect_same_draws(fit_random(model), fit)
  })
})

test_that("equivalent spellings give the same posterior", {
  for_each_model(chosen = 1:9, function(model, fit) {
    respelled <- model
    respelled$fixed <- c("offset(o)", rev(model$fixed))
    respelled$terms <- if ("(1 | h:g)" %in% model$terms) {
      "(1 | h / g)"
    } else {
      rev(model$terms)
    }
    if (model$family == "binomial") {
      respelled$response <- quote(cbind(y, 1 - y))
    }
    expect_same_posterior(
      fit_long(model, offset = o),
      fit_long(respelled, seed = 2)
    )
  })
})

test_that("draws depend on the seed alone, and chains are independent", {
  for_each_model(function(model, fit) {
    expect_identical(bare_draws(fit_random(model, cores = 1)), bare_draws(fit))
    expect_false(any(as.matrix(fit_random(model, seed = 2)) == as.matrix(fit)))
  })
  steps <- lapply(1:2, function(chain) {
    unlist(lapply(fits, function(fit) scale(diff(fit[[chain]][, 1]))))
  })
  # Neighbouring steps of one chain have a correlation of up to a half.
  expect_within_error(
    sum(steps[[1]] * steps[[2]]) / sqrt(1.5 * length(steps[[1]]))
  )
})

test_that("coda's functions accept a fit", {
  withr::local_pdf(NULL)
  for_each_model(chosen = 1:9, function(model, fit) {
    fit <- without_convergence(extend_chains(fit, 180))
    plain <- coda::as.mcmc.list(fit)
    for (name in c(
      "gelman.diag",
      "effectiveSize",
      "geweke.diag",
      "heidel.diag",
      "raftery.diag",
      "HPDinterval",
      "autocorr.diag",
      "crosscorr",
      "batchSE",
      "rejectionRate",
      "varnames",
      "thin"
    )) {
      f <- getExportedValue("coda", name)
      expect_equal(f(fit), f(plain), label = name)
    }
    expect_no_error(coda::traceplot(fit))
    expect_no_error(coda::densplot(fit))
  })
  fit <- short_fit(weight ~ 1, chicks, draws = 120)
  for (name in grep("plot$", getNamespaceExports("coda"), value = TRUE)) {
    expect_no_error(getExportedValue("coda", name)(fit))
  }
})

test_that("fits made in a function save small, and work in a new process", {
  skip_if_not_installed("callr")
  fit_beside_ballast <- function(model) {
    ballast <- stats::runif(1e6)
    fit_random(model, fit = function(formula, ...) {
      environment(formula) <- parent.env(environment())
      short_fit(formula, ...)
    })
  }
  made <- lapply(models[1:9], fit_beside_ballast)
  expect_lt(length(serialize(made, NULL)), 2e6)
  use_all <- function(fits, data) {
    longer <- suppressWarnings(lapply(fits, hgibbs::extend_chains, 5))
    list(lapply(longer, as.matrix), Map(stats::predict, fits, data))
  }
  data <- lapply(models[1:9], function(model) model$data[1:3, ])
  expect_identical(callr::r(use_all, list(made, data)), use_all(made, data))
})
