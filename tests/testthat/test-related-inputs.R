# Pedigrees and matrices, as other programs write them.

# Four founders, two full siblings, a half sibling, and an inbred individual.
family_tree <- function(unknown = NA, id = 1:8) {
  none <- rep(unknown, 4)
  pedigree_precision(id, c(none, 1, 1, 3, 5), c(none, 2, 2, unknown, 6))
}

test_that("the usual codes for an unknown parent make no ancestor", {
  for (code in list("*", ".", "NA", "<NA>", " ? ", "Unknown", "000", -9, -998)) {
    expect_message(found <- family_tree(code), "as an unknown parent")
    expect_identical(found, family_tree())
  }
})

test_that("a parent that may be such a code is refused until it has a row", {
  expect_refusal(family_tree("UNDEF"), "\"UNDEF\".*make it NA")
  expect_refusal(family_tree(99999), "\"99999\".*row of its own")
  expect_refusal(pedigree_precision(1:2, c(-1, -2), c(NA, NA)), "\"-1\", \"-2\"")
  expect_refusal(family_tree("*", c("*", 2:8)), "but it is in `id`")
  selfed <- pedigree_precision(c(-9, 1), c(NA, -9), c(NA, -9))
  expect_equal(unname(solve(as.matrix(selfed))), rbind(1, c(1, 1.5)))
})

test_that("an inverse is not taken for a covariance", {
  read <- function(x) {
    check_cov(list(g = structure(x, dimnames = list(seq_len(nrow(x)), NULL))))
  }
  trio <- as.matrix(pedigree_precision(1:3, c(NA, NA, 1), c(NA, NA, 2)))
  chain <- diag(c(1, rep(1.64, 18), 1))
  chain[abs(row(chain) - col(chain)) == 1] <- -0.8
  inverse <- as.matrix(family_tree())
  for (q in list(inverse, signif(inverse, 6), trio, chain)) {
    expect_refusal(read(q), "inverse of a covariance.*known_precision")
    expect_no_error(read(solve(q)))
  }

  markers <- scale(matrix(sin((1:4000)^2), 20))
  genomic <- tcrossprod(markers) / 200
  moving_average <- `diag<-`(chain, 1.64)
  for (k in list(genomic, genomic + diag(0.01, 20), moving_average)) {
    expect_no_error(read(k))
  }

  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(inverse, sparse = TRUE)
  expect_refusal(check_cov(list(g = sparse)), "known_precision")
  skip_if_not_installed("ape")
  tree <- ape::compute.brlen(ape::stree(8, "balanced"))
  expect_refusal(read(solve(ape::vcv(tree))), "known_precision")
})

test_that("empty rows are skipped, and a misspelt parent is named", {
  expect_identical(
    pedigree_precision(c("a", "", "b", NA), c(NA, "", "a", NA), rep(NA, 4)),
    pedigree_precision(c("a", "b"), c(NA, "a"), c(NA, NA))
  )
  for (dam in c(" a", "A", "a.")) {
    expect_refusal(
      pedigree_precision(c("a", "b"), c(NA, dam), c(NA, NA)),
      "differ from an `id` only in"
    )
  }
})
