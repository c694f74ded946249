// The prior of one group's effects and variance parameters, as a function of
// that group's own coordinates.
#ifndef HGIBBS_GLMM_GROUP_PRIOR_H
#define HGIBBS_GLMM_GROUP_PRIOR_H

#include "glmm/model.h"

namespace hgibbs {

// Which of the model's coordinates belong to a group's terms, in order.
std::vector<Index> term_coordinates(const Model& model, const Group& group);

class GroupPrior {
 public:
  GroupPrior(const Model& model, const Group& group);

  void set_latents(const Values& precisions);

  // Takes coordinates in the order of term_coordinates(), and gives their log
  // prior density.
  double set_coordinates(const double* coordinates);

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
