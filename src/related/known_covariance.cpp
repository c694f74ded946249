#include "related/known_covariance.h"

#include <algorithm>
#include <numeric>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

// Relative to its diagonal entry. A singular matrix leaves only rounding error.
constexpr double kLeastPivot = 1e-11;

SparsePattern pattern_of(const KnownPrecision& known, Index levels) {
  const SymmetricShape shape{levels,
                             {known.rows, known.rows + known.entries},
                             {known.columns, known.columns + known.entries}};
  return {shape, SparseOrder(shape)};
}

}  // namespace

KnownCovariance::KnownCovariance(const KnownPrecision& precision, Index levels,
                                 const simd::Kernels& kernels)
    : pattern_(pattern_of(precision, levels)), factor_(pattern_, kernels) {
  Values diagonal(levels);
  for (Index e = 0; e < precision.entries; ++e) {
    const Index at = pattern_.position(precision.rows[e], precision.columns[e]);
    factor_.values()[at] += precision.values[e];
    if (precision.rows[e] == precision.columns[e]) {
      diagonal[pattern_.place(precision.rows[e])] = factor_.values()[at];
    }
  }
  log_det_ = factor_.factorise();
  for (Index j = 0; j < levels; ++j) {
    if (factor_.pivot(j) < kLeastPivot * diagonal[j]) log_det_ = kLogZero;
  }
}

double KnownCovariance::variance_among(Index count) const {
  const Index samples = std::min<Index>(count, 200);
  const auto real = [](Index n) { return static_cast<double>(n); };
  Values contrast(pattern_.size());
  double total = 0;
  for (Index s = 0; s < samples; ++s) {
    allow_interrupt();
    std::fill(contrast.begin(), contrast.end(), 0);
    for (Index i = 0; i < count; ++i) {
      contrast[pattern_.place(i)] = -1 / real(count);
    }
    contrast[pattern_.place(s * count / samples)] += 1;
    factor_.solve_lower(contrast.data());
    total = std::inner_product(contrast.begin(), contrast.end(),
                               contrast.begin(), total);
  }
  return total / real(samples) * real(count) / real(count - 1);
}

void KnownCovariance::correlate(double* x) const {
  Values placed(x, x + pattern_.size());
  factor_.solve_upper(placed.data());
  for (Index i = 0; i < length(placed); ++i) x[i] = placed[pattern_.place(i)];
}

}  // namespace hgibbs
