// A step along a ridge that the data say little about, and that every other
// move holds too still. Which ridge depends on the response:
//
// - A category. The whole linear predictor, the sds and the gaps between
//   thresholds are multiplied by one number.
// - A count with extra zeros. Its mean is multiplied by one number, and the
//   chance of not being an extra zero is divided by it.
#ifndef HGIBBS_GLM_SCALE_MOVE_H
#define HGIBBS_GLM_SCALE_MOVE_H

#include "glm/row_cache.h"
#include "glmm/group_prior.h"

namespace hgibbs {

class ScaleMove {
 public:
  static bool applies_to(const Model& model);
  ScaleMove(const Model& model, RowCache& rows);

  // Gives the chance with which the move was accepted.
  double move(State& state, double log_scale, Rng& rng);

 private:
  // These give the log Jacobian.
  double rescale_predictor(State& state, double log_scale) const;
  double rescale_counts(State& state, double log_scale) const;
  double log_prior(const State& state);

  const Model& model_;
  RowCache& rows_;
  GroupPrior prior_;
  Values constant_;  // the coefficients that add about one to every row
  State tried_;
};

}  // namespace hgibbs

#endif
