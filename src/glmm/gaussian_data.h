// All that a Gaussian response says about the parameters, summed over the rows.
#ifndef HGIBBS_GLMM_GAUSSIAN_DATA_H
#define HGIBBS_GLMM_GAUSSIAN_DATA_H

#include "gaussian/cross_product.h"
#include "glmm/model.h"

namespace hgibbs {

struct GaussianData {
  explicit GaussianData(const Model& source);

  const Model& model;
  CrossProducts products;  // Z'WZ
  Effects linear;          // Z'Wy
  double squares = 0;      // y'Wy
  double total_weight = 0;
  double rows = 0;  // of positive weight
};

}  // namespace hgibbs

#endif
