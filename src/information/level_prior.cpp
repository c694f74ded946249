#include "information/level_prior.h"

#include <algorithm>

namespace hgibbs {

template <class Visit>
void LevelPrior::for_each_entry(Visit visit) const {
  const KnownPrecision& known = *factor_.related;
  for (Index k = 0; k < known.entries; ++k) {
    visit(known.rows[k], known.columns[k], known.values[k]);
    if (known.rows[k] == known.columns[k]) continue;
    visit(known.columns[k], known.rows[k], known.values[k]);
  }
}

LevelPrior::LevelPrior(const Factor& factor, const simd::Kernels& kernels)
    : factor_(factor) {
  if (!factor.related) return;
  log_det_ = factor.related->log_det;
  const Index first = factor.reported_levels();
  if (first == factor.levels) return;
  SymmetricShape shape{factor.levels - first, {}, {}};
  for_each_entry([&](Index i, Index j, double /*value*/) {
    if (i >= j && j >= first) shape.add(i - first, j - first);
  });
  const SparsePattern& pattern = pattern_.emplace(shape, SparseOrder(shape));
  Values& values = unreported_.emplace(pattern, kernels).values();
  for_each_entry([&](Index i, Index j, double value) {
    if (i < j || j < first) return;
    values[pattern.position(i - first, j - first)] += value;
  });
  log_det_ -= unreported_->factorise();
}

// At their mean given the others, the quadratic form is that of the margin.
void LevelPrior::fill_unreported(Eigen::Map<Matrix>& effects) const {
  const Index first = factor_.reported_levels();
  for (Index r = 0; r < factor_.width; ++r) {
    Values pull(pattern_->size());
    for_each_entry([&](Index i, Index j, double value) {
      if (i < first || j >= first) return;
      pull[pattern_->place(i - first)] -= value * effects(r, j);
    });
    unreported_->solve_lower(pull.data());
    unreported_->solve_upper(pull.data());
    for (Index i = first; i < factor_.levels; ++i) {
      effects(r, i) = pull[pattern_->place(i - first)];
    }
  }
}

void LevelPrior::set_effects(Values effects) {
  Eigen::Map<Matrix> x(effects.data(), factor_.width, factor_.levels);
  if (!factor_.related) {
    scatter_ = x.lazyProduct(x.transpose());
    return;
  }
  if (unreported_) fill_unreported(x);
  Matrix weighted = Matrix::Zero(x.rows(), x.cols());
  for_each_entry([&](Index i, Index j, double value) {
    for (Index r = 0; r < x.rows(); ++r) weighted(r, i) += value * x(r, j);
  });
  scatter_ = x.lazyProduct(weighted.transpose());
}

double LevelPrior::log_density(const Matrix& root) const {
  const auto levels = static_cast<double>(factor_.reported_levels());
  const auto width = static_cast<double>(factor_.width);
  const Matrix inverse = invert_lower(root);
  return 0.5 * (width * (log_det_ - levels * kLogTwoPi) -
                levels * log_determinant(root) -
                inverse.lazyProduct(scatter_).cwiseProduct(inverse).sum());
}

}  // namespace hgibbs
