# A slice of bench/malformed.R.

calls <- valid_calls()

test_that("the calls are valid until they are spoiled", {
  for (call in calls) {
    expect_no_error(suppressMessages(suppressWarnings(do.call(
      call[[1]],
      call[-1]
    ))))
  }
})

test_that("malformed calls are refused in the package's words", {
  expect_null(malformed_faults(1:400, calls))
})

test_that("an error from R's insides counts as a fault", {
  expect_match(fault_of(list("log", "a")), "non-numeric")
})
