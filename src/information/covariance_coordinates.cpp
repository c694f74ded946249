#include "information/covariance_coordinates.h"

#include <cmath>

#include "glmm/covariance.h"

namespace hgibbs {
namespace {

// The lower Cholesky factor of the reported covariance; false if there is none.
bool reported_root(const double* values, Matrix& root) {
  const Eigen::Map<const Vector> sds(values, root.rows());
  const double* correlation = values + root.rows();
  root.setIdentity();
  for (Index i = 0; i < root.rows(); ++i) {
    for (Index j = 0; j < i; ++j) root(i, j) = *correlation++;
  }
  if (!(sds.minCoeff() > 0) || !cholesky(root)) return false;
  root = sds.asDiagonal() * root;
  return true;
}

// Gram-Schmidt on the rows, which never squares their condition number.
void write_coordinates(Matrix rows, double* out) {
  double* partial = out + rows.rows();
  for (Index i = 0; i < rows.rows(); ++i) {
    out[i] = std::log(rows.row(i).norm());
    for (Index j = 0; j < i; ++j) {
      const double along = rows.row(i).dot(rows.row(j));
      rows.row(i) -= along * rows.row(j);
      *partial++ = std::asinh(along / rows.row(i).norm());
    }
    rows.row(i).normalize();
  }
}

// Of the matrix by its coordinates, up to a constant.
double log_matrix_jacobian(const Covariance& sigma) {
  return sigma.log_jacobian +
         static_cast<double>(sigma.width()) * sigma.log_sd.sum();
}

}  // namespace

Matrix rebased_coordinates(const Matrix& coordinates, const Matrix& bases,
                           Index width, bool to_relative) {
  Matrix result(coordinates.rows() + 1, coordinates.cols());
  Covariance base(width);
  Covariance from(width);
  Covariance to(width);
  for (Index t = 0; t < coordinates.cols(); ++t) {
    base.set(&bases(0, t));
    from.set(&coordinates(0, t));
    base.work = to_relative ? invert_lower(base.root) : base.root;
    write_coordinates(base.work.lazyProduct(from.root), &result(0, t));
    to.set(&result(0, t));
    const double change = log_matrix_jacobian(to) - log_matrix_jacobian(from);
    result(coordinates.rows(), t) =
        (to_relative ? change : -change) +
        0.5 * static_cast<double>(width + 1) * log_determinant(base.root);
  }
  return result;
}

Matrix covariance_coordinates(const Matrix& reported, const Matrix& inverse) {
  const Index width = inverse.rows();
  Matrix result =
      Matrix::Constant(reported.rows() + 1, reported.cols(), std::nan(""));
  Matrix root(width, width);
  Covariance sigma(width);
  for (Index t = 0; t < reported.cols(); ++t) {
    if (!reported_root(&reported(0, t), root)) continue;
    write_coordinates(inverse.lazyProduct(root), &result(0, t));
    sigma.set(&result(0, t));
    // A matrix's Jacobian by its sds and correlations has each sd to the width.
    double log_sds = 0;
    for (Index i = 0; i < width; ++i) log_sds += std::log(reported(i, t));
    result(reported.rows(), t) =
        log_matrix_jacobian(sigma) - static_cast<double>(width) * log_sds;
  }
  return result;
}

}  // namespace hgibbs
