// The Gaussian response, whose sampler needs none of this, but whose
// predictions do.
#ifndef HGIBBS_FAMILY_GAUSSIAN_H
#define HGIBBS_FAMILY_GAUSSIAN_H

#include "family/scalar.h"
#include "simd/math.h"

namespace hgibbs::simd {
namespace {

struct Gaussian {
  static constexpr bool kConstantNeedsY = false;
  double sigma;

  explicit Gaussian(FamilyValues own)
      : sigma(own.count > 0 ? own.values[0] : 1) {}

  Vec log_kernel(Vec eta, Vec y, Vec weight) const {
    const Vec z = (y - eta) * (1 / sigma);
    return -0.5 * weight * z * z;
  }
  double log_constant(double /*y*/, double weight) const {
    return std::log(std::sqrt(weight) / sigma) - 0.5 * kLogTwoPi;
  }
  static Vec mean(Vec eta) { return eta; }
  double draw(double /*eta*/, double mean, double weight, Rng& rng) const {
    return mean + sigma / std::sqrt(weight) * random_normal(rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
