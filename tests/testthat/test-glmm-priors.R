slopes <- weight ~ Time + Diet + (Time | Chick)

priors_of <- function(prior, formula = slopes) {
  used <- priors_used(short_fit(formula, chicks, prior = prior, warmup = 0))
  setNames(used$prior, used$parameter)
}

test_that("the most specific name wins", {
  used <- priors_of(
    list(
      b = prior_normal(0, 1),
      b_Diet2 = prior_cauchy(0, 2),
      sd = prior_exponential(3),
      sd_Chick = prior_gamma(4, 4),
      sd_Chick__Time = prior_inv_gamma(5, 5)
    ),
    update(slopes, . ~ . + (1 | Diet))
  )
  expect_match(used[["b_Intercept"]], "^joint_normal")
  expect_equal(
    unname(used[2:9]),
    c(
      "normal(0, 1)",
      "cauchy(0, 2)",
      "normal(0, 1)",
      "normal(0, 1)",
      "gamma(4, 4)",
      "inv_gamma(5, 5)",
      "exponential(3)",
      "lkj(1)"
    )
  )
})

test_that("priors_used() tells the user's priors from the defaults", {
  used <- priors_used(short_fit(
    slopes,
    chicks,
    prior = list(cor = prior_lkj(3))
  ))
  expect_equal(
    used$parameter[used$source == "user"],
    "cor_Chick__Intercept__Time"
  )
  expect_match(used$prior[6:7], "^student_t\\(3, 0, ")
})

test_that("priors that match nothing or do not suit are refused", {
  refused <- function(pattern, ...) {
    expect_refusal(priors_of(list(...)), pattern)
  }
  normal <- prior_normal(0, 1)
  refused("`b_Diet`, which matches nothing", b_Diet = normal)
  refused("`sd_Chi`", sd_Chi = normal)
  refused("more than once", b = normal, b = normal)
  refused("name for every element", normal)
  refused("must come from", b = "normal(0, 1)")
  refused("prior_gamma.*`b_Time`", b = prior_gamma(1, 1))
  refused("prior_lkj.*`sigma`", sigma = prior_lkj(1))
  refused("prior_beta.*`sigma`", sigma = prior_beta(1, 1))
  refused("prior_normal.*`cor_Chick", cor = normal)
  refused("3 x 3|2 x 2", sd_Chick = prior_inv_wishart(5, diag(3)))
  refused("`df` above 1", sd_Chick = prior_inv_wishart(1, 1))
  refused("whole", sd_Chick__Time = prior_inv_wishart(5, 1))
  refused("whole", sd_Chick = prior_inv_wishart(5, 1), cor_Chick = prior_lkj(1))
  expect_refusal(priors_of(normal), "named list")
  expect_refusal(
    priors_of(list(cor = prior_lkj(1)), weight ~ (1 | Chick)),
    "`cor`"
  )
})

test_that("a prior's arguments are checked", {
  expect_refusal(prior_normal(0, 0), "`sd`")
  expect_refusal(prior_normal(0), "sd")
  expect_refusal(prior_student_t(3, NA, 1), "`location`")
  expect_refusal(prior_gamma(1:2, 1), "`shape`")
  expect_refusal(
    prior_inv_wishart(3, matrix(c(1, 2, 2, 1), 2)),
    "positive definite"
  )
  expect_output(
    print(prior_student_t(3, 0, 2.5)),
    "prior_student_t(3, 0, 2.5)",
    fixed = TRUE
  )
})

