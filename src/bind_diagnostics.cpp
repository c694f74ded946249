// Convergence diagnostics as R calls them.
#include <Rcpp/Lightest>

#include "diagnostics/convergence.h"

namespace {

using hgibbs::Index;
using hgibbs::Values;

// Blom's scores for the ranks 1, 1.5, 2, ..., count.
Values normal_scores(Index count) {
  Values scores(std::max<Index>(2 * count - 1, 0));
  for (Index k = 0; k < count; ++k) {
    const double rank = 1 + 0.5 * static_cast<double>(k);
    const double p = (rank - 0.375) / (static_cast<double>(count) + 0.25);
    scores[k] = R::qnorm(p, 0, 1, 1, 0);
    scores[2 * count - 2 - k] = -scores[k];
  }
  return scores;
}

}  // namespace

// `chains` is a list of draws x columns matrices of equal size. Gives a row for
// each column: R-hat, bulk and tail effective size.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix diagnose_columns(const Rcpp::List& chains) {
  const std::vector<Rcpp::NumericMatrix> matrices(chains.begin(), chains.end());
  const Index draws = matrices.at(0).nrow();
  const Index half = draws / 2;  // an odd chain loses its middle draw
  const Index half_count = 2 * chains.size();
  const Values scores = normal_scores(half * half_count);
  Values halves(half * half_count);
  Rcpp::NumericMatrix result(matrices[0].ncol(), 3);
  for (int j = 0; j < result.nrow(); ++j) {
    auto out = halves.begin();
    for (const Rcpp::NumericMatrix& matrix : matrices) {
      const double* column = matrix.begin() + j * draws;
      out = std::copy_n(column, half, out);
      out = std::copy_n(column + draws - half, half, out);
    }
    const hgibbs::Convergence found =
        hgibbs::diagnose(halves, half_count, scores);
    result(j, 0) = found.rhat;
    result(j, 1) = found.ess_bulk;
    result(j, 2) = found.ess_tail;
    Rcpp::checkUserInterrupt();
  }
  return result;
}
