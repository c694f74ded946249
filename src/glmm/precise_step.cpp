#include "glmm/precise_step.h"

#include <numeric>
#include <optional>
#include <utility>

#include "glmm/precise_density.h"

namespace hgibbs {
namespace {

std::vector<Index> all_coordinates(const Model& model) {
  std::vector<Index> all(model.coordinate_count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

class PreciseStep final : public Step {
 public:
  explicit PreciseStep(const GaussianData& data)
      : data_(data),
        slice_(all_coordinates(data.model), data.model.coordinate_count) {}

  bool is_active() const { return active_; }
  void activate() {
    active_ = true;
    pseudo_ = PseudoTarget(data_.model.coordinate_count);
  }

  void step(State& state, Rng& rng) override {
    if (!active_) return;
    if (!density_) density_.emplace(data_);
    density_->set_latents(state[data_.model.latents_block()]);
    slice_.update(state[data_.model.coordinates_block()], pseudo_, *density_,
                  rng);
    density_->draw_effects(state, rng);
  }
  void adapt(const State& state, Warmup warmup) override {
    if (!active_) return;
    slice_.learn(state[data_.model.coordinates_block()], pseudo_, warmup);
  }
  void transfer(Archive& archive) override {
    archive(active_);
    if (active_) archive(pseudo_);
  }

 private:
  const GaussianData& data_;
  bool active_ = false;
  PseudoTarget pseudo_;
  QuantileSlice slice_;
  std::optional<PreciseDensity> density_;
};

class UsualStep final : public Step {
 public:
  UsualStep(std::unique_ptr<Step> step, PreciseStep& fallback)
      : step_(std::move(step)), fallback_(fallback) {}

  // One that gives up may spoil the effects, which the fallback draws anew.
  void step(State& state, Rng& rng) override {
    if (fallback_.is_active()) return;
    try {
      step_->step(state, rng);
    } catch (const LostInRounding&) {
      fallback_.activate();
    }
  }
  void adapt(const State& state, Warmup warmup) override {
    if (!fallback_.is_active()) step_->adapt(state, warmup);
  }
  void transfer(Archive& archive) override { step_->transfer(archive); }

 private:
  std::unique_ptr<Step> step_;
  PreciseStep& fallback_;
};

}  // namespace

void add_with_fallback(Steps& steps, Steps usual, const GaussianData& data) {
  auto fallback = std::make_unique<PreciseStep>(data);
  for (auto& step : usual) {
    steps.push_back(std::make_unique<UsualStep>(std::move(step), *fallback));
  }
  steps.push_back(std::move(fallback));
}

}  // namespace hgibbs