test_that("every positive prior integrates to one", {
  # The density of log(sigma), with no likelihood and nothing else to sample.
  total <- function(prior) {
    fit <- short_fit(
      weight ~ 0,
      chicks,
      prior = list(sigma = prior),
      prior_only = TRUE
    )
    model <- fit_record(fit)$model
    design <- glmm_design(model)
    density <- Vectorize(function(x) {
      exp(glmm_log_marginal(model, design, glmm_state(model, exp(x)), 2))
    })
    integrate(density, -20, 20)$value
  }
  priors <- list(
    prior_normal(-1, 2),
    prior_student_t(3, 2, 1),
    prior_cauchy(0, 1),
    prior_exponential(2),
    prior_gamma(3, 2),
    prior_inv_gamma(2, 3)
  )
  expect_equal(vapply(priors, total, 1), rep(1, 6), tolerance = 1e-4)
})

test_that("priors on nu are renormalised above one", {
  nu <- family_parameter(NULL, "above_one")
  gain <- function(prior) {
    whole <- prior$unsquared %||% prior$positive
    exp(family_prior(prior, "nu", nu)$log_constant - whole$log_constant)
  }
  share <- function(f) integrate(f, 0, Inf)$value / integrate(f, 1, Inf)$value
  expect_gain <- function(prior, f) {
    expect_equal(gain(prior), share(f), tolerance = 1e-4)
  }
  expect_gain(prior_normal(-1, 2), function(x) dnorm(x, -1, 2))
  expect_gain(prior_student_t(3, 2, 4), function(x) dt((x - 2) / 4, 3))
  expect_gain(prior_gamma(3, 2), function(x) dgamma(x, 3, 2))
  expect_gain(prior_inv_gamma(2, 3), function(x) dgamma(1 / x, 2, 3) / x^2)
})

test_that("priors_used() gives each named prior's own quantiles", {
  prior <- list(
    b_Time = prior_student_t(4, 1, 2),
    sd_Chick__Intercept = prior_normal(-1, 2),
    sd_Chick__Time = prior_inv_gamma(3, 2),
    sigma = prior_gamma(3, 2),
    nu = prior_exponential(0.5)
  )
  fit <- short_fit(slopes, chicks, "student", prior, prior_only = TRUE)
  used <- priors_used(fit, level = 0.9)
  rownames(used) <- used$parameter
  p <- c(0.05, 0.5, 0.95)
  expected <- rbind(
    1 + 2 * qt(p, 4),
    qnorm(pnorm(0, -1, 2) + p * pnorm(0, -1, 2, FALSE), -1, 2),
    1 / sqrt(qgamma(1 - p, 3, 2)),
    qgamma(p, 3, 2),
    1 + qexp(p, 0.5)
  )
  found <- unname(as.matrix(used[names(prior), c("lower", "median", "upper")]))
  expect_equal(found, expected, tolerance = 1e-4)
})

test_that("priors_used()'s quantiles are those that the sampler draws", {
  data <- transform(mixed_design(), rank = findInterval(y, -1:1))
  scale <- matrix(c(2, -1, -1, 3), 2)
  cases <- list(
    list(y ~ x + z + (x * z | a), prior = list(b_x = prior_cauchy(5, 1))),
    list(y ~ 0 + (x | a), prior = list(sd_a = prior_inv_wishart(4, scale))),
    list(y ~ (x | a), prior = list(sd_a = prior_matrix_f(4, scale))),
    list(rank ~ x, family = "cumulative"),
    list(
      rank ~ 1,
      family = "cumulative",
      prior = list(`b_Intercept[2]` = prior_normal(2, 1))
    )
  )
  for (case in cases) {
    more <- list(data = data, prior_only = TRUE, draws = 2500, seed = 1)
    fit <- without_convergence(do.call(gibbs_glmm, c(case, more)))
    used <- priors_used(fit, level = 0.8)
    # The quantiles have the Monte Carlo error of their own 10,000 draws.
    scores <- mapply(
      function(column, value, p) {
        z_score(
          1 * (column_draws(fit, column) < value),
          p,
          sqrt(p * (1 - p) / 1e4)
        )
      },
      used$parameter,
      unlist(used[c("lower", "median", "upper")]),
      rep(c(0.1, 0.5, 0.9), each = nrow(used))
    )
    expect_within_error(scores)
  }
})
