// Passes over importance weights; simd/kernels.h says what each does.
#ifndef HGIBBS_SIMD_WEIGHTS_H
#define HGIBBS_SIMD_WEIGHTS_H

#include "simd/math.h"

namespace hgibbs::simd {
namespace {

inline void exp_about(Index count, const double* x, double origin, double sign,
                      double* out) {
  for_vectors(count, [=](Index i, Index n) {
    store(exp(sign * (load(x + i, n) - origin)), out + i, n);
  });
}

inline double sum_log1p(Index count, const double* x, double scale) {
  Vec total{};
  for_vectors(count, [=, &total](Index i, Index n) {
    total += log1p(scale * load(x + i, n));
  });
  return sum(total);
}

}  // namespace
}  // namespace hgibbs::simd

#endif
