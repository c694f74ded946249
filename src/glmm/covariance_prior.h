// Priors on a term's covariance. Each is a normalised log density of the sds
// and correlations, in the sampler's basis; R finds the constants.
#ifndef HGIBBS_GLMM_COVARIANCE_PRIOR_H
#define HGIBBS_GLMM_COVARIANCE_PRIOR_H

#include <functional>

#include "glmm/covariance.h"
#include "glmm/scalar_prior.h"

namespace hgibbs {

using CovariancePrior = std::function<double(Covariance&)>;

// Independent priors on the sds, and an LKJ prior on the correlations.
CovariancePrior separate_prior(std::vector<ScalarPrior> sds, double lkj_shape,
                               double log_constant);

// `scale_root` is the lower Cholesky factor of the scale matrix.
CovariancePrior inv_wishart_prior(double df, Matrix scale_root,
                                  double log_constant);

// The matrix-F (Mulder and Pericchi, 2018) with first degrees of freedom equal
// to the width, and scale matrix `scale` I. It is unchanged by rotation, and
// for width one it is a half-t on the sd.
CovariancePrior matrix_f_prior(double df, double scale, double log_constant);

}  // namespace hgibbs

#endif
