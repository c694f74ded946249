#include "glm/data.h"

#include <map>

namespace hgibbs {

simd::FactorRows factor_rows(const Design& design, Index factor, Index first,
                             Index count) {
  const Factor& own = design.factors[factor];
  const auto from = [=](const auto* x) { return x == nullptr ? x : x + first; };
  return {count, own.width, from(own.level), from(own.columns), design.rows};
}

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

ResponseRows Likelihood::rows(Index first, Index count) const {
  return some_rows(
      {model.design.rows, model.response, model.weights, model.multiplier},
      first, count);
}

void Likelihood::log_kernel(Index first, Index count, const double* eta,
                            FamilyValues own, double* out) const {
  family.log_kernel(rows(first, count), eta, own, out);
}

void Likelihood::find_eta(const Effects& effects, Index first, Index count,
                          double* eta) const {
  for (Index f = 0; f < length(model.design.factors); ++f) {
    kernels.add_effects(factor_rows(model.design, f, first, count),
                        effects[f].data(), f == 0 ? model.offset + first : eta,
                        eta);
  }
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
                 const StandIn& fitted)
    : Likelihood(likelihood),
      stand_in(fitted),
      gaussian(model, plan, fitted.weights, slope_at_offset(model, fitted)) {}

double GlmData::find_excess(Index first, Index count, const double* eta,
                            FamilyValues own, double* out) const {
  return family.excess(rows(first, count), eta, own,
                       {stand_in.linear + first, stand_in.weights + first},
                       out);
}

}  // namespace hgibbs
