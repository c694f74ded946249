#include "linalg/dense.h"

#include <Eigen/Cholesky>
#include <cmath>

namespace hgibbs {

bool cholesky(Eigen::Ref<Matrix> matrix) {
  return Eigen::LLT<Eigen::Ref<Matrix>>(matrix).info() == Eigen::Success;
}

double log_product(const double* x, Index count, Index step) {
  double total = 0;
  double product = 1;  // a logarithm is taken only before it would overflow
  for (Index i = 0; i < count; ++i) {
    product *= x[i * step];
    if (product > 1e100 || product < 1e-100) {
      total += std::log(product);
      product = 1;
    }
  }
  return total + std::log(product);
}

double log_determinant(const Eigen::Ref<const Matrix>& root) {
  return 2 * log_product(root.data(), root.rows(), root.outerStride() + 1);
}

void solve_lower(const Eigen::Ref<const Matrix>& root, double* x) {
  Eigen::Map<Vector> vector(x, root.rows());
  root.triangularView<Eigen::Lower>().solveInPlace(vector);
}

void solve_upper(const Eigen::Ref<const Matrix>& root, double* x) {
  Eigen::Map<Vector> vector(x, root.rows());
  root.transpose().triangularView<Eigen::Upper>().solveInPlace(vector);
}

Matrix invert_lower(const Matrix& root) {
  Matrix inverse = Matrix::Identity(root.rows(), root.rows());
  for (Index j = 0; j < root.rows(); ++j) solve_lower(root, &inverse(0, j));
  return inverse;
}

Matrix cross_product(const Eigen::Ref<const Matrix>& a,
                     const Eigen::Ref<const Matrix>& b) {
  return a.transpose() * b;
}

}  // namespace hgibbs
