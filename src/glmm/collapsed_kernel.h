// The kernel for one group of a Gaussian model. It moves the group's variance
// parameters with its effects integrated out, which is why an sd near zero
// mixes as well as any, and then draws the effects exactly.
#ifndef HGIBBS_GLMM_COLLAPSED_KERNEL_H
#define HGIBBS_GLMM_COLLAPSED_KERNEL_H

#include "glmm/marginal_density.h"

namespace hgibbs {

class CollapsedKernel {
 public:
  using Tuning = PseudoTarget;
  struct Scratch {
    MarginalDensity density;
    QuantileSlice slice;
    Values own;  // the group's coordinates
  };

  CollapsedKernel(const GaussianData& data, const Group& group,
                  const simd::Kernels& kernels);

  Tuning make_tuning(const GaussianData& data) const;
  Scratch make_scratch(const GaussianData& data) const;
  void step(const GaussianData& data, State& state, const Tuning& tuning,
            Scratch& scratch, Rng& rng) const;
  void adapt(const GaussianData& data, const State& state, Tuning& tuning,
             Scratch& scratch, Warmup warmup) const;

 private:
  void gather(const Values& all, Values& own) const;

  GaussianSystem system_;
  std::vector<Index> factors_;
  std::vector<Index> coordinates_;
};

}  // namespace hgibbs

#endif
