# The methods for the posterior package.

skip_if_not_installed("posterior")

test_that("every format has whole blocks, with their chains and draws", {
  fit <- quiet_gibbs(
    list(s ~ wishart(4, diag(2)), w ~ dirichlet(1), x ~ normal(0, 1)),
    list(s = diag(2), w = c(0.5, 0.5), x = 0),
    keep = c("s", "w"),
    chains = 3,
    draws = 20
  )
  formats <- list(
    posterior::as_draws,
    posterior::as_draws_array,
    posterior::as_draws_df,
    posterior::as_draws_list,
    posterior::as_draws_matrix,
    posterior::as_draws_rvars
  )
  for (convert in formats) {
    draws <- posterior::as_draws_array(convert(fit))
    expect_identical(
      posterior::variables(draws),
      c("s[1,1]", "s[2,1]", "s[1,2]", "s[2,2]", "w[1]", "w[2]")
    )
    expect_identical(c(draws[, 2, "s[2,1]"]), c(fit[[2]][, "s[1,2]"]))
    expect_equal(c(draws[, 3, "w[2]"]), 1 - c(fit[[3]][, "w[1]"]))
  }
})

test_that("a regression gives its group effects if it stored them", {
  variables <- function(keep) {
    posterior::variables(posterior::as_draws_df(without_convergence(gibbs_glmm(
      extra ~ group + (1 | ID),
      sleep,
      draws = 20,
      keep_effects = keep,
      seed = 1
    ))))
  }
  expect_identical(
    variables(TRUE),
    c(variables(FALSE), paste0("r_ID[", 1:10, ",Intercept]"))
  )
})

growth <- short_fit(weight ~ Time + (1 | Chick), chicks, draws = 100)

test_that("variables are chosen as in brms and rstanarm", {
  chosen <- function(...) {
    posterior::variables(posterior::as_draws_df(growth, ...))
  }
  expect_identical(chosen("sigma"), "sigma")
  expect_identical(chosen("^b_", regex = TRUE), c("b_Intercept", "b_Time"))
  expect_length(chosen(pars = "r_Chick", regex_pars = "^s"), 52)
  expect_refusal(chosen("b"), "no variable `b`")
  expect_refusal(chosen("(", regex = TRUE), "regular expression")
  expect_refusal(chosen(inc_warmup = TRUE), "warm-up")
})

test_that("a diagnostic is of each variable, not of columns taken for chains", {
  sigma <- sapply(growth, function(chain) chain[, "sigma"])
  measures <- c(
    paste0("ess_", c("basic", "bulk", "tail", "mean", "sd")),
    c("rhat", "rhat_basic", "mcse_mean", "mcse_sd")
  )
  for (name in measures) {
    measure <- getExportedValue("posterior", name)
    expect_equal(measure(growth, variable = "sigma"), c(sigma = measure(sigma)))
  }
  expect_named(posterior::rhat(growth), posterior::variables(growth))
  expect_refusal(posterior::entropy(growth), "block_information")
  expect_refusal(posterior::modal_category(growth), "Choose a variable")
})

test_that("sizes describe the draws object", {
  fit <- thinned_pair()$thinned
  sizes <- c("variables", "nvariables", "ndraws", "niterations", "nchains")
  for (size in sizes) {
    measure <- getExportedValue("posterior", size)
    expect_equal(measure(fit), measure(posterior::as_draws(fit)))
  }
})
