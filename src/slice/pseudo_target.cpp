#include "slice/pseudo_target.h"

#include <algorithm>

#include "linalg/dense.h"

namespace hgibbs {
namespace {

constexpr double kWideVariance = 2;
constexpr Index kLargestBlock = 4;
constexpr std::int64_t kFirstFit = 32;
// A long warm-up is thinned to about this many draws.
constexpr std::int64_t kMostHistory = 2000;

double skewness(const Vector& x, const Warp& warp) {
  Eigen::ArrayXd w = x.unaryExpr([&](double v) { return warp.forward(v); });
  w -= w.mean();
  return w.cube().mean() / std::pow(w.square().mean(), 1.5);
}

// Skewness rises with the power, so bisection finds where it vanishes.
Warp symmetric_warp(const Vector& x) {
  Warp warp{x.mean(), 0};
  double step = 0.5;
  for (int i = 0; i < 4; ++i, step /= 2) {
    warp.power += skewness(x, warp) > 0 ? -step : step;
  }
  return warp;
}

SliceBlock conditional_block(const Matrix& precision, Index first, Index size) {
  Matrix root = precision.block(first, first, size, size);
  cholesky(root);
  const Matrix inverse_transposed = invert_lower(root).transpose();
  const Matrix whiten =
      cross_product(inverse_transposed, precision.middleRows(first, size));
  return {first, size, Values(whiten.data(), whiten.data() + whiten.size()),
          Values(inverse_transposed.data(),
                 inverse_transposed.data() + size * size)};
}

std::vector<SliceBlock> split(const Matrix& precision, Index largest) {
  const Index dimension = precision.rows();
  const Index count = (dimension + largest - 1) / largest;
  std::vector<SliceBlock> blocks;
  for (Index b = 0; b < count; ++b) {
    const Index first = b * dimension / count;
    blocks.push_back(conditional_block(precision, first,
                                       (b + 1) * dimension / count - first));
  }
  return blocks;
}

}  // namespace

PseudoTarget::PseudoTarget(Index dimension)
    : warps_(dimension),
      mean_(dimension),
      blocks_(
          split(Matrix::Identity(dimension, dimension) / kWideVariance, 1)) {}

void PseudoTarget::learn(const Values& x, Warmup warmup) {
  if (warmup.done % (warmup.total / kMostHistory + 1) == 0) {
    history_.insert(history_.end(), x.begin(), x.end());
  }
  const bool last = warmup.done == warmup.total;
  const bool doubled = (warmup.done & (warmup.done - 1)) == 0;
  if ((last || doubled) && !x.empty() &&
      length(history_) >= kFirstFit * length(x)) {
    fit(length(history_) >= 4 * kFirstFit * length(x));
  }
  if (last) history_.clear();
}

// Early draws are still on their way in, so the fit leaves them out.
void PseudoTarget::fit(bool settled) {
  const Index dimension = length(mean_);
  const Index stored = length(history_) / dimension;
  const Index count = settled ? stored - stored / 4 : stored / 2;
  Matrix draws = Eigen::Map<const Matrix>(history_.data(), dimension, stored)
                     .rightCols(count)
                     .transpose();
  std::vector<Warp> warps;
  for (Index j = 0; j < dimension; ++j) {
    const Warp& warp = warps.emplace_back(
        settled ? symmetric_warp(draws.col(j)) : Warp{draws.col(j).mean(), 0});
    draws.col(j) =
        draws.col(j).unaryExpr([&](double x) { return warp.forward(x); });
  }
  const Vector mean = draws.colwise().mean();
  draws.rowwise() -= mean.transpose();

  // With few draws for each coordinate, correlations are mostly noise.
  Matrix covariance = cross_product(draws, draws) / (count - 1);
  const Vector variances = covariance.diagonal();
  covariance *=
      static_cast<double>(count) / static_cast<double>(count + 2 * dimension);
  covariance.diagonal() = variances;
  if (!covariance.allFinite() || !cholesky(covariance)) return;

  const Matrix inverse = invert_lower(covariance);
  warps_ = warps;
  as_vector(mean_) = mean;
  blocks_ = split(cross_product(inverse, inverse),
                  stored > kFirstFit ? kLargestBlock : 1);
}

}  // namespace hgibbs
