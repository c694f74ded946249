// The integral over some factors' effects of a Gaussian likelihood, given the
// linear predictor of the other factors.
#ifndef HGIBBS_INFORMATION_EFFECT_INTEGRAL_H
#define HGIBBS_INFORMATION_EFFECT_INTEGRAL_H

#include <optional>

#include "information/crossed_system.h"
#include "random/rng.h"

namespace hgibbs {

struct FreeFactors {
  std::vector<Index> tiers;  // as in gaussian/group.h
  std::vector<Index> border;
  bool coefficients = false;
  bool crossed = false;  // see information/crossed_system.h

  bool contains(Index factor) const {
    return factor == kCoefficients ? coefficients
                                   : Group{tiers, border}.contains(factor);
  }
};

class EffectIntegral {
 public:
  // Row i has the log likelihood linear[i] eta - weights[i] eta^2 / 2, over
  // sigma^2. The arrays must outlive the integral.
  EffectIntegral(const Design& design, const FreeFactors& free,
                 const double* linear, const double* weights,
                 const simd::Kernels& kernels);
  EffectIntegral(const EffectIntegral&) = delete;  // it points into itself

  // Gives the log likelihood where the free effects are zero, times sigma^2.
  double hold(const Values& eta);
  // Relative to that.
  double log_integral(const EffectPrior& prior, double sigma);
  // Replaces the free effects with a draw from the latest integrand.
  void draw(Effects& x, Rng& rng);

 private:
  Design design_;  // in which a held factor has no columns
  FreeFactors free_;
  const double* linear_;
  const double* weights_;
  // One of the last two serves, unless nothing is free.
  std::optional<GaussianSystem> system_;
  std::optional<Factorisation> nested_;
  std::optional<CrossedSystem> crossed_;
  Values pull_;
  EffectPrior prior_;
  Effects draw_;
};

}  // namespace hgibbs

#endif
