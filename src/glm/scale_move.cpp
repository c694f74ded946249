#include "glm/scale_move.h"

namespace hgibbs {
namespace {

// The chance of an extra zero is a family's last parameter.
bool has_extra_zeros(const Model& model) {
  return !model.family_parameters.empty() &&
         model.family_parameters.back().range == Range::kProbability;
}

// The columns are orthonormal over observations, so their means fit a constant.
Values column_means(const Model& model) {
  const Factor& x = model.design.factors[kCoefficients];
  double count = 1e-300;  // there are no observations if only the prior counts
  for (Index i = 0; i < model.design.rows; ++i)
    count += or_one(model.multiplier, i);
  Values means(x.width);
  for (Index j = 0; j < x.width; ++j) {
    const double* column = model.design.column(x, j);
    for (Index i = 0; i < model.design.rows; ++i)
      means[j] += or_one(model.multiplier, i) * or_one(column, i);
    means[j] /= count;
  }
  return means;
}

}  // namespace

bool ScaleMove::applies_to(const Model& model) {
  return model.scale_origin || has_extra_zeros(model);
}

ScaleMove::ScaleMove(const Model& model, RowCache& rows)
    : model_(model), rows_(rows), prior_(model, every_factor(model.design)) {
  if (has_extra_zeros(model)) constant_ = column_means(model);
}

double ScaleMove::move(State& state, double log_scale, Rng& rng) {
  prior_.set_latents(state[model_.latents_block()]);
  rows_.update_rows(state);
  tried_ = state;
  double log_odds = model_.scale_origin ? rescale_predictor(tried_, log_scale)
                                        : rescale_counts(tried_, log_scale);
  if (log_odds == kLogZero) return 0;
  log_odds += rows_.attempt(tried_) - rows_.remainder();
  log_odds += rows_.change_in_stand_in() + log_prior(tried_) - log_prior(state);
  const double chance = acceptance_chance(log_odds);
  if (rng.uniform() < chance) {
    state.swap(tried_);
    rows_.accept();
  }
  return chance;
}

// The group effects' prior and their Jacobian cancel.
double ScaleMove::rescale_predictor(State& state, double log_scale) const {
  const double scale = std::exp(log_scale);
  for (Index f = 0; f < length(model_.design.factors); ++f)
    as_vector(state[f]) *= scale;
  as_vector(state[kCoefficients]) +=
      (1 - scale) * as_vector(*model_.scale_origin);
  Values& coordinates = state[model_.coordinates_block()];
  for (const Term& term : model_.terms) {
    as_vector(coordinates)
        .segment(term.first_coordinate, term.width())
        .array() += log_scale;
  }
  for (const FamilyParameter& gap : model_.family_parameters)
    coordinates[gap.coordinate] += log_scale;
  return log_scale * static_cast<double>(state[kCoefficients].size());
}

// The coordinate is the log odds of an extra zero, and the odds become
// scale (1 + odds) - 1.
double ScaleMove::rescale_counts(State& state, double log_scale) const {
  double& coordinate = state[model_.coordinates_block()]
                            [model_.family_parameters.back().coordinate];
  const double scaled = std::exp(coordinate + log_scale);
  const double odds = scaled + std::expm1(log_scale);
  if (!(odds > 0)) return kLogZero;
  coordinate = std::log(odds);
  as_vector(state[kCoefficients]) += log_scale * as_vector(constant_);
  return finite_or_log_zero(std::log(scaled / odds));
}

double ScaleMove::log_prior(const State& state) {
  const CoefficientGaussian& prior = prior_.effects().coefficients;
  const auto b = as_vector(state[kCoefficients]);
  return prior_.set_coordinates(state[model_.coordinates_block()]) +
         b.dot(prior.shift - 0.5 * prior.precision.lazyProduct(b));
}

}  // namespace hgibbs
