# Fits with `cov`, beside dense algebra and Geweke's test.

design <- mixed_design()
design$copy <- design$inner
pedigree <- random_pedigree(18)
literal <- list(
  b = prior_normal(0, 1),
  b_Intercept = prior_normal(0, 1),
  sd = prior_exponential(1)
)

# The covariance of y, and that of the first term's effects with y.
dense_covariances <- function(model, values, known) {
  matrices <- model_matrices(model)
  table <- model$table
  total <- tcrossprod(matrices$x) +
    diag(values[["sigma"]]^2 / model$frame[["(weights)"]])
  for (i in rev(seq_along(model$terms))) {
    labels <- model$groups[[model$terms[[i]]$factor]]$labels
    among <- known[[model$terms[[i]]$group]][labels, labels] %||%
      diag(length(labels))
    sds <- values[term_columns(table, i, "sd")]
    cors <- values[term_columns(table, i, "cor")]
    sigma <- tcrossprod(sds) * correlation_matrix(cors, length(sds))
    level <- matrices$level[[i]]
    z <- matrices$z[[i]]
    total <- total + z %*% sigma %*% t(z) * among[level, level]
  }
  list(y = total, effects = sweep(among[, level], 2, z %*% sigma[, 1], `*`))
}

# The spread, over several sds, of the gap between the two log densities.
related_gap <- function(formula, data, cov, known = cov, plan = NULL) {
  data$precision <- data$w
  fit <- short_fit(
    formula,
    data,
    weights = precision,
    cov = cov,
    draws = 1,
    chains = 1,
    prior = c(literal, list(sigma = prior_exponential(1)))
  )
  model <- fit_record(fit)$model
  model$plan <- plan %||% model$plan
  gap <- function(scale) {
    values <- as.matrix(fit)[1, ]
    sds <- model$table$class == "sd"
    values[sds] <- scale * seq_len(sum(sds)) / sum(sds)
    values[["sigma"]] <- 1 + 1 / (1 + scale)
    root <- chol(dense_covariances(model, values, known)$y)
    positive <- c(values[sds], values[["sigma"]])
    state <- glmm_state(model, values)
    glmm_log_marginal(model, glmm_design(model), state, most_lanes()) +
      sum(log(diag(root))) +
      sum(backsolve(root, data$y, transpose = TRUE)^2) / 2 -
      sum(log(positive) - positive)
  }
  diff(range(vapply(c(1e-12, 0.1, 1, 30), gap, 1)))
}

many_levels <- function(levels, rows = 2 * levels) {
  withr::local_seed(2)
  data <- mixed_design(rows)
  data$inner <- sample(levels - 5, rows, replace = TRUE)
  data
}

test_that("the marginal density is right for a pedigree", {
  expect_marginal <- function(formula, ...) {
    cov <- list(inner = precision_of(pedigree), a = dense_covariance(6))
    cov <- cov[names(cov) %in% all.vars(formula)]
    known <- list(inner = relationships(pedigree), a = cov$a)
    plan <- forced_plan(list(...))
    expect_lt(related_gap(formula, design, cov, known, plan), 1e-7)
  }
  expect_marginal(y ~ x + (1 | inner), 1, NULL)
  expect_marginal(y ~ x * z * w + (x + z | inner), 1, NULL)
  expect_marginal(y ~ x + (x || inner) + (1 | copy) + (z | b), 1:3, NULL)
  expect_marginal(y ~ x + (x | inner) + (x + z | a) + (z | b), 1:2, 3)
})

test_that("the marginal density is right with a dense tail, or rotated", {
  data <- many_levels(300)
  large <- random_pedigree(300)
  cov <- list(inner = precision_of(large))
  known <- list(inner = relationships(large))
  for (simd in c("baseline", "avx2", "avx512")) {
    withr::local_options(hgibbs.simd = simd)
    expect_lt(related_gap(y ~ x + (x | inner), data, cov, known), 1e-6)
  }
  cov <- list(inner = dense_covariance(300))
  expect_lt(related_gap(y ~ x + (1 | inner), data, cov), 1e-6)
  expect_lt(related_gap(y ~ x + (1 | inner) + (1 | b), data, cov), 1e-6)
  expect_lt(related_gap(y ~ x + (z | inner), data, cov), 1e-6)
})

test_that("the marginal density is right for a singular matrix", {
  centre <- diag(150) - 1 / 150
  k <- dense_covariance(150)
  k[] <- centre %*% k %*% centre
  data <- many_levels(150)
  expect_lt(related_gap(y ~ x + (1 | inner), data, list(inner = k)), 0.01)
  expect_lt(related_gap(y ~ x + (z | inner), data, list(inner = k)), 0.01)
})

