// Positive numbers with mean exp(eta), and shape `shape` times the weight.
#ifndef HGIBBS_FAMILY_GAMMA_H
#define HGIBBS_FAMILY_GAMMA_H

#include "family/scalar.h"
#include "simd/math.h"

namespace hgibbs::simd {
namespace {

struct Gamma {
  static constexpr bool kConstantNeedsY = false;
  double shape;

  explicit Gamma(FamilyValues own) : shape(own.values[0]) {}

  // Its peak is zero, so that a large shape cancels nothing.
  Vec log_kernel(Vec eta, Vec y, Vec weight) const {
    const Vec log_ratio = log(y) - eta;
    return shape * weight * (log_ratio - expm1(log_ratio));
  }
  double log_constant(double y, double weight) const {
    const double a = shape * weight;
    const double log_a = std::log(a);
    return log_poisson_term(a, a, log_a) + log_a - std::log(y);
  }
  static Vec mean(Vec eta) { return exp(eta); }
  double draw(double /*eta*/, double mean, double weight, Rng& rng) const {
    return random_gamma(shape * weight, mean, rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
