#include "gaussian/relations.h"

#include <cmath>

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
double sum_squared_correlations(const CrossProducts& products, Index f,
                                Index k) {
  const CrossProduct& left = products(f, f);
  const CrossProduct& right = products(k, k);
  double total = 0;
  products(f, k).for_each_entry(
      [&](Index level, Index other, Index r, Index c, double value) {
        if (value == 0) return;
        total += square(value) / left.at(left.begin(level), r, r) /
                 right.at(right.begin(other), c, c);
      });
  return total;
}

}  // namespace

Relations::Relations(const Design& design)
    : factor_count_(length(design.factors)),
      counts_(intercepts_only(design), nullptr) {
  const CrossProducts products(design, nullptr);
  for (Index f = 0; f < factor_count_; ++f) {
    for (Index k = 0; k < factor_count_; ++k) {
      shared_.push_back(sum_squared_correlations(products, f, k));
    }
  }
}

bool Relations::nested(Index child, Index parent) const {
  const Index cells = counts_(child, parent).cells();
  return cells == counts_(child, parent).levels() &&
         (cells > counts_(parent, child).levels() || child < parent);
}

// Power iteration. What the factors share with a common parent is taken out,
// because the parent is drawn with each of them.
double Relations::dependence(Index f, Index k) const {
  constexpr int kIterations = 8;
  const Index parent = finest_common_parent(f, k);
  const Values size = sizes(f);
  const Values parent_size = sizes(parent);
  Values parent_sum(parent_size.size());
  Values x(size.size());
  for (Index j = 0; j < length(x); ++j) {
    x[j] = std::sin(square(static_cast<double>(j + 1)));  // any irregular start
  }
  double norm = 0;
  for (int i = 0; i < kIterations; ++i) {
    x = shrunk_means(f, k, shrunk_means(k, f, x));
    counts_(parent, f).multiply(x, parent_sum);
    norm = 0;
    for (Index j = 0; j < length(x); ++j) {
      const Index above = counts_(f, parent).parent(j);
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
        cells(parent, parent) > cells(finest, finest)) {
      finest = parent;
    }
  }
  return finest;
}

Values Relations::sizes(Index factor) const {
  Values result(counts_(factor, kCoefficients).levels());
  counts_(factor, kCoefficients).multiply({1.0}, result);
  return result;
}

// The mean of x in each level of the target, under a prior worth one row.
Values Relations::shrunk_means(Index target, Index source,
                               const Values& x) const {
  const Values size = sizes(target);
  Values means(size.size());
  counts_(target, source).multiply(x, means);
  for (Index j = 0; j < length(means); ++j) means[j] /= size[j] + 1;
  return means;
}

}  // namespace hgibbs
