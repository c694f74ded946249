# Compares each column of a fit with the vector `out` of a JAGS model.
expect_like_jags <- function(fit, code, data, draws = 10000, starts = list()) {
  skip_if_not_installed("rjags")
  if (family(fit)$family == "gaussian") {
    rjags::load.module("glm", quiet = TRUE)
    withr::defer(rjags::unload.module("glm", quiet = TRUE))
  }
  inits <- lapply(1:2, function(seed) {
    c(starts, .RNG.name = "base::Mersenne-Twister", .RNG.seed = seed)
  })
  model <- rjags::jags.model(textConnection(code), data, inits, 2, quiet = TRUE)
  update(model, 500, progress.bar = "none")
  reference <- rjags::coda.samples(model, "out", draws, progress.bar = "none")
  expect_within_error(difference_scores(fit, reference))
}
