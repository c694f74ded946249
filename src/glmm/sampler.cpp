#include "glmm/sampler.h"

#include "glm/sweep_kernel.h"
#include "glmm/collapsed_kernel.h"
#include "glmm/latent_kernel.h"
#include "glmm/precise_step.h"
#include "glmm/report.h"

namespace hgibbs {
namespace {

class RegressionSampler : public Sampler {
 public:
  explicit RegressionSampler(const Model& model) : model_(model) {}

  std::vector<Index> block_sizes() const override {
    std::vector<Index> sizes;
    for (const Factor& factor : model_.design.factors) {
      sizes.push_back(factor.size());
    }
    const Index factors = length(sizes);
    sizes.push_back(model_.coordinate_count);
    sizes.push_back(model_.coefficient_prior.latent_count());
    sizes.push_back(factors * factors);
    return sizes;
  }

  Index column_count() const override {
    return model_.coefficient_centre.size() + model_.coordinate_count;
  }

  Index effect_count() const override {
    Index count = 0;
    for (const Term& term : model_.terms) {
      count +=
          term.width() * model_.design.factors[term.factor].reported_levels();
    }
    return count;
  }

  void report(const State& state, Draw& draw) const override {
    report_draw(model_, state, draw);
  }

 protected:
  Steps prior_steps() const {
    Steps steps;
    steps.push_back(make_step(latents_, model_));
    return steps;
  }

 private:
  const Model& model_;
  LatentKernel latents_;
};

class GaussianSampler final : public RegressionSampler {
 public:
  GaussianSampler(const Model& model, const Plan& plan,
                  const simd::Kernels& kernels)
      : RegressionSampler(model), data_(model, plan) {
    for (const Group& group : plan) groups_.emplace_back(data_, group, kernels);
  }

  Steps make_steps() const override {
    Steps usual;
    for (const CollapsedKernel& group : groups_) {
      usual.push_back(make_step(group, data_));
    }
    Steps steps = prior_steps();
    add_with_fallback(steps, std::move(usual), data_);
    return steps;
  }

 private:
  GaussianData data_;
  std::vector<CollapsedKernel> groups_;
};

class StandInSampler final : public RegressionSampler {
 public:
  StandInSampler(const Model& model, const Plan& plan, const StandIn& stand_in,
                 const simd::Kernels& kernels)
      : RegressionSampler(model),
        data_({model, kernels}, plan, stand_in),
        sweep_(data_, plan) {}

  Steps make_steps() const override {
    Steps steps = prior_steps();
    steps.push_back(make_step(sweep_, data_));
    return steps;
  }

 private:
  GlmData data_;
  SweepKernel sweep_;
};

}  // namespace

std::unique_ptr<Sampler> make_glmm_sampler(const Model& model, const Plan& plan,
                                           const simd::Kernels& kernels) {
  if (!model.stand_in)
    return std::make_unique<GaussianSampler>(model, plan, kernels);
  return std::make_unique<StandInSampler>(model, plan, *model.stand_in,
                                          kernels);
}

}  // namespace hgibbs
