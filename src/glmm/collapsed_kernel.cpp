#include "glmm/collapsed_kernel.h"

#include "random/normal.h"

namespace hgibbs {

// A second pass takes the effective draws per sweep from about 0.6 to 0.9, for
// less than the effects cost to draw; a third adds little.
constexpr int kPasses = 2;

CollapsedKernel::CollapsedKernel(const GaussianData& data, const Group& group,
                                 const simd::Kernels& kernels)
    : system_(data.model.design, data.products, group, kernels),
      factors_(group.factors()),
      coordinates_(marginal_coordinates(data.model, group)) {}

PseudoTarget CollapsedKernel::make_tuning(const GaussianData& /*data*/) const {
  return PseudoTarget(length(coordinates_));
}

CollapsedKernel::Scratch CollapsedKernel::make_scratch(
    const GaussianData& data) const {
  return {MarginalDensity(data, system_), QuantileSlice(length(coordinates_)),
          Values(coordinates_.size())};
}

void CollapsedKernel::step(const GaussianData& data, State& state,
                           const Tuning& tuning, Scratch& scratch,
                           Rng& rng) const {
  auto& [density, slice, own] = scratch;
  Values& all = state[data.model.coordinates_block()];
  gather(all, own);
  density.condition_on(state);
  for (int i = 0; i < kPasses; ++i) slice.update(own, tuning, density, rng);
  for (Index i = 0; i < length(own); ++i) all[coordinates_[i]] = own[i];

  for (const Index f : factors_) {
    fill_standard_normal(state[f].data(), length(state[f]), rng);
  }
  density.draw_effects(own, state);
}

void CollapsedKernel::adapt(const GaussianData& data, const State& state,
                            Tuning& tuning, Scratch& scratch,
                            Warmup warmup) const {
  gather(state[data.model.coordinates_block()], scratch.own);
  tuning.learn(scratch.own, warmup);
}

void CollapsedKernel::gather(const Values& all, Values& own) const {
  for (Index i = 0; i < length(own); ++i) own[i] = all[coordinates_[i]];
}

}  // namespace hgibbs
