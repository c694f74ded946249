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
  // It moves these elements of a vector, and leaves the others alone. An update
  // makes a pass at each spread; at 1.25, the first try is close to a draw from
  // the pseudo-target. Of the default two, the wide one reaches what the fit
  // left out, and they give about 0.9 effective draws, where one gives 0.6.
  QuantileSlice(std::vector<Index> moved, Index length_of_x,
                Values spreads = {2, 1.4});

  void update(Values& x, const PseudoTarget& pseudo, LogDensity& log_density,
              Rng& rng);
  void learn(const Values& x, PseudoTarget& pseudo, Warmup warmup);

 private:
  // One coordinate of the cube (-1, 1)^size.
  struct Side {
    double low;
    double high;
    double current;
    double tried;
    double standard;  // t at the current point
    double change;    // in the standard value, from there to the tried point
    double warped;    // at the tried point
  };

  void move_block(Values& x, const PseudoTarget& pseudo,
                  const SliceBlock& block, LogDensity& log_density, Rng& rng);
  double enter_cube(const Values& x, const PseudoTarget& pseudo,
                    const SliceBlock& block);
  double propose(const PseudoTarget& pseudo, const SliceBlock& block, Rng& rng);
  void shrink(Index size);

  std::vector<Index> moved_;
  Values spreads_;
  double current_ = 0;  // the log density at x
  double spread_ = 1;
  std::vector<Side> sides_;
  Values warped_;
  Values tried_;
};

}  // namespace hgibbs

#endif
