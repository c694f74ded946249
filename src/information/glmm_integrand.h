// The joint density of a hierarchical regression and its data, with some
// factors' effects integrated out and the others held.
//
// For a Gaussian response and normal priors the integral is exact. Otherwise
// the Gaussian stand-in is integrated, and a draw from it, weighted by what the
// stand-in missed, makes the result unbiased.
#ifndef HGIBBS_INFORMATION_GLMM_INTEGRAND_H
#define HGIBBS_INFORMATION_GLMM_INTEGRAND_H

#include <map>
#include <optional>

#include "glm/data.h"
#include "glmm/group_prior.h"
#include "information/effect_integral.h"
#include "information/level_prior.h"

namespace hgibbs {

class GlmmIntegrand {
 public:
  // `latents` are the precisions of the normals that stand in for Student
  // priors. The model must outlive the integrand.
  GlmmIntegrand(const Model& model, const FreeFactors& free,
                const Values& latents, const simd::Kernels& kernels);

  // From their reported values, and the inverse of each term's basis.
  void load_effects(const double* reported,
                    const std::vector<Matrix>& inverses);

  // `values` has the coefficients and then the coordinates. Both they and the
  // density are in the sampler's basis and units. If `own`, the weight is that
  // of the loaded effects and these coefficients, and not of a draw. Each level
  // of the finest factor gets `tries` draws.
  double log_density(const double* values, bool own, Index tries, Rng& rng);

 private:
  void add_effects(Index f, const Values& x, Values& eta) const;
  void hold_coefficients(const double* values);
  double log_held_effects() const;
  double log_coefficient_excess(const Values& b) const;
  double log_row_excess(Index tries, Rng& rng);
  void sum_excess_by_level(Values& sums);
  double log_constants();

  const Model& model_;
  const simd::Kernels& kernels_;
  FreeFactors free_;
  Values latents_;
  std::optional<Likelihood> likelihood_;  // unless the response is Gaussian
  Values linear_;                         // the stand-in's, row by row
  const double* weights_;
  double squares_ = 0;  // of a Gaussian response
  double rows_ = 0;     // of positive weight
  double constant_ = 0;
  GroupPrior prior_;
  EffectIntegral integral_;
  std::optional<EffectIntegral> finest_;

  Effects loaded_;
  Effects x_;
  std::map<Index, LevelPrior> held_;  // by factor
  Values effects_eta_;                // the offset and held group effects
  Values held_eta_;                   // with the coefficients, if they are held
  double held_stand_in_ = 0;
  bool current_ = false;

  Values coordinates_;
  Values family_values_;
  Values others_;  // the predictor without the finest factor
  Values eta_;
  Values kernel_;
};

}  // namespace hgibbs

#endif
