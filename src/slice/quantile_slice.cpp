#include "slice/quantile_slice.h"

#include <utility>

namespace hgibbs {
namespace {

// A standard value is spread * t, with t = v / (1 - v^2)^(1/4) for v uniform on
// (-1, 1). At a spread of 1.25 that is close to a normal, but with the tails of
// a Student t on 4 degrees of freedom, and it takes only square roots.

// By then the cube has shrunk to the current point, within rounding.
constexpr int kMostTries = 200;

// Gives v, and multiplies `slope` as from_cube() does. Far out, v rounds to one
// and could not give that.
double to_cube(double t, double& slope) {
  const double half = 0.5 * t * t;
  const double squared = half + std::sqrt(square(half) + 1);
  const double stretch = std::sqrt(squared);
  slope *= (1 + square(squared)) * stretch;
  return t / stretch;
}

// Gives t, and multiplies `slope` by dt/dv, up to a constant.
double from_cube(double v, double& slope) {
  const double room = (1 - v) * (1 + v);
  const double stretch = 1 / std::sqrt(std::sqrt(room));
  slope *= (1 + room) * stretch / room;
  return v * stretch;
}

}  // namespace

QuantileSlice::QuantileSlice(std::vector<Index> moved, Index length_of_x,
                             Values spreads)
    : moved_(std::move(moved)),
      spreads_(std::move(spreads)),
      sides_(moved_.size()),
      warped_(moved_.size()),
      tried_(length_of_x) {}

void QuantileSlice::update(Values& x, const PseudoTarget& pseudo,
                           LogDensity& log_density, Rng& rng) {
  if (moved_.empty()) return;
  current_ = log_density(x);
  for (Index j = 0; j < length(moved_); ++j) {
    warped_[j] = pseudo.warps()[j].forward(x[moved_[j]]);
  }
  for (const double spread : spreads_) {
    spread_ = spread;
    for (const SliceBlock& block : pseudo.blocks()) {
      move_block(x, pseudo, block, log_density, rng);
    }
  }
}

void QuantileSlice::learn(const Values& x, PseudoTarget& pseudo,
                          Warmup warmup) {
  for (Index j = 0; j < length(moved_); ++j) warped_[j] = x[moved_[j]];
  pseudo.learn(warped_, warmup);
}

void QuantileSlice::move_block(Values& x, const PseudoTarget& pseudo,
                               const SliceBlock& block, LogDensity& log_density,
                               Rng& rng) {
  const double level =
      current_ + enter_cube(x, pseudo, block) + std::log(rng.uniform());
  tried_ = x;
  for (int i = 0; i < kMostTries; ++i, shrink(block.size)) {
    const double log_jacobian = propose(pseudo, block, rng);
    if (!std::isfinite(log_jacobian)) continue;
    const double found = log_density(tried_);
    if (!(found + log_jacobian > level)) continue;
    x = tried_;
    current_ = found;
    for (Index k = 0; k < block.size; ++k)
      warped_[block.first + k] = sides_[k].warped;
    return;
  }
}

// This and propose() give the log Jacobian of the map from the cube to x.
double QuantileSlice::enter_cube(const Values& x, const PseudoTarget& pseudo,
                                 const SliceBlock& block) {
  double slope = 1;
  double log_jacobian = 0;
  for (Index i = 0; i < block.size; ++i) {
    double z = 0;
    for (Index j = 0; j < length(moved_); ++j) {
      z += block.whiten[j * block.size + i] * (warped_[j] - pseudo.mean()[j]);
    }
    const double v = to_cube(z / spread_, slope);
    sides_[i] = {-1, 1, v, v, z / spread_, 0, 0};
    const Index j = block.first + i;
    log_jacobian += pseudo.warps()[j].log_jacobian(x[moved_[j]]);
  }
  return log_jacobian + std::log(slope);
}

double QuantileSlice::propose(const PseudoTarget& pseudo,
                              const SliceBlock& block, Rng& rng) {
  double slope = 1;
  for (Index i = 0; i < block.size; ++i) {
    Side& side = sides_[i];
    side.tried = side.low + rng.uniform() * (side.high - side.low);
    side.change = spread_ * (from_cube(side.tried, slope) - side.standard);
  }
  double log_jacobian = std::log(slope);
  for (Index i = 0; i < block.size; ++i) {
    const Index j = block.first + i;
    double w = warped_[j];
    for (Index k = 0; k < block.size; ++k) {
      w += block.root[k * block.size + i] * sides_[k].change;
    }
    sides_[i].warped = w;
    tried_[moved_[j]] = pseudo.warps()[j].backward(w);
    log_jacobian += pseudo.warps()[j].log_jacobian(tried_[moved_[j]]);
  }
  return log_jacobian;
}

void QuantileSlice::shrink(Index size) {
  for (Index i = 0; i < size; ++i) {
    Side& side = sides_[i];
    (side.tried < side.current ? side.low : side.high) = side.tried;
  }
}

}  // namespace hgibbs
