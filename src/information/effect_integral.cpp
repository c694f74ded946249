#include "information/effect_integral.h"

#include "random/normal.h"

namespace hgibbs {

EffectIntegral::EffectIntegral(const Design& design, const FreeFactors& free,
                               const double* linear, const double* weights,
                               const simd::Kernels& kernels)
    : design_(design),
      free_(free),
      linear_(linear),
      weights_(weights),
      pull_(design.rows) {
  for (Index f = 0; f < length(design.factors); ++f) {
    if (!free.contains(f)) design_.factors[f] = {1, 0, nullptr, linear};
    draw_.emplace_back(design_.factors[f].size());
  }
  Group group{free.tiers, free.border};
  if (free.coefficients || !free.border.empty()) {
    group.border.push_back(kCoefficients);
  }
  if (free.crossed) {
    crossed_.emplace(design_, weights, group);
  } else if (!group.factors().empty()) {
    nested_.emplace(system_.emplace(design_, CrossProducts(design_, weights),
                                    group, kernels));
  }
}

double EffectIntegral::hold(const Values& eta) {
  const Eigen::Map<const Vector> linear(linear_, design_.rows);
  auto pull = as_vector(pull_);
  if (weights_ == nullptr) {
    pull = linear - as_vector(eta);
  } else {
    const Eigen::Map<const Vector> weights(weights_, design_.rows);
    pull = linear - weights.cwiseProduct(as_vector(eta));
  }
  const double total = 0.5 * (linear + pull).dot(as_vector(eta));
  if (nested_) nested_->set_linear_term(sum_by_level(design_, pull_));
  if (crossed_) crossed_->set_linear_term(sum_by_level(design_, pull_));
  return total;
}

double EffectIntegral::log_integral(const EffectPrior& prior, double sigma) {
  if (!free_.coefficients) prior_.roots = prior.roots;
  const EffectPrior& own = free_.coefficients ? prior : prior_;
  if (nested_) return nested_->factorise(own, sigma);
  return crossed_ ? crossed_->factorise(own, sigma) : 0;
}

void EffectIntegral::draw(Effects& x, Rng& rng) {
  for (Values& noise : draw_) {
    fill_standard_normal(noise.data(), length(noise), rng);
  }
  if (nested_) nested_->from_standard(draw_);
  if (crossed_) crossed_->from_standard(draw_);
  for (Index f = 0; f < length(draw_); ++f) {
    if (free_.contains(f)) x[f].swap(draw_[f]);
  }
}

}  // namespace hgibbs
