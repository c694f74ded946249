#include "glmm/gaussian_data.h"

namespace hgibbs {

GaussianData::GaussianData(const Model& source, const Plan& plan)
    : model(source), products(source.design, source.weights, plan) {
  Values weighted(model.design.rows);
  for (Index i = 0; i < model.design.rows; ++i) {
    const double weight = or_one(model.weights, i);
    weighted[i] = weight * model.response[i];
    sums.squares += weighted[i] * model.response[i];
    total_weight += weight;
    rows += weight > 0 ? 1 : 0;
  }
  sums.linear = sum_by_level(model.design, weighted);
  if (!model.family_parameters.empty()) sigma = model.family_parameters.data();
}

GaussianData::GaussianData(const Model& source, const Plan& plan,
                           const double* weights, const Values& linear)
    : model(source),
      products(source.design, weights, plan),
      sums{sum_by_level(model.design, linear)} {}

double GaussianData::sigma_terms(const Values& coordinates,
                                 double& value) const {
  if (sigma == nullptr) return 0;
  const double log_sigma = coordinates[sigma->coordinate];
  value = std::exp(log_sigma);
  return sigma->prior.log_density(value, log_sigma) + (1 - rows) * log_sigma;
}

// In the sampler's units, the coefficients count as having an sd of one.
double GaussianData::cancellation(double largest_sd, double residual_sd) const {
  return std::max(sums.squares,
                  total_weight * std::max(square(largest_sd), 1.0)) /
         square(residual_sd);
}

}  // namespace hgibbs
