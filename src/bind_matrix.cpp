// Work on model matrices that R would do through several copies of them.
#include <Rcpp/Lightest>

#include "chain/interrupt.h"
#include "chain/memory.h"
#include "linalg/tall.h"

namespace {

using hgibbs::Index;

hgibbs::Tall tall(SEXP x) { return {REAL_RO(x), Rf_nrows(x), Rf_ncols(x)}; }

template <class Work>
void for_each_slice(Index rows, Work work) {
  for (Index first = 0; first < rows; first += hgibbs::kSliceRows) {
    work(first);
    hgibbs::allow_interrupt();
  }
}

}  // namespace

// As qr.R(qr((x - means) * sqrt(weights), tol = 0)), up to the signs of its
// rows. `weights` may be NULL.
// [[Rcpp::export(rng = false)]]
SEXP centred_root(SEXP x, SEXP means, SEXP weights) {
  Rcpp::NumericMatrix result(Rf_ncols(x), Rf_ncols(x));
  hgibbs::TallRoot root(tall(x), REAL_RO(means));
  for_each_slice(Rf_nrows(x), [&](Index first) {
    root.add_slice(first,
                   Rf_isNull(weights) ? nullptr : REAL_RO(weights) + first);
  });
  root.write(result.begin());
  return result;
}

// [[Rcpp::export(rng = false)]]
SEXP tall_product(SEXP x, SEXP basis) {
  if (Rf_ncols(x) != Rf_nrows(basis)) Rcpp::stop("non-conformable matrices");
  Rcpp::NumericMatrix result(Rcpp::no_init(Rf_nrows(x), Rf_ncols(basis)));
  hgibbs::prefer_large_pages(result.begin(), result.size());
  for_each_slice(Rf_nrows(x), [&](Index first) {
    hgibbs::multiply_slice(tall(x), tall(basis), first, result.begin());
  });
  return result;
}

// In place, so nothing else may hold the matrix.
// [[Rcpp::export(rng = false)]]
void set_dimnames(SEXP x, SEXP names) {
  Rf_setAttrib(x, R_DimNamesSymbol, names);
}
