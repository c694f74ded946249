// dirichlet(alpha): each of several gammas' share of their sum.
#include <algorithm>

#include "distributions/distribution.h"
#include "distributions/scalar.h"
#include "random/gamma.h"

namespace hgibbs {
namespace {

// On the log scale, since with small shapes every gamma may underflow.
void draw(const Input* parameters, const Output& value,
          Workspace& /*workspace*/, Rng& rng) {
  const Recycled alpha("alpha", domain::kPositive, parameters[0], value.size());
  double largest = kLogZero;
  for (Index i = 0; i < value.size(); ++i) {
    value[i] = log_standard_gamma(alpha[i], rng);
    largest = std::max(largest, value[i]);
  }
  double total = 0;
  for (double& x : value) {
    x = std::exp(x - largest);
    total += x;
  }
  for (double& x : value) x = keep_positive(x / total);
}

double log_density(const Input* parameters, const Input& value,
                   Workspace& /*workspace*/) {
  const Recycled alpha("alpha", domain::kPositive, parameters[0], value.size());
  if (!is_simplex(value)) return kLogZero;
  double total = 0;
  for (Index i = 0; i < value.size(); ++i) total += alpha[i];
  double sum = -gamma_log_density(1, total, total);
  for (Index i = 0; i < value.size(); ++i) {
    sum += gamma_log_density(value[i], alpha[i], total);
  }
  return sum;
}

}  // namespace

Distribution dirichlet_distribution() {
  return {"dirichlet", "simplex", {{"alpha"}}, draw, log_density};
}

}  // namespace hgibbs
