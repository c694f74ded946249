# Saves the posterior medians of one format's fixtures, from a long extension.
# Run it after tools/save-fixtures.R, with the same release installed.

library(hgibbs)
version <- hgibbs:::format_version
path <- function(kind) {
  paste0("tests/testthat/fixtures/", kind, "-", version, ".rds")
}
medians <- lapply(readRDS(path("format")), function(saved) {
  apply(as.matrix(extend_chains(saved$fit, 1e5)), 2, stats::median)
})
stopifnot(!file.exists(path("medians")))
saveRDS(medians, path("medians"))
