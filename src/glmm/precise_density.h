// The log posterior of all of a Gaussian model's variance parameters, up to a
// constant, from its rows. It is slow, and serves where MarginalDensity is lost
// in rounding.
#ifndef HGIBBS_GLMM_PRECISE_DENSITY_H
#define HGIBBS_GLMM_PRECISE_DENSITY_H

#include "gaussian/rotated_rows.h"
#include "glmm/marginal_density.h"

namespace hgibbs {

class PreciseDensity final : public LogDensity {
 public:
  // Throws LostInRounding if the model is too large, or has related levels.
  explicit PreciseDensity(const GaussianData& data);

  void set_latents(const Values& precisions) { prior_.set_latents(precisions); }
  double operator()(const Values& coordinates) override;
  // Draws all effects, given the state's coordinates.
  void draw_effects(State& state, Rng& rng);

 private:
  void add_data();
  // Each gives the log of its prior's constant.
  double add_group_prior(Index factor);
  double add_coefficient_prior();
  void add_row(RotatedRows& rows);

  const GaussianData& data_;
  GroupPrior prior_;
  std::vector<Index> order_;  // of the factors among the unknowns
  std::vector<Index> first_;  // each factor's first unknown
  Index unknowns_ = 0;
  RotatedRows of_data_;
  RotatedRows with_prior_;
  RotatedRows::Row row_;
  Index work_left_ = 0;
  double sigma_ = 1;
};

}  // namespace hgibbs

#endif
