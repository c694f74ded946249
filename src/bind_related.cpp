// Known covariances among levels, as R calls them. A `known` is the value of
// known_entries(), in R/related.R.
#include "bind_model.h"
#include "chain/interrupt.h"
#include "linalg/symmetric.h"
#include "related/known_covariance.h"
#include "related/pedigree.h"

// Parents count from one, and zero is unknown. Gives a `loop` or `variances`.
// [[Rcpp::export(rng = false)]]
Rcpp::List pedigree_variances(const Rcpp::IntegerVector& dam,
                              const Rcpp::IntegerVector& sire) {
  hgibbs::Pedigree pedigree(dam.size());
  for (hgibbs::Index i = 0; i < dam.size(); ++i) {
    pedigree[i] = {dam[i] - 1, sire[i] - 1};
  }
  hgibbs::Individuals loop = hgibbs::find_loop(pedigree);
  for (hgibbs::Index& i : loop) ++i;
  if (!loop.empty()) return Rcpp::List::create(Rcpp::Named("loop") = loop);
  return Rcpp::List::create(
      Rcpp::Named("variances") =
          hgibbs::mendelian_variances(pedigree, hgibbs::allow_interrupt));
}

// NULL unless the matrix is positive definite.
// [[Rcpp::export(rng = false)]]
SEXP symmetric_inverse(const Rcpp::NumericMatrix& x) {
  Rcpp::NumericMatrix inverse = Rcpp::clone(x);
  if (!hgibbs::invert_symmetric(x.nrow(), inverse.begin())) return R_NilValue;
  return inverse;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> symmetric_eigenvalues(const Rcpp::NumericMatrix& x) {
  return hgibbs::eigenvalues(x.nrow(), {x.begin(), x.end()});
}

// The precision's log determinant, the variance among the first `count` levels,
// and the entries in its factor.
// [[Rcpp::export(rng = false)]]
std::vector<double> measure_known(const Rcpp::List& known, int levels,
                                  int count, int most_lanes) {
  const hgibbs::KnownCovariance covariance(
      hgibbs::read_known(known), levels,
      hgibbs::simd::widest_kernels(most_lanes));
  return {covariance.precision_log_det(), covariance.variance_among(count),
          static_cast<double>(covariance.factor_entries())};
}

// `normals` has a row for each level, and its columns become draws.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix correlate_levels(const Rcpp::List& known,
                                     const Rcpp::NumericMatrix& normals,
                                     int most_lanes) {
  const hgibbs::KnownCovariance covariance(
      hgibbs::read_known(known), normals.nrow(),
      hgibbs::simd::widest_kernels(most_lanes));
  Rcpp::NumericMatrix draws = Rcpp::clone(normals);
  for (int j = 0; j < draws.ncol(); ++j) {
    covariance.correlate(&draws(0, j));
    hgibbs::allow_interrupt();
  }
  return draws;
}
