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

// Replaces means with draws. Small means are inverted a vector at a time, which
// spares each its own exponential and its own unpredictable branch.
inline void draw_poissons(Index count, double* x, Rng& rng) {
  constexpr double kSmall = 40;
  constexpr int kMostTerms = 160;  // beyond which only rounding error is left
  constexpr int kTermsPerLook = 8;
  for_vectors(count, [=, &rng](Index i, Index n) {
    const Vec mean = load(x + i, n);
    const Vec small = mean < kSmall ? mean : Vec{};
    Vec left{};
    for (Index lane = 0; lane < n; ++lane) left[lane] = random_uniform(rng);
    Vec mass = exp(-small);
    Vec drawn{};
    for (int k = 0; k < kMostTerms && sum(max(left, 0)) > 0;) {
      for (const int end = k + kTermsPerLook; k < end; ++k) {
        left -= mass;
        drawn += left > 0 ? broadcast(1) : Vec{};
        mass *= small * (1.0 / (k + 1));
      }
    }
    for (Index lane = 0; lane < n; ++lane) {
      const bool done = mean[lane] < kSmall && left[lane] <= 0;
      x[i + lane] = done ? drawn[lane] : random_poisson(mean[lane], rng);
    }
  });
}

}  // namespace
}  // namespace hgibbs::simd

#endif
