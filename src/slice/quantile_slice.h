// Quantile slice sampling (Heiner, Johnson, Christensen and Dahl, 2024).
//
// The pseudo-target maps a block to a cube, where the slice is found by
// shrinking. So the first try is an independent draw, and each later one is
// nearer the current point: a good fit gives nearly independent draws for one
// or two densities, and a poor one cannot make the chain stick.
#ifndef HGIBBS_SLICE_QUANTILE_SLICE_H
#define HGIBBS_SLICE_QUANTILE_SLICE_H

#include "slice/pseudo_target.h"

namespace hgibbs {

class LogDensity {
 public:
  virtual ~LogDensity() = default;
  virtual double operator()(const Values& x) = 0;
};

class QuantileSlice {
 public:
  explicit QuantileSlice(Index dimension);

  // Moves each block of x once.
  void update(Values& x, const PseudoTarget& pseudo, LogDensity& log_density,
              Rng& rng);

 private:
  // One coordinate of the cube (-1, 1)^size.
  struct Side {
    double low;
    double high;
    double current;
    double tried;
    double standard;  // the current point's standard value
    double change;    // the tried point's, less that
  };

  double enter_cube(const Values& x, const PseudoTarget& pseudo,
                    const SliceBlock& block);
  double propose(const PseudoTarget& pseudo, const SliceBlock& block, Rng& rng);
  void shrink(Index size);

  std::vector<Side> sides_;
  Values warped_;
  Values tried_;
};

}  // namespace hgibbs

#endif
