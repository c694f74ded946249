// The log posterior of a group's variance parameters and sigma, with the
// group's effects integrated out. It omits only
// (sum(log w) - rows log(2 pi)) / 2 and the priors of other groups.
#ifndef HGIBBS_GLMM_MARGINAL_DENSITY_H
#define HGIBBS_GLMM_MARGINAL_DENSITY_H

#include "glmm/gaussian_data.h"
#include "glmm/group_prior.h"
#include "slice/quantile_slice.h"

namespace hgibbs {

class LostInRounding : public Refusal {
 public:
  LostInRounding();
};

// Refuses a chain that stands where it has no density.
void require_density(double log_density);

class MarginalDensity final : public LogDensity {
 public:
  MarginalDensity(const GaussianData& data, const GaussianSystem& system);

  // What else the density depends on.
  void set_response(const ResponseSums& sums);
  void set_latents(const Values& precisions);

  double operator()(const Values& coordinates) override;

  // Replaces the standard normals in the group's blocks with effects, drawn
  // given the rest of the state.
  void draw_effects(State& state);
  // For coordinates at which a chain stands.
  Factorisation& factorised_at(const Values& coordinates);

 private:
  double evaluate(const Values& coordinates);

  const GaussianData& data_;
  GroupPrior prior_;
  Factorisation factorisation_;
  double squares_ = 0;
  double sigma_ = 1;
  double cancellation_ = 0;
  // Where the system was last factorised, and whether that still holds.
  Values latest_;
  double latest_density_ = kLogZero;
  bool current_ = false;
};

}  // namespace hgibbs

#endif
