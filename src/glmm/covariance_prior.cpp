#include "glmm/covariance_prior.h"

#include <cmath>
#include <utility>

namespace hgibbs {
namespace {

double real_width(const Covariance& sigma) {
  return static_cast<double>(sigma.width());
}

double log_det(const Covariance& sigma) {
  return 2 * sigma.log_sd.sum() + sigma.log_det_correlation;
}

// Turns a density of the matrix into one of its sds and correlations.
double log_matrix_jacobian(const Covariance& sigma) {
  return real_width(sigma) * (std::log(2.0) + sigma.log_sd.sum());
}

}  // namespace

CovariancePrior separate_prior(std::vector<ScalarPrior> sds, double lkj_shape,
                               double log_constant) {
  return [=, sds = std::move(sds)](const Covariance& sigma) {
    double total = log_constant + (lkj_shape - 1) * sigma.log_det_correlation;
    for (Index i = 0; i < sigma.width(); ++i) {
      total += sds[i].log_density(sigma.sd[i], sigma.log_sd[i]);
    }
    return total;
  };
}

CovariancePrior inv_wishart_prior(double df, Matrix scale_root,
                                  double log_constant) {
  return [=, scale_root = std::move(scale_root)](Covariance& sigma) {
    sigma.work = scale_root;
    for (Index j = 0; j < sigma.width(); ++j) {
      solve_lower(sigma.root, &sigma.work(0, j));
    }
    return log_constant + log_matrix_jacobian(sigma) -
           0.5 * ((df + real_width(sigma) + 1) * log_det(sigma) +
                  sigma.work.squaredNorm());
  };
}

CovariancePrior matrix_f_prior(double df, double scale, double log_constant) {
  return [=](Covariance& sigma) {
    sigma.work.noalias() =
        sigma.root.lazyProduct(sigma.root.transpose()) / scale;
    sigma.work.diagonal().array() += 1;
    if (!cholesky(sigma.work)) return kLogZero;
    return log_constant + log_matrix_jacobian(sigma) -
           0.5 * (log_det(sigma) + (2 * real_width(sigma) + df - 1) *
                                       log_determinant(sigma.work));
  };
}

}  // namespace hgibbs
