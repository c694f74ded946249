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
