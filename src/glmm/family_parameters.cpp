#include "glmm/family_parameters.h"

namespace hgibbs {
namespace {

double value_at(Range range, double x) {
  if (range == Range::kProbability) return 1 / (1 + std::exp(-x));
  return (range == Range::kAboveOne ? 1 : 0) + std::exp(x);
}

double log_prior_at(const FamilyParameter& parameter, double x) {
  const double value = value_at(parameter.range, x);
  const double log_value = std::log(value);
  const double log_jacobian =
      parameter.range == Range::kProbability ? 2 * log_value - x : x;
  return parameter.prior.log_density(value, log_value) + log_jacobian;
}

double log_span_prior(const ThresholdSpan& span, double width) {
  const double log_width = std::log(width);
  return span.prior.log_density(width, log_width) -
         (span.concentration - 1) * log_width;
}

}  // namespace

void family_values(const Model& model, const Values& coordinates,
                   double* values) {
  const Index count = length(model.family_parameters);
  const auto value = [&](Index j) {
    const FamilyParameter& parameter = model.family_parameters[j];
    return value_at(parameter.range, coordinates[parameter.coordinate]);
  };
  if (!model.anchor) {
    for (Index j = 0; j < count; ++j) values[j] = value(j);
    return;
  }
  const Index anchor = model.anchor->threshold;
  values[anchor] = 0;
  for (Index j = anchor; j < count; ++j) values[j + 1] = values[j] + value(j);
  for (Index j = anchor - 1; j >= 0; --j) values[j] = values[j + 1] - value(j);
}

double family_log_prior(const Model& model, const Values& coordinates,
                        const Values& coefficients, const double* values) {
  double total = 0;
  if (!model.anchor || !model.anchor->literal) {
    for (const FamilyParameter& parameter : model.family_parameters) {
      total += log_prior_at(parameter, coordinates[parameter.coordinate]);
    }
    if (!model.anchor || !model.anchor->span) return total;
    const double width = values[length(model.family_parameters)] - values[0];
    return total + log_span_prior(*model.anchor->span, width) +
           model.anchor->log_constant;
  }
  const double intercept =
      model.coefficient_centre[0] +
      model.coefficient_basis.row(0).dot(as_vector(coefficients));
  for (Index j = 0; j < length(model.family_parameters); ++j) {
    const FamilyParameter& gap = model.family_parameters[j];
    const double threshold =
        values[j < model.anchor->threshold ? j : j + 1] - intercept;
    total += gap.prior.log_density(threshold, 0) + coordinates[gap.coordinate];
  }
  return total + model.anchor->log_constant;
}

}  // namespace hgibbs
