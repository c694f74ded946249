// Convergence diagnostics as R calls them.
#include <Rcpp/Lightest>

#include "chain/interrupt.h"
#include "chain/threads.h"
#include "diagnostics/convergence.h"
#include "diagnostics/effects.h"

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
    hgibbs::allow_interrupt();
  }
  return result;
}

// The split R-hat of each effect. `chains` are as in R/chains.R, and each has
// kept `draws` draws.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector effect_rhats(const Rcpp::List& chains, double draws) {
  std::vector<hgibbs::EffectMoments> moments;
  Index count = 0;
  for (const Rcpp::List chain : chains) {
    moments.push_back(
        {REAL_RO(chain["moments"]), REAL_RO(chain["early_means"])});
    count = Rf_nrows(chain["moments"]);
  }
  Rcpp::NumericVector rhats(Rcpp::no_init(count));
  hgibbs::effect_rhats(moments, count, static_cast<std::int64_t>(draws),
                       rhats.begin());
  return rhats;
}

// The effective size of the slowest combination in each set of watched effects.
// The sets are consecutive rows of the chains' traces, `sizes` in each, and
// `used` is an even number of their columns, from one.
// [[Rcpp::export(rng = false)]]
std::vector<double> slowest_effective_sizes(const Rcpp::List& chains,
                                            const std::vector<int>& sizes,
                                            const std::vector<int>& used) {
  Values found;
  Index first = 0;
  for (const Index size : sizes) {
    hgibbs::Matrix draws(chains.size() * hgibbs::length(used), size);
    Index row = 0;
    for (const Rcpp::List chain : chains) {
      const Rcpp::NumericMatrix trace = chain["trace"];
      for (const int column : used) {
        draws.row(row++) =
            Eigen::Map<const hgibbs::Vector>(&trace(first, column - 1), size);
      }
    }
    found.push_back(
        hgibbs::slowest_effective_size(std::move(draws), chains.size()));
    first += size;
    hgibbs::allow_interrupt();
  }
  return found;
}
