// A family's own parameters, from a chain's coordinates.
#ifndef HGIBBS_GLMM_FAMILY_PARAMETERS_H
#define HGIBBS_GLMM_FAMILY_PARAMETERS_H

#include "glmm/model.h"

namespace hgibbs {

inline Index family_value_count(const Model& model) {
  return length(model.family_parameters) + (model.anchor ? 1 : 0);
}

// As the family takes them, in the sampler's units: thresholds are measured
// from the anchor, which is part of the linear predictor.
void family_values(const Model& model, const Values& coordinates,
                   double* values);

// The normalised log prior of their coordinates, given the coefficients.
double family_log_prior(const Model& model, const Values& coordinates,
                        const Values& coefficients, const double* values);

}  // namespace hgibbs

#endif
