// The log posterior of a group's variance parameters and sigma, with the
// coefficients and the group's effects integrated out. It omits only
// (sum(log w) - rows log(2 pi)) / 2 and the priors of other groups.
#ifndef HGIBBS_GLMM_MARGINAL_DENSITY_H
#define HGIBBS_GLMM_MARGINAL_DENSITY_H

#include "glmm/conditioning.h"
#include "glmm/group_prior.h"
#include "slice/quantile_slice.h"

namespace hgibbs {

// The model's coordinates that the density takes, in order.
std::vector<Index> marginal_coordinates(const Model& model, const Group& group);

class MarginalDensity final : public LogDensity {
 public:
  MarginalDensity(const GaussianData& data, const GaussianSystem& system);

  // Takes up whatever else the density depends on.
  void condition_on(State& state);

  double operator()(const Values& coordinates) override;

  // Replaces the standard normals in the group's blocks with effects, drawn
  // given these coordinates.
  void draw_effects(const Values& coordinates, State& state);

 private:
  double evaluate(const Values& coordinates);

  const GaussianData& data_;
  Conditioning conditioning_;
  GroupPrior prior_;
  Factorisation factorisation_;
  double sigma_ = 1;
  double cancellation_ = 0;
  // Where the system was last factorised, and whether that still holds.
  Values latest_;
  double latest_density_ = kLogZero;
  bool current_ = false;
};

}  // namespace hgibbs

#endif
