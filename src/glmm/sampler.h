// Puts together the sweep of a hierarchical regression.
#ifndef HGIBBS_GLMM_SAMPLER_H
#define HGIBBS_GLMM_SAMPLER_H

#include "chain/sampler.h"
#include "glmm/model.h"

namespace hgibbs {

// The model must outlive the sampler.
std::unique_ptr<Sampler> make_glmm_sampler(const Model& model, const Plan& plan,
                                           const simd::Kernels& kernels);

}  // namespace hgibbs

#endif
