#include "information/effect_integral.h"

#include "random/normal.h"

namespace hgibbs {

void add_effects(const Design& design, Index f, const Values& x, Values& eta) {
  const Factor& factor = design.factors[f];
  for (Index j = 0; j < factor.width; ++j) {
    const double* column = design.column(factor, j);
    for (Index i = 0; i < design.rows; ++i) {
      eta[i] += or_one(column, i) * x[factor.level_of(i) * factor.width + j];
    }
  }
}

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
  double total = 0;
  for (Index i = 0; i < design_.rows; ++i) {
    pull_[i] = linear_[i] - or_one(weights_, i) * eta[i];
    total += 0.5 * (linear_[i] + pull_[i]) * eta[i];
  }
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
