// The gradient of the rows' excess (see glm/data.h) by some factors' effects.
// It only steers proposals, so differences of the log density are good enough.
#ifndef HGIBBS_GLM_EXCESS_GRADIENT_H
#define HGIBBS_GLM_EXCESS_GRADIENT_H

#include "chain/kernel.h"
#include "glm/data.h"

namespace hgibbs {

void find_excess_gradient(const GlmData& data, const State& state,
                          FamilyValues own, const std::vector<Index>& factors,
                          Effects& gradient);

}  // namespace hgibbs

#endif
