#include "linalg/dense.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

// Products of more multiplications than this are cut up, to be interruptible.
constexpr Index kMostAtOnce = 1000000000;
constexpr Index kBlock = 128;

bool factorise_whole(Eigen::Ref<Matrix> matrix) {
  return Eigen::LLT<Eigen::Ref<Matrix>>(matrix).info() == Eigen::Success;
}

}  // namespace

bool cholesky(Eigen::Ref<Matrix> matrix) {
  Index first = 0;
  for (Index left = matrix.rows(); left * left * left / 6 > kMostAtOnce;) {
    allow_interrupt();
    auto corner = matrix.block(first, first, kBlock, kBlock);
    if (!factorise_whole(corner)) return false;
    left -= kBlock;
    auto below = matrix.block(first + kBlock, first, left, kBlock);
    corner.adjoint()
        .triangularView<Eigen::Upper>()
        .solveInPlace<Eigen::OnTheRight>(below);
    first += kBlock;
    matrix.block(first, first, left, left)
        .selfadjointView<Eigen::Lower>()
        .rankUpdate(below, -1);
  }
  const Index left = matrix.rows() - first;
  return factorise_whole(matrix.block(first, first, left, left));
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
  if (a.size() * b.cols() <= kMostAtOnce) {
    if (a.size() * b.cols() > kMostAtOnce / 1000) allow_interrupt();
    return a.transpose() * b;
  }
  const Index most = std::max<Index>(8, kMostAtOnce / a.size());
  Matrix product(a.cols(), b.cols());
  for (Index j = 0; j < b.cols(); j += most) {
    allow_interrupt();
    const Index count = std::min(most, b.cols() - j);
    product.middleCols(j, count).noalias() =
        a.transpose() * b.middleCols(j, count);
  }
  return product;
}

}  // namespace hgibbs
