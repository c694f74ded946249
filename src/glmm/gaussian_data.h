// All that a Gaussian response says about the parameters, summed over the rows.
#ifndef HGIBBS_GLMM_GAUSSIAN_DATA_H
#define HGIBBS_GLMM_GAUSSIAN_DATA_H

#include "gaussian/cross_product.h"
#include "glmm/model.h"

namespace hgibbs {

// The log likelihood is (linear'x - x'Cx / 2 - squares / 2) / sigma^2.
struct ResponseSums {
  Effects linear;      // Z'Wy
  double squares = 0;  // y'Wy
};

struct GaussianData {
  // Without a plan, the products serve any group.
  explicit GaussianData(const Model& source, const Plan& plan = {});
  // For the log likelihood linear'eta - eta' diag(weights) eta / 2.
  GaussianData(const Model& source, const Plan& plan, const double* weights,
               const Values& linear);

  // Sets `value` to sigma, and gives the log of its coordinate's prior and of
  // the likelihood's constant.
  double sigma_terms(const Values& coordinates, double& value) const;
  // How many times the residual variance are the sums that a density cancels.
  double cancellation(double largest_sd, double residual_sd) const;

  const Model& model;
  const FamilyParameter* sigma = nullptr;  // if there is none, it is one
  CrossProducts products;                  // C = Z'WZ
  ResponseSums sums;
  double total_weight = 0;
  double rows = 0;  // of positive weight
};

}  // namespace hgibbs

#endif
