// The prior of one group's effects and variance parameters.
#ifndef HGIBBS_GLMM_GROUP_PRIOR_H
#define HGIBBS_GLMM_GROUP_PRIOR_H

#include "glmm/model.h"

namespace hgibbs {

Group every_factor(const Design& design);

class GroupPrior {
 public:
  GroupPrior(const Model& model, const Group& group);

  void set_latents(const Values& precisions);

  // Gives the log prior density of those that belong to the group's terms.
  double set_coordinates(const Values& all);

  const EffectPrior& effects() const { return effects_; }
  double largest_sd() const;

 private:
  // Most moves leave most terms as they were.
  struct TermCache {
    const Term* term;
    Covariance covariance;
    Values coordinates;
    double log_density;
  };

  const Model& model_;
  std::vector<TermCache> terms_;
  EffectPrior effects_;
};

}  // namespace hgibbs

#endif
