#include "information/glmm_integrand.h"

#include <algorithm>
#include <cmath>

#include "distributions/special.h"
#include "glmm/family_parameters.h"

namespace hgibbs {
namespace {

Values stand_in_linear(const Model& model) {
  Values linear(model.design.rows);
  for (Index i = 0; i < length(linear); ++i) {
    linear[i] = model.stand_in ? model.stand_in->linear[i]
                               : or_one(model.weights, i) * model.response[i];
  }
  return linear;
}

Values offsets(const Model& model) {
  if (model.offset == nullptr) return Values(model.design.rows);
  return {model.offset, model.offset + model.design.rows};
}

Group every_factor(const Model& model) {
  Group group;
  for (const Term& term : model.terms) group.border.push_back(term.factor);
  return group;
}

double log_student(double x, double df) {
  return log_gamma_function(0.5 * (df + 1)) - log_gamma_function(0.5 * df) -
         0.5 * (kLogTwoPi + std::log(0.5 * df) +
                (df + 1) * std::log1p(square(x) / df));
}

Eigen::Map<Matrix> by_level(const Factor& factor, Values& x) {
  return {x.data(), factor.width, factor.levels};
}

}  // namespace

GlmmIntegrand::GlmmIntegrand(const Model& model, const FreeFactors& free,
                             const Values& latents,
                             const simd::Kernels& kernels)
    : model_(model),
      kernels_(kernels),
      free_(free),
      latents_(latents),
      linear_(stand_in_linear(model)),
      weights_(model.stand_in ? model.stand_in->weights : model.weights),
      prior_(model, every_factor(model)),
      integral_(model.design, free, linear_.data(), weights_, kernels),
      effects_eta_(offsets(model)),
      coordinates_(model.coordinate_count),
      family_values_(family_value_count(model)),
      kernel_(model.design.rows) {
  prior_.set_latents(latents);
  for (const Factor& factor : model.design.factors) {
    loaded_.emplace_back(factor.size());
  }
  for (Index f = 1; f < length(loaded_); ++f) {
    if (!free.contains(f))
      held_.try_emplace(f, model.design.factors[f], kernels);
  }
  x_ = loaded_;
  if (!model.stand_in) {
    for (Index i = 0; i < model.design.rows; ++i) {
      const double weight = or_one(model.weights, i);
      if (weight == 0) continue;
      squares_ += linear_[i] * model.response[i];
      constant_ += 0.5 * (std::log(weight) - kLogTwoPi);
      ++rows_;
    }
    return;
  }
  const Likelihood& likelihood = likelihood_.emplace(model, kernels);
  if (!free.tiers.empty() && !model.design.factors[free.tiers[0]].related) {
    finest_.emplace(model.design, FreeFactors{{free.tiers[0]}, {}, false},
                    linear_.data(), weights_, kernels);
  }
  // What the tallies leave out is the same at any value of the parameters.
  family_values(model, coordinates_, family_values_.data());
  const FamilyValues own{family_values_.data(), length(family_values_)};
  constant_ = -log_constants();
  for (Index i = 0; i < model.design.rows; ++i) {
    constant_ += or_one(model.multiplier, i) *
                 likelihood.family.log_constant(model.response[i],
                                                or_one(model.weights, i), own);
  }
}

void GlmmIntegrand::load_effects(const double* reported,
                                 const std::vector<Matrix>& inverses) {
  for (Index k = 0; k < length(model_.terms); ++k) {
    const Term& term = model_.terms[k];
    const Factor& factor = model_.design.factors[term.factor];
    const Eigen::Map<const Matrix> given(reported, factor.reported_levels(),
                                         term.width());
    by_level(factor, loaded_[term.factor])
        .block(term.first_column, 0, term.width(), given.rows()) =
        inverses[k].lazyProduct(given.transpose());
    reported += given.size();
  }
  effects_eta_ = offsets(model_);
  for (auto& [f, prior] : held_) {
    prior.set_effects(loaded_[f]);
    add_effects(f, loaded_[f], effects_eta_);
    current_ = false;
  }
}

void GlmmIntegrand::add_effects(Index f, const Values& x, Values& eta) const {
  kernels_.add_effects(factor_rows(model_.design, f, 0, length(eta)), x.data(),
                       eta.data(), eta.data());
}

// The rows are passed over again only if something that is held has changed.
void GlmmIntegrand::hold_coefficients(const double* values) {
  Values& b = loaded_[kCoefficients];
  if (!free_.coefficients && !std::equal(b.begin(), b.end(), values)) {
    current_ = false;
  }
  std::copy_n(values, b.size(), b.begin());
  if (current_) return;
  held_eta_ = effects_eta_;
  if (!free_.coefficients) {
    add_effects(kCoefficients, b, held_eta_);
  }
  held_stand_in_ = integral_.hold(held_eta_);
  current_ = true;
}

double GlmmIntegrand::log_density(const double* values, bool own, Index tries,
                                  Rng& rng) {
  hold_coefficients(values);
  std::copy_n(values + loaded_[kCoefficients].size(), coordinates_.size(),
              coordinates_.begin());
  if (!as_vector(coordinates_).allFinite()) return kLogZero;
  family_values(model_, coordinates_, family_values_.data());
  const bool has_sigma = !likelihood_ && !family_values_.empty();
  const double sigma = has_sigma ? family_values_[0] : 1;

  double total = prior_.set_coordinates(coordinates_);
  total += log_held_effects() + constant_ - rows_ * std::log(sigma) +
           (held_stand_in_ - 0.5 * squares_) / square(sigma);
  // See glmm/marginal_density.cpp: past this, the integral is rounding error.
  const double largest =
      std::max(squares_, rows_ * square(prior_.largest_sd()));
  if (largest > 2e15 * square(sigma)) return kLogZero;
  total += integral_.log_integral(prior_.effects(), sigma);
  if (!std::isfinite(total)) return kLogZero;

  x_[kCoefficients] = loaded_[kCoefficients];
  if (likelihood_ && own) x_ = loaded_;
  if (!own && (likelihood_ || !latents_.empty())) integral_.draw(x_, rng);
  const Values& b = x_[kCoefficients];
  total += log_coefficient_excess(b) +
           family_log_prior(model_, coordinates_, b, family_values_.data());
  if (likelihood_) total += log_constants() + log_row_excess(tries, rng);
  return finite_or_log_zero(total);
}

// The Gaussian priors of what is held.
double GlmmIntegrand::log_held_effects() const {
  const EffectPrior& prior = prior_.effects();
  double total = 0;
  for (const auto& [f, levels] : held_)
    total += levels.log_density(prior.roots[f]);
  if (free_.coefficients) return total;
  const CoefficientGaussian& normal = prior.coefficients;
  const auto b = as_vector(loaded_[kCoefficients]);
  return total + normal.log_constant + normal.shift.dot(b) -
         0.5 * (b.dot(normal.precision.lazyProduct(b)) +
                static_cast<double>(b.size()) * kLogTwoPi);
}

// Student priors, less the normals that stand in for them.
double GlmmIntegrand::log_coefficient_excess(const Values& b) const {
  const CoefficientPrior& prior = model_.coefficient_prior;
  double total = 0;
  for (Index k = 0; k < length(latents_); ++k) {
    const double x = prior.latent_deviation(k, b);
    total +=
        log_student(x, prior.latent_df(k)) +
        0.5 * (latents_[k] * square(x) + kLogTwoPi - std::log(latents_[k]));
  }
  return total;
}

double GlmmIntegrand::log_constants() {
  const FamilyValues own{family_values_.data(), length(family_values_)};
  double total = 0;
  for (const Tally& tally : likelihood_->tallies) {
    total += tally.count *
             likelihood_->family.log_constant(tally.y, tally.weight, own);
  }
  return total;
}

// Given all else, the finest factor's levels are independent. So each level's
// weight is averaged over tries of its own, and the errors add up where they
// would otherwise multiply.
double GlmmIntegrand::log_row_excess(Index tries, Rng& rng) {
  const Index finest = finest_ ? free_.tiers[0] : -1;
  others_ = held_eta_;
  for (Index f = 0; f < length(x_); ++f) {
    if (f == finest || !free_.contains(f)) continue;
    add_effects(f, x_[f], others_);
  }
  Values top;
  sum_excess_by_level(top);
  if (!finest_ || tries == 1) return as_vector(top).sum();

  finest_->hold(others_);
  if (finest_->log_integral(prior_.effects(), 1) == kLogZero) return kLogZero;
  Vector sums = Vector::Ones(length(top));  // relative to exp(top)
  Values next;
  for (Index k = 1; k < tries; ++k) {
    finest_->draw(x_, rng);
    sum_excess_by_level(next);
    for (Index j = 0; j < length(top); ++j) {
      if (!(next[j] > kLogZero)) continue;
      const double ratio = std::exp(-std::abs(next[j] - top[j]));
      sums[j] = next[j] > top[j] ? sums[j] * ratio + 1 : sums[j] + ratio;
      top[j] = std::max(top[j], next[j]);
    }
  }
  double total = 0;
  for (Index j = 0; j < length(top); ++j) {
    total += top[j] + std::log(sums[j] / static_cast<double>(tries));
  }
  return total;
}

// The true log kernels less the stand-in's, by level of the finest factor.
void GlmmIntegrand::sum_excess_by_level(Values& sums) {
  const Index f = finest_ ? free_.tiers[0] : kCoefficients;
  const Factor& factor = model_.design.factors[f];
  eta_ = others_;
  if (finest_) add_effects(f, x_[f], eta_);
  const double total = likelihood_->family.excess(
      likelihood_->rows(0, length(eta_)), eta_.data(),
      {family_values_.data(), length(family_values_)},
      {linear_.data(), weights_}, kernel_.data());
  sums.assign(factor.levels, factor.level == nullptr ? total : 0);
  if (factor.level == nullptr) return;
  for (Index i = 0; i < length(eta_); ++i) sums[factor.level[i]] += kernel_[i];
}

}  // namespace hgibbs
