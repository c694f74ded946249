// Student's t, with scale sigma / sqrt(weight) and nu degrees of freedom.
#ifndef HGIBBS_FAMILY_STUDENT_H
#define HGIBBS_FAMILY_STUDENT_H

#include "family/gaussian.h"

namespace hgibbs::simd {
namespace {

struct Student : Gaussian {
  double nu;

  explicit Student(FamilyValues own)
      : Gaussian({own.values, own.count - 1}), nu(own.values[own.count - 1]) {}

  Vec log_kernel(Vec eta, Vec y, Vec weight) const {
    return -0.5 * (nu + 1) *
           log1p(-2 / nu * Gaussian::log_kernel(eta, y, weight));
  }
  double log_constant(double y, double weight) const {
    return Gaussian::log_constant(y, weight * 2 / nu) +
           log_rising_factorial(nu / 2, 0.5);
  }
  double draw(double eta, double mean, double weight, Rng& rng) const {
    return Gaussian::draw(eta, mean, random_gamma(nu / 2, weight, rng), rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
