#include "glmm/collapsed_kernel.h"

#include "random/normal.h"

namespace hgibbs {

CollapsedKernel::CollapsedKernel(const GaussianData& data, const Group& group,
                                 const simd::Kernels& kernels)
    : factors_(group.factors()) {
  const Model& model = data.model;
  stages_.push_back(
      {{model.design, data.products, group, kernels},
       outside_of(group, model.design),
       model.coordinates_of(group.staged ? group.border : factors_)});
  if (group.staged) {
    stages_.push_back(
        {{model.design, data.products, group.tiers_alone(), kernels},
         group.border,
         model.coordinates_of(group.tiers)});
    const Index tier = group.tiers[0];
    if (length(group.tiers) == 1 && model.design.factors[tier].width == 1 &&
        !is_related(model.design, group)) {
      stages_.back().system.equal_levels =
          EqualLevels(data.products(tier, tier));
    }
  }
  for (const FamilyParameter& sigma : model.family_parameters) {
    stages_.back().coordinates.push_back(sigma.coordinate);
  }
}

CollapsedKernel::Tuning CollapsedKernel::make_tuning(
    const GaussianData& /*data*/) const {
  Tuning tuning;
  for (const Stage& stage : stages_)
    tuning.emplace_back(length(stage.coordinates));
  return tuning;
}

CollapsedKernel::Scratch CollapsedKernel::make_scratch(
    const GaussianData& data) const {
  Scratch scratch;
  for (const Stage& stage : stages_) {
    scratch.push_back({{data, stage.system.group.factors(), stage.given},
                       {data, stage.system},
                       {stage.coordinates, data.model.coordinate_count}});
  }
  return scratch;
}

void CollapsedKernel::step(const GaussianData& data, State& state,
                           const Tuning& tuning, Scratch& scratch,
                           Rng& rng) const {
  const ResponseSums* response = &data.sums;
  for (StageScratch& stage : scratch) {
    if (!stage.conditioning.has_outside()) continue;
    response = &stage.conditioning.apply(*response, state);
    stage.density.set_response(*response);
  }
  StageScratch& whole = scratch.front();
  whole.density.set_latents(state[data.model.latents_block()]);

  for (Index s = length(scratch) - 1; s >= 0; --s) {
    scratch[s].slice.update(state[data.model.coordinates_block()], tuning[s],
                            scratch[s].density, rng);
  }
  for (const Index f : factors_) {
    fill_standard_normal(state[f].data(), length(state[f]), rng);
  }
  whole.density.draw_effects(state);
  whole.conditioning.record(state);
}

void CollapsedKernel::adapt(const GaussianData& data, const State& state,
                            Tuning& tuning, Scratch& scratch, Warmup warmup) {
  for (Index s = 0; s < length(scratch); ++s) {
    scratch[s].slice.learn(state[data.model.coordinates_block()], tuning[s],
                           warmup);
  }
}

}  // namespace hgibbs
