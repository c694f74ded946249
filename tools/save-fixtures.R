# Saves a fit of each kind in the installed package's format, with what it gives
# today, for tests/testthat/test-saved-fits.R. Run it once for each new format.

library(hgibbs)
set.seed(1)
data <- data.frame(
  x = rnorm(40),
  g = rep(letters[1:8], 5),
  h = rep(1:4, each = 10),
  se = 1
)
data$y <- pmin(rpois(40, exp(0.5 + 0.4 * data$x)), 3)
family <- pedigree_precision(
  letters[1:8],
  c(NA, NA, rep("a", 6)),
  c(NA, NA, rep("b", 6))
)

small <- function(sampler, ...) {
  suppressWarnings(sampler(..., chains = 2, draws = 10, seed = 1))
}
fits <- list(
  gaussian = small(
    gibbs_glmm,
    y ~ poly(x, 2) + (x | g) + (1 | h),
    data,
    prior = list(b = prior_cauchy(0, 5))
  ),
  far_origin = small(
    gibbs_glmm,
    y ~ x + (I(x + 100) | g),
    data,
    prior = list(sd = prior_exponential(1))
  ),
  binomial = small(
    gibbs_glmm,
    cbind(y, 3 - y) ~ x + (1 | g) + (1 | h),
    data,
    binomial
  ),
  inflated = small(
    gibbs_glmm,
    y ~ x + (1 | g),
    data,
    "zero_inflated_negbinomial"
  ),
  ordinal = small(gibbs_glmm, y ~ x + (1 | g), data, "cumulative"),
  related = small(
    gibbs_glmm,
    y ~ x + (1 | g),
    data,
    "student",
    se = se,
    cov = list(g = family)
  ),
  blocks = small(
    gibbs,
    list(
      mu ~ normal(mean(y), s / sqrt(40)),
      s ~ slice(sum(dnorm(y, mu, s, log = TRUE)), lower = 0),
      z ~ custom(rnorm(1, mu))
    ),
    init = list(mu = 0, s = 1, z = 0),
    data = data["y"],
    check = FALSE
  )
)

saved <- lapply(fits, function(fit) {
  list(
    fit = fit,
    intervals = confint(fit),
    newdata = data[1:3, ],
    predictions = if (inherits(fit, "hgibbs_glmm")) {
      predict(fit, data[1:3, ], summary = FALSE)
    }
  )
})
version <- attr(fits[[1]], "hgibbs")$format_version
path <- paste0("tests/testthat/fixtures/format-", version, ".rds")
stopifnot(!file.exists(path))
saveRDS(saved, path, compress = "xz")
