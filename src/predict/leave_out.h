// How well a row is predicted without itself, from the draws of its log
// density: Pareto smoothed importance sampling (Vehtari, Simpson, Gelman, Yao
// and Gabry, 2024).
#ifndef HGIBBS_PREDICT_LEAVE_OUT_H
#define HGIBBS_PREDICT_LEAVE_OUT_H

#include "simd/kernels.h"

namespace hgibbs::predict {

// It holds scratch space, so each thread needs its own.
class LeaveOut {
 public:
  // In order: the log of the mean density, and the variance of the log density.
  // Then, if it smooths: the density's relative efficiency, the left-out log
  // density and its Monte Carlo error, the Pareto shape, and the effective
  // size.
  static constexpr Index count(bool smooths) { return smooths ? 7 : 2; }

  // `efficiency` has a value for each row; it is estimated where that is NaN.
  // If it is null, nothing is smoothed.
  LeaveOut(const simd::Kernels& kernels, Index draws, Index chains,
           const double* efficiency);

  // Writes the statistics, `stride` apart; NaN unless every draw is finite.
  void operator()(Index row, const double* x, double* out, Index stride);

 private:
  double relative_efficiency();
  void leave_out(const double* x, double efficiency, double* out, Index stride);
  double smooth_tail(double cutoff);

  const simd::Kernels* kernels_;
  Index chains_;
  const double* efficiency_;
  Values scaled_;  // each draw's density or its reciprocal, up to one
  Values scratch_;
  Values tail_;      // the largest reciprocals, falling
  Values smoothed_;  // what takes their place
};

}  // namespace hgibbs::predict

#endif
