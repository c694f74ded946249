#include "slice/quantile_slice.h"

namespace hgibbs {
namespace {

// A standard value is z = kSpread v / (1 - v^2)^(1/4), for v uniform on (-1,
// 1). That is a little wider than a normal, has the tails of a t with 4 degrees
// of freedom, and takes only square roots in either direction.
constexpr double kSpread = 1.5;
// By then the cube has shrunk to the current point, within rounding.
constexpr int kMostTries = 200;

double to_cube(double z) {
  const double t = z / kSpread;
  return t * std::sqrt(2 / (t * t + std::sqrt(square(t * t) + 4)));
}

// Gives z, and multiplies `slope` by dz/dv, up to a constant.
double from_cube(double v, double& slope) {
  const double room = (1 - v) * (1 + v);
  const double stretch = 1 / std::sqrt(std::sqrt(room));
  slope *= (1 + room) * stretch / room;
  return kSpread * v * stretch;
}

}  // namespace

QuantileSlice::QuantileSlice(Index dimension)
    : sides_(dimension), warped_(dimension), tried_(dimension) {}

void QuantileSlice::update(Values& x, const PseudoTarget& pseudo,
                           LogDensity& log_density, Rng& rng) {
  double current = log_density(x);
  for (Index j = 0; j < length(x); ++j) {
    warped_[j] = pseudo.warps()[j].forward(x[j]);
  }
  for (const SliceBlock& block : pseudo.blocks()) {
    const double level =
        current + enter_cube(x, pseudo, block) + std::log(rng.uniform());
    tried_ = x;
    for (int i = 0; i < kMostTries; ++i) {
      const double log_jacobian = propose(pseudo, block, rng);
      const double found =
          std::isfinite(log_jacobian) ? log_density(tried_) : kLogZero;
      if (found + log_jacobian > level) {
        x = tried_;
        current = found;
        break;
      }
      shrink(block.size);
    }
    for (Index j = block.first; j < block.first + block.size; ++j) {
      warped_[j] = pseudo.warps()[j].forward(x[j]);
    }
  }
}

// This and propose() give the log Jacobian of the map from the cube to x.
double QuantileSlice::enter_cube(const Values& x, const PseudoTarget& pseudo,
                                 const SliceBlock& block) {
  double slope = 1;
  double log_jacobian = 0;
  for (Index i = 0; i < block.size; ++i) {
    double z = 0;
    for (Index j = 0; j < length(x); ++j) {
      z += block.whiten[j * block.size + i] * (warped_[j] - pseudo.mean()[j]);
    }
    const double v = to_cube(z);
    sides_[i] = {-1, 1, v, v, from_cube(v, slope), 0};
    const Index j = block.first + i;
    log_jacobian += pseudo.warps()[j].log_jacobian(x[j]);
  }
  return log_jacobian + std::log(slope);
}

double QuantileSlice::propose(const PseudoTarget& pseudo,
                              const SliceBlock& block, Rng& rng) {
  double slope = 1;
  for (Index i = 0; i < block.size; ++i) {
    Side& side = sides_[i];
    side.tried = side.low + rng.uniform() * (side.high - side.low);
    side.change = from_cube(side.tried, slope) - side.standard;
  }
  double log_jacobian = std::log(slope);
  for (Index i = 0; i < block.size; ++i) {
    const Index j = block.first + i;
    double w = warped_[j];
    for (Index k = 0; k < block.size; ++k) {
      w += block.root[k * block.size + i] * sides_[k].change;
    }
    tried_[j] = pseudo.warps()[j].backward(w);
    log_jacobian += pseudo.warps()[j].log_jacobian(tried_[j]);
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
