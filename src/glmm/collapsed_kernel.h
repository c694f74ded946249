// The kernel for one group of a Gaussian model. It moves the group's variance
// parameters with its effects integrated out, which is why an sd near zero
// mixes as well as any, and then draws the effects exactly.
//
// In a staged group, the tiers' variances and sigma move first, with only the
// tiers integrated out. The others then move with the whole group integrated
// out. Nothing reads the tiers' effects in between, so they are drawn once.
#ifndef HGIBBS_GLMM_COLLAPSED_KERNEL_H
#define HGIBBS_GLMM_COLLAPSED_KERNEL_H

#include "glmm/conditioning.h"
#include "glmm/marginal_density.h"

namespace hgibbs {

class CollapsedKernel {
 public:
  // These have an element for each stage, the whole group's first.
  using Tuning = std::vector<PseudoTarget>;
  struct StageScratch {
    Conditioning conditioning;
    MarginalDensity density;
    QuantileSlice slice;
  };
  using Scratch = std::vector<StageScratch>;

  CollapsedKernel(const GaussianData& data, const Group& group,
                  const simd::Kernels& kernels);

  Tuning make_tuning(const GaussianData& data) const;
  Scratch make_scratch(const GaussianData& data) const;
  void step(const GaussianData& data, State& state, const Tuning& tuning,
            Scratch& scratch, Rng& rng) const;
  static void adapt(const GaussianData& data, const State& state,
                    Tuning& tuning, Scratch& scratch, Warmup warmup);

 private:
  struct Stage {
    GaussianSystem system;
    std::vector<Index> given;  // the factors that it takes off the response
    std::vector<Index> coordinates;
  };

  std::vector<Index> factors_;
  std::vector<Stage> stages_;
};

}  // namespace hgibbs

#endif