test_that("the marginal density is right for a tree", {
  skip_if_not_installed("ape")
  gap <- function(tree) {
    known <- list(inner = tree_covariance(tree))
    related_gap(y ~ x + (x | inner), design, list(inner = tree), known)
  }
  tree <- random_tree(15)
  expect_lt(gap(tree), 1e-7)
  expect_lt(gap(ape::reorder.phylo(tree, "postorder")), 1e-7)
  bushy <- ape::di2multi(tree, 0.4)
  expect_lt(gap(bushy), 1e-7)
  expect_lt(gap(ape::multi2di(bushy, random = FALSE)), 1e-3)
})

test_that("effects have their closed form, with rows or without", {
  skip_if_not_installed("ape")
  expect_effects <- function(data, cov, known = cov) {
    fit <- gibbs_glmm(
      y ~ x + (1 | inner),
      data,
      weights = w,
      cov = list(inner = cov),
      seed = 1,
      prior = replace(literal, c("sd", "sigma"), list(prior_normal(0.8, 1e-4)))
    )
    model <- fit_record(fit)$model
    dense <- dense_covariances(
      model,
      colMeans(as.matrix(fit)),
      list(inner = known)
    )
    gain <- dense$effects %*% solve(dense$y)
    sds <- sqrt(
      0.64 * diag(known)[rownames(gain)] - rowSums(gain * dense$effects)
    )
    found <- ranef(fit)$inner
    expect_setequal(rownames(found), rownames(known))
    expect_within_error((found[, 1] - gain %*% data$y) / sds * sqrt(4000), 4.5)
    expect_within_error((attr(found, "sd") / sds - 1) * sqrt(8000), 4.5)
  }
  expect_effects(design, precision_of(pedigree), relationships(pedigree))
  expect_effects(design, random_tree(20), tree_covariance(random_tree(20)))
  expect_effects(many_levels(150), 100 * dense_covariance(150))
})

scores_of <- function(formula, cov, ..., family = "gaussian", data = design) {
  data$y <- if (family == "gaussian") data$y else as.numeric(data$y > 0)
  fit <- short_fit(formula, data, family, prior = literal, cov = cov)
  geweke_scores(fit, ...)
}

test_that("the Gaussian sweep is exact for a pedigree, in any plan", {
  formula <- y ~ x + (x | inner) + (1 | copy) + (1 | a)
  cov <- list(inner = precision_of(pedigree))
  expect_within_error(scores_of(formula, cov, replicates = 500))
  plan <- forced_plan(list(1, 3), list(2, NULL))
  plan[[1]]$staged <- TRUE
  expect_within_error(scores_of(formula, cov, plan, replicates = 500))
})

test_that("the Gaussian sweep is exact for a tree beside a matrix", {
  skip_if_not_installed("ape")
  expect_within_error(scores_of(
    y ~ x + (1 | inner) + (z | a),
    list(inner = random_tree(15), a = 9 * dense_covariance(6)),
    forced_plan(list(1, NULL), list(2, NULL)),
    replicates = 500
  ))
})

likelihood_from <- function(draw) {
  function(model) {
    list(
      draw = function(eta, values) draw(length(eta), eta),
      log_density = function(y, eta, values) mean(atan(y - mean(y)) * atan(eta))
    )
  }
}

test_that("the binary sweep is exact for a pedigree with slopes", {
  expect_within_error(scores_of(
    y ~ x + (z | inner) + (1 | a),
    list(inner = precision_of(pedigree)),
    family = "binomial",
    likelihood = likelihood_from(\(n, eta) rbinom(n, 1, plogis(eta))),
    replicates = 500
  ))
})

test_that("the Poisson sweep is exact for a tree, and for a rotated matrix", {
  skip_if_not_installed("ape")
  expect_poisson <- function(cov, data) {
    expect_within_error(scores_of(
      y ~ z + (1 | inner),
      list(inner = cov),
      family = "poisson",
      data = data,
      likelihood = likelihood_from(\(n, eta) rpois(n, exp(eta))),
      replicates = 400
    ))
  }
  expect_poisson(random_tree(15), design)
  expect_poisson(dense_covariance(32), many_levels(32))
})

test_that("a tree's branches of no length add no levels", {
  skip_if_not_installed("ape")
  withr::local_seed(1)
  bushy <- ape::di2multi(random_tree(40), 0.4)
  binary <- ape::multi2di(bushy)
  expect_gt(binary$Nnode, bushy$Nnode + 3)
  precision <- tree_precision(binary, "The tree")
  expect_equal(precision$size, 40 + bushy$Nnode - 1)
  expect_equal(precision, tree_precision(bushy, "The tree"))
  precision$labels <- seq_len(precision$size)
  expect_equal(
    solve(as.matrix(precision))[1:40, 1:40],
    tree_covariance(binary),
    ignore_attr = TRUE
  )
})
