skip_if_not_installed("performance")
skip_if_not_installed("lme4")

sleep <- short_fit(Reaction ~ Days + (Days | Subject), lme4::sleepstudy)

test_that("r2() is the median Bayesian R-squared", {
  by_hand <- function(...) {
    means <- drawn(sleep, lme4::sleepstudy, ...)
    explained <- apply(means, 1, var)
    left <- apply(t(means) - lme4::sleepstudy$Reaction, 2, var)
    median(explained / (explained + left))
  }
  found <- performance::r2(sleep)
  expect_equal(found$R2_Bayes, by_hand())
  expect_equal(found$R2_Bayes_marginal, by_hand(re.form = NA))
  expect_output(print(found), "Conditional R2: 0.[78]")
  expect_refusal(performance::r2(sleep, banana = 1), "`banana`")
})

test_that("icc() averages a term's variance over the rows", {
  p <- as.data.frame(as.matrix(sleep))
  between <- mean(
    p[[3]]^2 + 2 * 4.5 * p[[3]] * p[[4]] * p[[5]] + mean((0:9)^2) * p[[4]]^2
  )
  found <- performance::icc(sleep)
  expect_equal(found$ICC_adjusted, between / (between + mean(p$sigma^2)))
  expect_output(performance::icc(sleep, ci = 0.9), "`ci` is not supported")
  fixed <- mean(p$b_Days^2) * var(lme4::sleepstudy$Days)
  expect_equal(
    found$ICC_unadjusted,
    between / (fixed + between + mean(p$sigma^2))
  )
})

test_that("each family has its residual variance, or a refusal", {
  fit <- survey_fit(I(y > 10) ~ a + (1 | g), binomial)
  between <- mean(as.matrix(fit)[, "sd_g__Intercept"]^2)
  found <- performance::icc(fit, by_group = TRUE)
  expect_equal(found$Group, "g")
  expect_equal(found$ICC, between / (between + pi^2 / 3))

  residual <- function(...) insight::get_variance(survey_fit(...))$var.residual
  expect_equal(residual(grade ~ a, gibbs_family("cumulative", "probit")), 1)
  expect_equal(
    residual(count ~ a, poisson),
    log(1 + 1 / mean(survey_rows$count))
  )
  expect_refusal(residual(y ~ a, "student"), "no single residual")
  expect_refusal(residual(y ~ (1 | g), se = e), "no single residual")
})

test_that("model_performance() gathers the measures", {
  skip_if_not_installed("loo")
  fit <- survey_fit(y ~ a)
  found <- performance::model_performance(fit)
  expect_equal(
    c(found$LOOIC, found$LOOIC_SE),
    unname(loo::loo(fit)$estimates["looic", ])
  )
  expect_equal(found$RMSE, sqrt(mean((survey_rows$y - fitted(fit))^2)))
  expect_output(print(found), "WAIC")
  expect_named(performance::model_performance(fit, "R2"), "R2")
  expect_refusal(performance::model_performance(fit, "AIC"), "`metrics`")
})

test_that("generics whose defaults misread a fit are right, or refused", {
  y <- lme4::sleepstudy$Reaction
  expect_equal(
    performance::r2_efron(sleep),
    1 - sum((y - fitted(sleep))^2) / sum((y - mean(y))^2)
  )
  expect_refusal(performance::check_heteroscedasticity(sleep), "pp_check")
})
