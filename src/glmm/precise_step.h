// When a Gaussian chain's usual steps are lost in rounding, one slow and
// precise step takes their place for good. A single switch between exact
// kernels leaves the chain's limit as it was.
#ifndef HGIBBS_GLMM_PRECISE_STEP_H
#define HGIBBS_GLMM_PRECISE_STEP_H

#include "chain/kernel.h"
#include "glmm/gaussian_data.h"

namespace hgibbs {

// Appends `usual` to `steps`, and then the step that can take over from them.
void add_with_fallback(Steps& steps, Steps usual, const GaussianData& data);

}  // namespace hgibbs

#endif
