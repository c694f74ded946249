#include "distributions/cholesky.h"

#include <algorithm>
#include <string>
#include <utility>

#include "distributions/domain.h"
#include "linalg/dense.h"

namespace hgibbs {
namespace {

Eigen::Map<const Matrix> as_matrix(const Input& lower) {
  return {lower.begin(), lower.rows(), lower.rows()};
}

// Column j of L, and the vector x, from row `first` down.
auto below(const Input& lower, Index first, Index j) {
  return Eigen::Map<const Vector>(&lower(first, j), lower.rows() - first);
}

auto rest(const Input& lower, Index first, double* x) {
  return Eigen::Map<Vector>(x + first, lower.rows() - first);
}

}  // namespace

bool is_symmetric(const Input& matrix, Index order) {
  const Input a(matrix.begin(), Shape{order, order, true});
  for (Index j = 0; j < order; ++j) {
    for (Index i = 0; i < j; ++i) {
      const double scale =
          std::sqrt(std::abs(a(i, i))) * std::sqrt(std::abs(a(j, j))) +
          std::abs(a(i, j));
      if (!(std::abs(a(i, j) - a(j, i)) <= 1e-6 * scale)) return false;
    }
  }
  return true;
}

void multiply_lower(const Input& lower, double* x) {
  for (Index j = lower.rows() - 1; j >= 0; --j) {
    const double weight = std::exchange(x[j], 0);
    rest(lower, j, x) += weight * below(lower, j, j);
  }
}

void multiply_transposed(const Input& lower, double* x) {
  for (Index j = 0; j < lower.rows(); ++j) {
    x[j] = below(lower, j, j).dot(rest(lower, j, x));
  }
}

void multiply_inverse(const Input& lower, double* x) {
  solve_lower(as_matrix(lower), x);
}

void multiply_inverse_transposed(const Input& lower, double* x) {
  solve_upper(as_matrix(lower), x);
}

bool Cholesky::try_factorise(const Input& matrix, Index order) {
  if (std::equal(matrix.begin(), matrix.end(), matrix_.begin(),
                 matrix_.end())) {
    return true;
  }
  matrix_.clear();
  order_ = order;
  lower_.assign(matrix.begin(), matrix.end());
  Eigen::Map<Matrix> factor(lower_.data(), order, order);
  if (!factor.allFinite() || !is_symmetric(matrix, order) ||
      !cholesky(factor)) {
    return false;
  }
  for (Index j = 1; j < order; ++j) std::fill_n(&factor(0, j), j, 0.0);
  matrix_.assign(matrix.begin(), matrix.end());
  return true;
}

void Cholesky::factorise(const char* name, const Input& matrix, Index order) {
  const bool fits = matrix.rows() == order && matrix.columns() == order;
  if (fits && try_factorise(matrix, order)) return;
  require(name, domain::kFinite, matrix);
  const std::string size = std::to_string(order);
  const std::string wanted = !fits ? "a " + size + " x " + size + " matrix"
                             : is_symmetric(matrix, order) ? "positive definite"
                                                           : "symmetric";
  throw Refusal("`" + std::string(name) + "` must be " + wanted + ".");
}

double Cholesky::log_determinant() const {
  return hgibbs::log_determinant(as_matrix(lower()));
}

}  // namespace hgibbs
