// Dense matrices. Eigen's decompositions are slow to compile, so they are
// instantiated in one unit, behind these functions.
#ifndef HGIBBS_LINALG_DENSE_H
#define HGIBBS_LINALG_DENSE_H

#include "linalg/eigen.h"

#include "core.h"

namespace hgibbs {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

inline Eigen::Map<Vector> as_vector(Values& x) { return {x.data(), length(x)}; }
inline Eigen::Map<const Vector> as_vector(const Values& x) {
  return {x.data(), length(x)};
}

// Replaces the lower triangle with its Cholesky factor L. False if the matrix
// is not positive definite.
bool cholesky(Eigen::Ref<Matrix> matrix);

// The log of the product of `count` positive numbers that lie `step` apart.
double log_product(const double* x, Index count, Index step);

// These read only the lower triangle of `root`.
double log_determinant(const Eigen::Ref<const Matrix>& root);  // of L L'
void solve_lower(const Eigen::Ref<const Matrix>& root, double* x);
void solve_upper(const Eigen::Ref<const Matrix>& root, double* x);  // by L'
Matrix invert_lower(const Matrix& root);

// a'b
Matrix cross_product(const Eigen::Ref<const Matrix>& a,
                     const Eigen::Ref<const Matrix>& b);

}  // namespace hgibbs

#endif
