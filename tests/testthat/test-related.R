# What `cov` takes, and what the methods make of related levels.

design <- mixed_design()
pedigree <- random_pedigree(18)
k <- dense_covariance(16)

fit_with <- function(cov, formula = y ~ x + (1 | inner), data = design, ...) {
  short_fit(formula, data, cov = list(inner = cov), ...)
}

test_that("a pedigree's precision inverts its relationships", {
  inbred <- random_pedigree(150)
  expect_true(any(inbred$dam == inbred$sire, na.rm = TRUE))
  a <- relationships(inbred)
  expect_gt(max(diag(a)), 1.4)
  shuffled <- inbred[withr::with_seed(1, sample(150)), ]
  found <- solve(as.matrix(precision_of(shuffled)))
  expect_equal(found[rownames(a), rownames(a)], a)
})

test_that("a pedigree is read as users hold it", {
  expected <- as.matrix(precision_of(pedigree))
  expect_same <- function(x) expect_equal(as.matrix(precision_of(x)), expected)
  expect_same(replace(pedigree, is.na(pedigree), 0))
  expect_same(lapply(replace(pedigree, is.na(pedigree), ""), factor))
  expect_same(pedigree[c(1:18, 9), ])
  expect_message(found <- precision_of(pedigree[-4, ]), "1 parent .*\"4\"")
  expect_equal(
    as.matrix(found)[rownames(expected), rownames(expected)],
    expected
  )
  large <- pedigree_precision(c(1e5, 2e5), factor(c(NA, 1e5)), c(NA, NA))
  expect_equal(rownames(as.matrix(large)), c("100000", "200000"))
  expect_output(print(large), "2 levels")
})

test_that("a pedigree may be deeper than the call stack", {
  size <- 2e5
  line <- pedigree_precision(size:1, (size - 1):0, rep(NA, size))
  expect_equal(line$size, size)
})

test_that("a broken pedigree is refused by name", {
  expect_refusal(
    pedigree_precision(letters[1:4], c("b", "c", NA, "b"), c(NA, NA, "d", NA)),
    "loop.*\"b\", \"c\", \"d\", \"b\""
  )
  expect_refusal(pedigree_precision(1:2, c(0, 2), c(0, 1)), "loop: \"2\"")
  expect_refusal(
    pedigree_precision(c(1, 2, 2), c(0, 1, 0), numeric(3)),
    "\"2\" more"
  )
  expect_refusal(pedigree_precision(c(1, NA), c(0, 1), c(0, 0)), "rows 2")
  expect_refusal(pedigree_precision(1:3, 1:2, 1:3), "one length")
  expect_refusal(pedigree_precision(pedigree), "`id` must be a vector")
})

test_that("levels are matched by name, whatever the form", {
  fit <- fit_with(k)
  expect_lt(min(k), 0)
  expect_setequal(rownames(ranef(fit)$inner), rownames(k))
  expect_same_draws(fit, fit_with(k[16:1, 16:1]))
  expect_same_draws(fit, fit_with(as.data.frame(k)))
  expect_same_draws(fit, fit_with(known_precision(solve(k[16:1, 16:1]))))
  a <- relationships(pedigree)
  expect_same_draws(fit_with(a), fit_with(precision_of(pedigree[18:1, ])))
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(zapsmall(solve(a), 12), sparse = TRUE)
  expect_same_draws(fit_with(a), fit_with(known_precision(sparse)))
  expect_same_draws(fit, fit_with(Matrix::Matrix(k)))
})

test_that("numbers match their labels however R writes them", {
  data <- transform(design, inner = 1e5 * as.integer(inner))
  dimnames(k) <- rep(list(1e5 * 1:16), 2)
  expect_equal(nrow(ranef(fit_with(k, data = data))$inner), 16)
})

test_that("under the default priors the units of a matrix do not matter", {
  fit <- fit_with(k, y ~ x + (x | inner), warmup = 0)
  scaled <- fit_with(1e6 * k, y ~ x + (x | inner), warmup = 0)
  expect_equal(fitted(scaled), fitted(fit), tolerance = 1e-5)
  sd <- "sd_inner__x"
  expect_equal(
    1e3 * as.matrix(scaled)[, sd],
    as.matrix(fit)[, sd],
    tolerance = 1e-5
  )
  expect_equal(priors_used(fit_with(k)), priors_used(fit_with(k[1:13, 1:13])))
})

test_that("one row for each level is enough only if levels are related", {
  expect_s3_class(fit_with(k, data = design[1:13, ]), "hgibbs_glmm")
  k[] <- diag(16)
  expect_refusal(fit_with(k, data = design[1:13, ]), "one row per group")
})

