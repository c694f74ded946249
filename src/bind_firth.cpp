#include "bind_family.h"
#include "glmm/firth.h"

namespace {

Rcpp::NumericMatrix write_matrix(const hgibbs::Matrix& x) {
  return {static_cast<int>(x.rows()), static_cast<int>(x.cols()), x.data()};
}

}  // namespace

// A FirthFit as a list, with each row's `leverage`. `offset` has
// a value for each row.
// [[Rcpp::export(rng = false)]]
Rcpp::List firth_fit(const Rcpp::NumericMatrix& x, const Rcpp::List& response,
                     const Rcpp::NumericVector& offset, bool logistic) {
  Rcpp::NumericVector leverage(x.nrow());
  const hgibbs::FirthFit found =
      hgibbs::fit_firth({{x.begin(), x.nrow(), x.ncol()},
                         hgibbs::read_response(response, x.nrow()),
                         offset.begin(),
                         logistic},
                        leverage.begin());
  return Rcpp::List::create(
      Rcpp::Named("coefficients") = write_matrix(found.coefficients),
      Rcpp::Named("root") = write_matrix(found.root),
      Rcpp::Named("unpenalised_root") = write_matrix(found.unpenalised_root),
      Rcpp::Named("leverage") = leverage);
}
