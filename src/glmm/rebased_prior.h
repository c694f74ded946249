// A covariance prior that is stated in another basis than the sampler's.
#ifndef HGIBBS_GLMM_REBASED_PRIOR_H
#define HGIBBS_GLMM_REBASED_PRIOR_H

#include "glmm/covariance_prior.h"

namespace hgibbs {

// `prior` is for the effects that are `change` times the sampler's.
CovariancePrior rebased_prior(CovariancePrior prior, Matrix change);

}  // namespace hgibbs

#endif
