#include "glmm/covariance.h"

#include <cmath>

namespace hgibbs {

Covariance::Covariance(Index width)
    : sd(width),
      log_sd(width),
      root(Matrix::Zero(width, width)),
      work(width, width) {}

// The Jacobian is that of Lewandowski, Kurowicka and Joe (2009).
void Covariance::set(const double* coordinates) {
  const double* partial = coordinates + width();
  log_det_correlation = 0;
  log_jacobian = 0;
  for (Index i = 0; i < width(); ++i) {
    log_sd[i] = coordinates[i];
    log_jacobian += log_sd[i];
    double left = sd[i] = std::exp(log_sd[i]);
    for (Index j = 0; j < i; ++j, ++partial) {
      // tanh and 1 / cosh from one exponential that cannot overflow
      const double e = std::exp(-std::abs(*partial));
      const double sech = 2 * e / (1 + e * e);
      root(i, j) = left * std::copysign(1 - e * sech, *partial);
      left *= sech;
      const double log_sech = std::log(sech);
      log_det_correlation += 2 * log_sech;
      log_jacobian += static_cast<double>(width() - j) * log_sech;
    }
    root(i, i) = left;
  }
}

}  // namespace hgibbs
