test_that("the time left does not count the setting up", {
  now <- 0
  clock <- list2env(list(seconds_now = \() now), parent = asNamespace("hgibbs"))
  bar <- `environment<-`(progress_bar, clock)(101, delay = 2)
  shown_at <- function(time, done) {
    now <<- time
    capture.output(bar(done), type = "message")
  }
  expect_match(shown_at(600, 1), "0%$")
  expect_match(shown_at(610, 11), "10%, 0:01:30 left")
})
