// Priors on one parameter. R/prior-distributions.R reduces every
// prior that users can name to one of these shapes, and finds its constant.
#ifndef HGIBBS_GLMM_SCALAR_PRIOR_H
#define HGIBBS_GLMM_SCALAR_PRIOR_H

#include <string>

#include "core.h"

namespace hgibbs {

class ScalarPrior {
 public:
  // The prior is on `unit` times the value that the sampler holds.
  ScalarPrior(const std::string& shape, Values parameters, double log_constant,
              double unit);

  // Normalised, in the sampler's units. Callers have the logarithm at hand.
  double log_density(double x, double log_x) const {
    return log_constant_ + shape_(parameters_, unit_ * x, log_unit_ + log_x);
  }

 private:
  double (*shape_)(const Values& parameters, double x, double log_x);
  Values parameters_;
  double unit_;
  double log_unit_;
  double log_constant_;
};

}  // namespace hgibbs

#endif
