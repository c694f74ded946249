// Successes in a number of trials.
#ifndef HGIBBS_FAMILY_BINOMIAL_H
#define HGIBBS_FAMILY_BINOMIAL_H

#include "family/links.h"
#include "family/scalar.h"

namespace hgibbs::simd {
namespace {

template <class Link>
struct Binomial {
  static constexpr bool kConstantNeedsY = false;

  explicit Binomial(FamilyValues /*own*/) {}

  static Vec log_kernel(Vec eta, Vec y, Vec trials) {
    return Link::chances(eta).log_kernel(y, trials - y);
  }
  static double log_constant(double y, double trials) {
    return log_rising_factorial(trials - y + 1, y) - log_gamma_function(y + 1);
  }
  static Vec mean(Vec eta) { return Link::probability(eta); }
  static double draw(double /*eta*/, double mean, double trials, Rng& rng) {
    return random_binomial(trials, mean, rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
