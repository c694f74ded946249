// Multiplies the whole linear predictor, the sds and the gaps between
// thresholds by one number. Where most outcomes are nearly certain, the data
// say little about that scale, and every other move holds too much of it still.
#ifndef HGIBBS_GLM_SCALE_MOVE_H
#define HGIBBS_GLM_SCALE_MOVE_H

#include "glm/row_cache.h"
#include "glmm/group_prior.h"

namespace hgibbs {

class ScaleMove {
 public:
  ScaleMove(const Model& model, RowCache& rows);

  // Gives the chance with which the move was accepted.
  double move(State& state, double log_scale, Rng& rng);

 private:
  void rescale(State& state, double log_scale) const;
  double log_prior(const State& state);

  const Model& model_;
  RowCache& rows_;
  GroupPrior prior_;
  State tried_;
};

}  // namespace hgibbs

#endif
