// Convergence diagnostics for effects, from what chain/effect_summary.h keeps.
#ifndef HGIBBS_DIAGNOSTICS_EFFECTS_H
#define HGIBBS_DIAGNOSTICS_EFFECTS_H

#include <cstdint>

#include "linalg/dense.h"

namespace hgibbs {

// One chain's, as in EffectSummary.
struct EffectMoments {
  const double* moments;
  const double* early_means;
};

// Writes the split R-hat of each of `count` effects; NaN if it never moved.
void effect_rhats(const std::vector<EffectMoments>& chains, Index count,
                  std::int64_t draws, double* out);

// The effective size of the linear combination of columns that has the largest
// autocorrelation. The rows are chains of one even length, one after another.
double slowest_effective_size(Matrix draws, Index chains);

}  // namespace hgibbs

#endif
