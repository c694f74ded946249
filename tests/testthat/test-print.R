test_that("the README's example fits 80 columns, with a line for each row", {
  withr::local_options(width = 80)
  fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
  shown <- capture.output(summary(fit))
  longest <- "^cor_Chick__Intercept__Time( +[-0-9.]+){7}$"
  expect_match(shown, longest, all = FALSE)
  shown <- c(shown, capture.output(block_information(fit)))
  expect_lte(max(nchar(shown)), 80)
})

test_that("long names are printed whole, and each row's numbers together", {
  withr::local_options(width = 80)
  name <- strrep("long_name_", 6)
  data <- chicks
  data[[name]] <- data$Time
  formula <- reformulate(c(name, "Diet", "(1 | Chick)"), "weight")
  table <- summary(short_fit(formula, data))
  shown <- capture.output(table)
  expect_lte(max(nchar(shown)), 80)
  row <- scan(text = shown[match(paste0("b_", name), shown) + 1], quiet = TRUE)
  expect_equal(row[1:4], unname(unlist(table[2, 1:4])), tolerance = 0.01)
  expect_length(row, 7)
  expect_output(print(table[0, ]), "estimate")
  expect_output(print(table[0]), "sigma")
})

test_that("a fit says whether it had standard errors", {
  studies <- data.frame(y = c(1, 3, 2, 5), s = 1:4, id = letters[1:4])
  fit <- without_convergence(gibbs_glmm(y ~ (1 | id), studies, se = s))
  expect_output(print(fit), "4 rows with known standard errors")
  expect_no_match(capture.output(short_fit(y ~ 1, studies)), "standard errors")
})
