library(testthat)
library(hgibbs)

test_check("hgibbs")
