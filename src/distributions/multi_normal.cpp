// multi_normal(mean, cov) and multi_normal(mean, precision).
#include "distributions/distribution.h"
#include "random/normal.h"

namespace hgibbs {
namespace {

struct Form {
  const char* matrix;
  void (*colour)(const Input& lower, double* x);
  void (*whiten)(const Input& lower, double* x);
  double power;  // that turns the matrix into the covariance
};

constexpr Form kCovariance{"cov", multiply_lower, multiply_inverse, 1};
constexpr Form kPrecision{"precision", multiply_inverse_transposed,
                          multiply_transposed, -1};

// Gives the mean, and leaves the factor and room for one vector in `workspace`.
Recycled prepare(const Form& form, const Input* parameters, Index size,
                 Workspace& workspace) {
  const Recycled mean("mean", domain::kFinite, parameters[0], size);
  workspace.parameter.factorise(form.matrix, parameters[1], size);
  workspace.numbers.resize(size);
  return mean;
}

template <const Form& form>
void draw(const Input* parameters, const Output& value, Workspace& workspace,
          Rng& rng) {
  const Recycled mean = prepare(form, parameters, value.size(), workspace);
  double* noise = workspace.numbers.data();
  fill_standard_normal(noise, value.size(), rng);
  form.colour(workspace.parameter.lower(), noise);
  for (Index i = 0; i < value.size(); ++i) value[i] = mean[i] + noise[i];
}

template <const Form& form>
double log_density(const Input* parameters, const Input& value,
                   Workspace& workspace) {
  const Recycled mean = prepare(form, parameters, value.size(), workspace);
  Values& noise = workspace.numbers;
  for (Index i = 0; i < value.size(); ++i) noise[i] = value[i] - mean[i];
  form.whiten(workspace.parameter.lower(), noise.data());
  double deviance = form.power * workspace.parameter.log_determinant();
  for (const double z : noise) deviance += z * z + kLogTwoPi;
  return -0.5 * deviance;
}

template <const Form& form>
Distribution make() {
  return {"multi_normal",
          "continuous",
          {{"mean"}, {form.matrix}},
          draw<form>,
          log_density<form>};
}

}  // namespace

Distribution multi_normal_distribution() { return make<kCovariance>(); }

Distribution multi_normal_precision_distribution() {
  return make<kPrecision>();
}

}  // namespace hgibbs
