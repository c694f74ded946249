#include "glm/scale_move.h"

#include <numeric>

namespace hgibbs {
namespace {

Group every_factor(const Model& model) {
  Group group{{}, std::vector<Index>(model.design.factors.size())};
  std::iota(group.border.begin(), group.border.end(), 0);
  return group;
}

}  // namespace

ScaleMove::ScaleMove(const Model& model, RowCache& rows)
    : model_(model), rows_(rows), prior_(model, every_factor(model)) {}

// The group effects' prior and their Jacobian cancel.
double ScaleMove::move(State& state, double log_scale, Rng& rng) {
  prior_.set_latents(state[model_.latents_block()]);
  rows_.update_rows(state);
  tried_ = state;
  rescale(tried_, log_scale);
  double log_odds = rows_.attempt(tried_) - rows_.remainder();
  log_odds += rows_.change_in_stand_in() + log_prior(tried_) -
              log_prior(state) +
              log_scale * static_cast<double>(state[kCoefficients].size());
  const double chance = acceptance_chance(log_odds);
  if (rng.uniform() < chance) {
    state.swap(tried_);
    rows_.accept();
  }
  return chance;
}

void ScaleMove::rescale(State& state, double log_scale) const {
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
}

double ScaleMove::log_prior(const State& state) {
  const CoefficientGaussian& prior = prior_.effects().coefficients;
  const auto b = as_vector(state[kCoefficients]);
  return prior_.set_coordinates(state[model_.coordinates_block()]) +
         b.dot(prior.shift - 0.5 * prior.precision.lazyProduct(b));
}

}  // namespace hgibbs
