#include "linalg/tall.h"

#include <algorithm>
#include <cmath>

#include "linalg/eigen.h"

namespace hgibbs {
namespace {

using Column = Eigen::Map<const Eigen::ArrayXd>;
using SliceColumn = Eigen::Map<Eigen::Array<double, kSliceRows, 1>>;

}  // namespace

TallRoot::TallRoot(const Tall& x, const double* means)
    : x_(x),
      means_(means),
      slice_(kSliceRows * x.columns),
      root_(x.columns * x.columns) {
  for (Index j = 0; j < x.columns; ++j) {
    const double most = Column(x.values + j * x.rows, x.rows).abs().maxCoeff();
    scales_.push_back(std::ldexp(1, std::ilogb(std::max(most, 1e-300))));
  }
}

void TallRoot::add_slice(Index first_row, const double* weights) {
  const Index count = std::min(kSliceRows, x_.rows - first_row);
  Eigen::ArrayXd roots;
  if (weights != nullptr) roots = Column(weights, count).sqrt();
  for (Index j = 0; j < x_.columns; ++j) {
    const Column source(x_.values + j * x_.rows + first_row, count);
    SliceColumn column(&slice_[j * kSliceRows]);
    column.head(count) = (source - means_[j]) * (1 / scales_[j]);
    if (weights != nullptr) column.head(count) *= roots;
    column.tail(kSliceRows - count).setZero();
  }
  for (Index j = 0; j < x_.columns; ++j) reflect(j);
}

// Moves the slice's column j into the triangle's diagonal.
void TallRoot::reflect(Index j) {
  const SliceColumn below(&slice_[j * kSliceRows]);
  const double squares = below.square().sum();
  if (squares < 1e-200) return;  // what rounding has left of a dependent column
  double& diagonal = root_[j * x_.columns + j];
  const double norm =
      std::copysign(std::sqrt(square(diagonal) + squares), diagonal);
  const double head = diagonal + norm;
  diagonal = -norm;
  for (Index k = j + 1; k < x_.columns; ++k) {
    SliceColumn other(&slice_[k * kSliceRows]);
    double& top = root_[k * x_.columns + j];
    const double step = (head * top + (below * other).sum()) / (head * norm);
    top -= step * head;
    other -= step * below;
  }
}

void TallRoot::write(double* root) const {
  for (Index i = 0; i < length(root_); ++i) {
    root[i] = root_[i] * scales_[i / x_.columns];
  }
}

void combine_columns(const Tall& x, const double* weights, Index first,
                     Index count, double* out) {
  const auto term = [=](Index j) {
    return Column(x.values + j * x.rows + first, count) * weights[j];
  };
  Eigen::Map<Eigen::ArrayXd> total(out, count);
  total.setZero();
  Index j = 0;
  for (; j + 4 <= x.columns; j += 4) {
    total += (term(j) + term(j + 1)) + (term(j + 2) + term(j + 3));
  }
  for (; j < x.columns; ++j) total += term(j);
}

void multiply_slice(const Tall& x, const Tall& basis, Index first_row,
                    double* product) {
  for (Index k = 0; k < basis.columns; ++k) {
    const double* weights = basis.values + k * basis.rows;
    Index used = basis.rows;  // a basis is usually triangular
    while (used > 0 && weights[used - 1] == 0) --used;
    combine_columns({x.values, x.rows, used}, weights, first_row,
                    std::min(kSliceRows, x.rows - first_row),
                    product + k * x.rows + first_row);
  }
}

}  // namespace hgibbs
