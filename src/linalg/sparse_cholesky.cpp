#include "linalg/sparse_cholesky.h"

#include <algorithm>
#include <utility>

#include "chain/interrupt.h"
#include "chain/memory.h"
#include "linalg/dense.h"

namespace hgibbs {
namespace {

constexpr double kLongFactorisation = 1e6;  // in nanoseconds
constexpr Index kPollColumns = 256;

}  // namespace

SparsePattern::SparsePattern(const SymmetricShape& shape, SparseOrder order)
    : order_(std::move(order)) {
  if (!order_.is_feasible()) {
    throw Refusal(
        "The levels in `cov` are too densely connected: the factor of their "
        "precision would have over 200 million entries. Leave out levels that "
        "have no rows and connect none that do, or fit fewer.");
  }
  rows_ = head_rows(shape, order_);
  updates_ = Lists<Stretch>::of(size(), [&](auto add) {
    Pacer pacer;
    for (Index j = 0; j < order_.head; ++j) {
      const std::int32_t end = rows_.starts[j + 1];
      pacer.spend(end - rows_.starts[j]);
      for (std::int32_t at = rows_.starts[j] + 1; at < end; ++at) {
        add(rows_.items[at], Stretch{at, end});
      }
    }
  });
}

Index SparsePattern::position(Index a, Index b) const {
  const auto [j, i] = std::minmax(order_.place[a], order_.place[b]);
  if (j >= order_.head) return tail_origin(j) + i;
  return std::lower_bound(rows_.begin(j), rows_.end(j), i) - rows_.begin(0);
}

SparseCholesky::SparseCholesky(const SparsePattern& pattern,
                               const simd::Kernels& kernels)
    : pattern_(pattern),
      kernels_(kernels),
      values_(large_zeros(pattern.entries())),
      inverse_diagonal_(pattern.size()),
      column_(pattern.size()) {}

inline void SparseCholesky::subtract_updates(Index j, double* column) const {
  const std::int32_t* rows = pattern_.rows_.items.data();
  const double* values = values_.data();
  const auto* last = pattern_.updates_.end(j);
  for (const auto* below = pattern_.updates_.begin(j); below != last; ++below) {
    const double multiple = values[below->first];
    for (Index at = below->first; at < below->end; ++at) {
      column[rows[at]] -= multiple * values[at];
    }
  }
}

double SparseCholesky::factorise() {
  const Index head = pattern_.order_.head;
  const auto& [starts, rows] = pattern_.rows_;
  double* values = values_.data();
  double* column = column_.data();
  const bool is_long = pattern_.order_.cost > kLongFactorisation;
  for (Index j = 0; j < head; ++j) {
    if (is_long && j % kPollColumns == 0) allow_interrupt();
    subtract_updates(j, column);
    const double pivot = values[starts[j]] + column[j];
    const double inverse = inverse_diagonal_[j] = 1 / std::sqrt(pivot);
    for (Index at = starts[j]; at < starts[j + 1]; ++at) {
      values[at] = inverse * (values[at] + std::exchange(column[rows[at]], 0));
    }
  }
  for (Index j = head; j < pattern_.size(); ++j) {
    if (is_long) allow_interrupt();
    subtract_updates(j, values + pattern_.tail_origin(j));
  }
  Eigen::Map<Matrix> tail(values + length(rows), pattern_.tail(),
                          pattern_.tail());
  kernels_.cholesky(tail.data(), tail.rows());
  as_vector(inverse_diagonal_).tail(tail.rows()) =
      tail.diagonal().cwiseInverse();
  return -2 * log_product(inverse_diagonal_.data(), pattern_.size(), 1);
}

template <int kWidth>
void SparseCholesky::solve_lower(double* x) const {
  using Row = Eigen::Array<double, kWidth, 1>;
  const auto row = [x](Index i) { return Eigen::Map<Row>(x + i * kWidth); };
  const Index head = pattern_.order_.head;
  const Index size = pattern_.size();
  const std::int32_t* starts = pattern_.rows_.starts.data();
  const std::int32_t* rows = pattern_.rows_.items.data();
  const double* values = values_.data();
  const double* inverse = inverse_diagonal_.data();
  for (Index j = 0; j < head; ++j) {
    const Row solved = row(j) *= inverse[j];
    for (Index at = starts[j] + 1, end = starts[j + 1]; at < end; ++at) {
      row(rows[at]) -= values[at] * solved;
    }
  }
  for (Index j = head; j < size; ++j) {
    const Row solved = row(j) *= inverse[j];
    const double* column = values + pattern_.tail_origin(j);
    if constexpr (kWidth == 1) {
      Eigen::Map<Vector>(x + j + 1, size - j - 1) -=
          solved[0] * Eigen::Map<const Vector>(column + j + 1, size - j - 1);
    } else {
      for (Index i = j + 1; i < size; ++i) row(i) -= column[i] * solved;
    }
  }
}

void SparseCholesky::solve_lower(double* x) const { solve_lower<1>(x); }

void SparseCholesky::solve_lower_panel(double* x) const {
  solve_lower<kPanel>(x);
}

inline double SparseCholesky::dot_below_diagonal(Index j,
                                                 const double* x) const {
  if (j >= pattern_.order_.head) {
    const auto below = [&](const double* column) {
      return Eigen::Map<const Vector>(column + j + 1, pattern_.size() - j - 1);
    };
    return below(values_.data() + pattern_.tail_origin(j)).dot(below(x));
  }
  const auto& [starts, rows] = pattern_.rows_;
  double total = 0;
  for (Index at = starts[j] + 1; at < starts[j + 1]; ++at) {
    total += values_[at] * x[rows[at]];
  }
  return total;
}

void SparseCholesky::solve_upper(double* x) const {
  for (Index j = pattern_.size() - 1; j >= 0; --j) {
    x[j] = (x[j] - dot_below_diagonal(j, x)) * inverse_diagonal_[j];
  }
}

void SparseCholesky::multiply_upper(double* x) const {
  for (Index j = 0; j < pattern_.size(); ++j) {
    x[j] = x[j] / inverse_diagonal_[j] + dot_below_diagonal(j, x);
  }
}

}  // namespace hgibbs
