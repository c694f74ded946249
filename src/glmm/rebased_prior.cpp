#include "glmm/rebased_prior.h"

#include <cmath>
#include <utility>

namespace hgibbs {
namespace {

// Rotates columns until `root` is lower triangular. A Cholesky factor of its
// square would lose correlations near one to rounding.
void make_lower(Matrix& root) {
  for (Index i = 0; i < root.rows(); ++i) {
    for (Index j = i + 1; j < root.cols(); ++j) {
      const double size = std::hypot(root(i, i), root(i, j));
      if (size == 0) continue;
      const double cosine = root(i, i) / size;
      const double sine = root(i, j) / size;
      for (Index k = i; k < root.rows(); ++k) {
        const double left = root(k, i);
        root(k, i) = cosine * left + sine * root(k, j);
        root(k, j) = cosine * root(k, j) - sine * left;
      }
    }
    if (root(i, i) < 0) root.col(i) *= -1;
  }
}

}  // namespace

CovariancePrior rebased_prior(CovariancePrior prior, Matrix change) {
  const auto width = static_cast<double>(change.rows());
  Matrix lower = change;
  make_lower(lower);
  const double log_det = lower.diagonal().array().log().sum();
  return [=, prior = std::move(prior),
          change = std::move(change)](const Covariance& sigma) {
    Covariance stated(sigma.width());
    stated.root.noalias() = change.lazyProduct(sigma.root);
    make_lower(stated.root);
    stated.sd = stated.root.rowwise().norm();
    stated.log_sd = stated.sd.array().log();
    stated.log_det_correlation =
        2 * (stated.root.diagonal().array().log().sum() - stated.log_sd.sum());
    // The Jacobians: from sds and correlations to the matrix, across, and back.
    return prior(stated) + (width + 1) * log_det +
           width * (sigma.log_sd.sum() - stated.log_sd.sum());
  };
}

}  // namespace hgibbs
