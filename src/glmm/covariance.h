// A term's covariance matrix, from unbounded coordinates: the log of each sd,
// then the atanh of each partial correlation, (2, 1), (3, 1), (3, 2), ...
#ifndef HGIBBS_GLMM_COVARIANCE_H
#define HGIBBS_GLMM_COVARIANCE_H

#include "linalg/dense.h"

namespace hgibbs {

constexpr Index coordinate_count(Index width) {
  return width * (width + 1) / 2;
}

struct Covariance {
  explicit Covariance(Index width);

  void set(const double* coordinates);
  Index width() const { return sd.size(); }

  Vector sd;
  Vector log_sd;
  Matrix root;  // the lower Cholesky factor
  double log_det_correlation = 0;
  // Of the map from the coordinates to the sds and correlations.
  double log_jacobian = 0;
  Matrix work;  // for priors to write in
};

}  // namespace hgibbs

#endif
