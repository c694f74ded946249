#include "gaussian/relations.h"

#include <cmath>
#include <unordered_set>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

Design intercepts_only(Design design) {
  for (Factor& factor : design.factors) {
    factor.width = 1;
    factor.columns = nullptr;
  }
  return design;
}

// As if each level's columns were orthogonal, which whitening makes nearly so.
double sum_squared_correlations(const CrossProduct& product, Index left_width,
                                const Values& left_squares, Index right_width,
                                const Values& right_squares) {
  double total = 0;
  product.for_each_entry(
      [&](Index level, Index other, Index r, Index c, double value) {
        if (value == 0) return;
        total += square(value) / (left_squares[level * left_width + r] *
                                  right_squares[other * right_width + c]);
      });
  return total;
}

}  // namespace

// One pair's cells are held at a time, since each can be as large as the data.
Relations::Relations(const Design& design)
    : factor_count_(length(design.factors)),
      counts_(factor_count_ * factor_count_),
      shared_(counts_.size()) {
  const Design plain = intercepts_only(design);
  sizes_ = squares_by_level(plain);
  for (const Values& sizes : sizes_) {
    distinct_sizes_.push_back(
        length(std::unordered_set<double>(sizes.begin(), sizes.end())));
  }
  const Effects squares = squares_by_level(design);
  for (Index f = 1; f < factor_count_; ++f) {
    for (Index k = 0; k < f; ++k) {
      allow_interrupt();
      const Factor& left = design.factors[f];
      const Factor& right = design.factors[k];
      const Index here = f * factor_count_ + k;
      const Index mirror = k * factor_count_ + f;
      counts_[here] = {design, left, right, nullptr};
      shared_[here] = shared_[mirror] = sum_squared_correlations(
          counts_[here], left.width, squares[f], right.width, squares[k]);
      if (left.columns != nullptr || right.columns != nullptr) {
        counts_[here] = {plain, plain.factors[f], plain.factors[k], nullptr};
      }
      counts_[mirror] = counts_[here].transposed();
      counts_[here].keep_only_multiplication();
      counts_[mirror].keep_only_multiplication();
    }
  }
}

bool Relations::nested(Index child, Index parent) const {
  return child != parent && counts(child, parent).is_nested() &&
         (!counts(parent, child).is_nested() || child < parent);
}

// Power iteration. What the factors share with a common parent is taken out,
// because the parent is drawn with each of them.
double Relations::dependence(Index f, Index k) const {
  constexpr int kIterations = 8;
  const Index parent = finest_common_parent(f, k);
  const Values& size = sizes_[f];
  const Values& parent_size = sizes_[parent];
  Values parent_sum(parent_size.size());
  Values x(size.size());
  for (Index j = 0; j < length(x); ++j) {
    x[j] = std::sin(square(static_cast<double>(j + 1)));  // any irregular start
  }
  double norm = 0;
  for (int i = 0; i < kIterations; ++i) {
    allow_interrupt();
    x = shrunk_means(f, k, shrunk_means(k, f, x));
    counts(parent, f).multiply(x, parent_sum);
    norm = 0;
    for (Index j = 0; j < length(x); ++j) {
      const Index above = counts(f, parent).parent(j);
      x[j] -= parent_sum[above] / parent_size[above];
      norm += size[j] * square(x[j]);
    }
    norm = std::sqrt(norm);
    if (norm == 0) break;
    for (double& value : x) value /= norm;
  }
  return std::min(norm, 1.0);
}

Index Relations::finest_common_parent(Index f, Index k) const {
  Index finest = kCoefficients;
  for (Index parent = 1; parent < factor_count_; ++parent) {
    if (nested(f, parent) && nested(k, parent) &&
        sizes_[parent].size() > sizes_[finest].size()) {
      finest = parent;
    }
  }
  return finest;
}

// The mean of x in each level of the target, under a prior worth one row.
Values Relations::shrunk_means(Index target, Index source,
                               const Values& x) const {
  const Values& size = sizes_[target];
  Values means(size.size());
  counts(target, source).multiply(x, means);
  for (Index j = 0; j < length(means); ++j) means[j] /= size[j] + 1;
  return means;
}

}  // namespace hgibbs
