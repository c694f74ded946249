// Counts with mean m = exp(eta) and variance m + m^2 / shape.
#ifndef HGIBBS_FAMILY_NEGBINOMIAL_H
#define HGIBBS_FAMILY_NEGBINOMIAL_H

#include "family/links.h"
#include "family/scalar.h"

namespace hgibbs::simd {
namespace {

struct NegBinomial {
  static constexpr bool kConstantNeedsY = true;
  double shape;
  double log_shape;

  explicit NegBinomial(FamilyValues own)
      : shape(own.values[0]), log_shape(std::log(shape)) {}

  Vec log_kernel(Vec eta, Vec y, Vec /*weight*/) const {
    return Logit::chances(eta - log_shape).log_kernel(y, broadcast(shape));
  }
  double log_constant(double y, double /*weight*/) const {
    return log_rising_factorial(shape, y) - log_gamma_function(y + 1);
  }
  static Vec mean(Vec eta) { return exp(eta); }
  double draw(double /*eta*/, double mean, double /*weight*/, Rng& rng) const {
    return random_poisson(random_gamma(shape, mean, rng), rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
