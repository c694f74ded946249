#include "glm/data.h"

#include <map>

namespace hgibbs {

Likelihood::Likelihood(const Model& source, const simd::Kernels& vector_kernels)
    : model(source),
      kernels(vector_kernels),
      family(find_family(model.family, model.link, kernels)) {
  if (model.family_parameters.empty()) return;
  std::map<std::pair<double, double>, double> counts;
  for (Index i = 0; i < model.design.rows; ++i) {
    const double y = family.constant_needs_y ? model.response[i] : 1;
    counts[{y, or_one(model.weights, i)}] += or_one(model.multiplier, i);
  }
  for (const auto& [key, count] : counts) {
    if (count > 0) tallies.push_back({key.first, key.second, count});
  }
}

void Likelihood::log_kernel(Index first, Index count, const double* eta,
                            FamilyValues own, double* out) const {
  const ResponseRows all{model.design.rows, model.response, model.weights,
                         model.multiplier};
  family.log_kernel(some_rows(all, first, count), eta, own, out);
}

void Likelihood::find_eta(const Effects& effects, Index first, Index count,
                          double* eta) const {
  for (Index f = 0; f < length(model.design.factors); ++f) {
    add_effects(f, effects[f], first, count,
                f == 0 ? model.offset + first : eta, eta);
  }
}

void Likelihood::add_effects(Index factor, const Values& effects, Index first,
                             Index count, const double* base, double* eta) const {
  const Factor& own = model.design.factors[factor];
  const auto from = [=](const auto* x) { return x == nullptr ? x : x + first; };
  kernels.add_effects(
      {count, own.width, from(own.level), from(own.columns), model.design.rows},
      effects.data(), base, eta);
}

namespace {

// The stand-in's slope where every effect is zero.
Values slope_at_offset(const Model& model, const StandIn& stand_in) {
  Values slope(model.design.rows);
  for (Index i = 0; i < length(slope); ++i) {
    slope[i] = stand_in.linear[i] - stand_in.weights[i] * model.offset[i];
  }
  return slope;
}

}  // namespace

GlmData::GlmData(const Likelihood& likelihood, const Plan& plan,
                 const StandIn& rows)
    : Likelihood(likelihood),
      stand_in(rows),
      gaussian(model, plan, rows.weights, slope_at_offset(model, rows)) {}

}  // namespace hgibbs
