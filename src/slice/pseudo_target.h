// A cheap likeness of a target density, fitted in warm-up: a power transform
// that makes each coordinate symmetric, then a mean and a covariance.
#ifndef HGIBBS_SLICE_PSEUDO_TARGET_H
#define HGIBBS_SLICE_PSEUDO_TARGET_H

#include <cmath>

#include "chain/kernel.h"

namespace hgibbs {

// w = (exp(power (x - centre)) - 1) / power. If x is a log sd, power 1 gives
// the sd, which suits one that sits near zero, and power 0 leaves x as it is.
struct Warp {
  double centre = 0;
  double power = 0;

  double forward(double x) const {
    return power == 0 ? x - centre : std::expm1(power * (x - centre)) / power;
  }
  // Not finite outside the range of forward().
  double backward(double w) const {
    return centre + (power == 0 ? w : std::log1p(power * w) / power);
  }
  // log dx/dw
  double log_jacobian(double x) const { return power * (centre - x); }

  void transfer(Archive& archive) { archive(centre, power); }
};

// Neighbouring coordinates that move together, given all the others.
struct SliceBlock {
  Index first = 0;
  Index size = 0;
  Values whiten;  // size x all: standard values are whiten (w - mean)
  Values root;    // size x size: how w changes with the standard values

  void transfer(Archive& archive) { archive(first, size, whiten, root); }
};

class PseudoTarget {
 public:
  // Wide, and a coordinate at a time: slow, but it finds the target from
  // anywhere.
  explicit PseudoTarget(Index dimension = 0);

  void learn(const Values& x, Warmup warmup);

  const std::vector<Warp>& warps() const { return warps_; }
  const Values& mean() const { return mean_; }
  const std::vector<SliceBlock>& blocks() const { return blocks_; }

  void transfer(Archive& archive) { archive(warps_, mean_, blocks_, history_); }

 private:
  void fit(bool settled);

  std::vector<Warp> warps_;
  Values mean_;
  std::vector<SliceBlock> blocks_;
  Values history_;  // dimension x the draws of warm-up so far
};

}  // namespace hgibbs

#endif
