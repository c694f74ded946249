// Counts with mean exp(eta).
#ifndef HGIBBS_FAMILY_POISSON_H
#define HGIBBS_FAMILY_POISSON_H

#include "family/scalar.h"
#include "simd/math.h"

namespace hgibbs::simd {
namespace {

struct Poisson {
  static constexpr bool kConstantNeedsY = false;

  explicit Poisson(FamilyValues /*own*/) {}

  static Vec log_kernel(Vec eta, Vec y, Vec /*weight*/) {
    return y * eta - exp(eta);
  }
  static double log_constant(double y, double /*weight*/) {
    return -log_gamma_function(y + 1);
  }
  static Vec mean(Vec eta) { return exp(eta); }
  static double draw(double /*eta*/, double mean, double /*weight*/, Rng& rng) {
    return random_poisson(mean, rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