test_that("a bad `cov` is refused by name", {
  expect_refusal(fit_with(k[-7, -7]), "lacks 1 level of `inner`: \"7\"")
  expect_refusal(fit_with(unname(k)), "names")
  expect_refusal(fit_with(k[, 16:1]), "same row and column names")
  expect_refusal(fit_with(k[c(1, 1:16), c(1, 1:16)]), "\"1\" more than once")
  expect_refusal(fit_with(k[, -1]), "square")
  expect_refusal(fit_with(replace(k, 2, NA)), "missing")
  expect_refusal(fit_with(replace(k, 2, 5)), "not symmetric")
  expect_refusal(fit_with(as.matrix(dist(k))), "distances")
  expect_refusal(fit_with(0 * k), "not a covariance")
  expect_refusal(fit_with(pedigree), "pedigree_precision")
  expect_refusal(known_precision(replace(k, 2, 5)), "not symmetric")
  expect_refusal(fit_with(known_precision(-k)), "not positive definite")
  expect_refusal(fit_with(k, y ~ (1 | a)), "names `inner`.*`a`")
  expect_refusal(short_fit(y ~ (1 | inner), design, cov = k), "must be a list")
  # An intrinsic random walk is singular, though rounding may hide that.
  k[] <- crossprod(diff(diag(16)) * sqrt(1:15 / 7))
  expect_refusal(fit_with(known_precision(k)), "not positive definite")
})

test_that("a bad tree is refused by name", {
  skip_if_not_installed("ape")
  tree <- random_tree(13)
  changed <- function(...) fit_with(utils::modifyList(tree, list(...)))
  expect_refusal(changed(edge.length = NULL), "no branch lengths")
  expect_refusal(changed(edge.length = -tree$edge.length), "negative")
  expect_refusal(changed(tip.label = paste0(1:13, " ")), "spelled differently")
  expect_refusal(changed(edge = tree$edge[, c(2, 2)]), "loop")
  expect_refusal(fit_with(c(tree, tree)), "one tree")
})

test_that("levels without rows are predicted, and unseen ones refused", {
  fit <- fit_with(k)
  new <- data.frame(x = 0, inner = c(15, 2))
  expect_equal(
    unname(predict(fit, new, summary = FALSE)),
    unname(coef(fit, summary = FALSE)$inner[, c("15", "2"), "(Intercept)"])
  )
  new$inner[1] <- 17
  expect_refusal(predict(fit, new, allow.new.levels = TRUE), "\"17\"")
  expect_same_draws(
    without_convergence(update(fit, . ~ . - x)),
    fit_with(k, y ~ (1 | inner))
  )
})

test_that("simulate() redraws effects with the known covariance", {
  skip_if_not_installed("ape")
  tree <- random_tree(15)
  fixed <- function(value) prior_normal(value, 1e-4)
  fit <- fit_with(
    tree,
    y ~ 0 + (1 | a) + (1 | inner) + (0 + x | inner),
    prior = list(sd = fixed(2), sd_inner__x = fixed(1), sigma = fixed(0.5)),
    warmup = 200
  )
  new <- data.frame(inner = c(1:15, 1), x = c(rep(1, 15), -1), a = 1)
  labels <- as.character(new$inner)
  truth <- tree_covariance(tree)[labels, labels] *
    (4 + tcrossprod(new$x)) +
    diag(0.25, 16)
  expect_covariance <- function(truth, ...) {
    found <- cov(t(simulate(fit, 20000, 1, newdata = new, ...)))
    errors <- sqrt((truth^2 + tcrossprod(diag(truth))) / 20000)
    expect_within_error((found - truth) / errors, 4.5)
  }
  expect_covariance(truth + 4)
  kept <- var(ranef(fit, summary = FALSE)$a[, 1, 1]) * 39 / 40
  expect_covariance(truth + kept, re.form = ~ (1 | a))
})

test_that("related chains extend, and do not depend on `cores`", {
  skip_if_not_installed("ape")
  design$y <- rep(0:3, 10)
  for (family in c("gaussian", "poisson")) {
    fit <- function(...) {
      fit_with(random_tree(15), data = design, family = family, ...)
    }
    extended <- without_convergence(extend_chains(
      fit(draws = 8, cores = 1),
      12
    ))
    expect_identical(bare_draws(extended), bare_draws(fit(cores = 2)))
  }
})

test_that("the memory estimate counts the factor", {
  withr::local_options(hgibbs.memory_limit = 0.002)
  expect_refusal(fit_with(dense_covariance(100), y ~ (x * z | inner)), "memory")
})
