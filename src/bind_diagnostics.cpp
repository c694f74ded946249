// Convergence diagnostics as R calls them.
#include <Rcpp/Lightest>

#include "chain/threads.h"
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

// Few enough to answer an interrupt, and enough to be worth a thread.
constexpr Index kValuesPerRound = 4000000;
constexpr Index kValuesPerThread = 20000;

// Both halves of one column of every chain; an odd chain loses its middle draw.
Values halves_of(const std::vector<const double*>& chains, Index draws,
                 Index column) {
  const Index half = draws / 2;
  Values halves;
  halves.reserve(2 * half * chains.size());
  for (const double* chain : chains) {
    const double* first = chain + column * draws;
    halves.insert(halves.end(), first, first + half);
    halves.insert(halves.end(), first + draws - half, first + draws);
  }
  return halves;
}

}  // namespace

// `chains` is a list of draws x columns matrices of equal size. Gives a row for
// each column: R-hat, bulk and tail effective size.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix diagnose_columns(const Rcpp::List& chains, int cores) {
  std::vector<const double*> data;
  for (SEXP chain : chains) data.push_back(REAL_RO(chain));
  const Index draws = Rf_nrows(chains.at(0));
  const Index columns = Rf_ncols(chains.at(0));
  if (columns == 0) return {0, 3};
  const Index half_count = 2 * chains.size();
  const Values scores = normal_scores(draws / 2 * half_count);
  Rcpp::NumericMatrix result(static_cast<int>(columns), 3);
  double* out = result.begin();
  const Index values = draws * chains.size();
  const auto threads = static_cast<int>(
      std::min<Index>(cores, 1 + values * columns / kValuesPerThread));
  const Index round = threads + kValuesPerRound / values;
  for (Index first = 0; first < columns; first += round) {
    hgibbs::run_jobs(std::min(round, columns - first), threads, [&](Index k) {
      const Index j = first + k;
      const hgibbs::Convergence found =
          hgibbs::diagnose(halves_of(data, draws, j), half_count, scores);
      out[j] = found.rhat;
      out[j + columns] = found.ess_bulk;
      out[j + 2 * columns] = found.ess_tail;
    });
    Rcpp::checkUserInterrupt();
  }
  return result;
}
