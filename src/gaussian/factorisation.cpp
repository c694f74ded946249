#include "gaussian/factorisation.h"

#include <cmath>

namespace hgibbs {

Factorisation::Factorisation(const GaussianSystem& system)
    : system_(system), tiers_(system.layout.tiers) {
  const Layout& layout = system.layout;
  const Index order = layout.border_size + 1;
  for (const Factor& factor : system.factors) {
    roots_.emplace_back(factor.width, factor.width);
  }
  if (system.related) related_.emplace(*system.related, *system.kernels);
  class_squares_.resize(system.equal_levels.classes());
  if (class_squares_.empty()) {
    linear_ = values_ = simd::Buffer(layout.value_size);
    factor_ = simd::Buffer(layout.factor_size);
  }
  update_.resize(order * (order + 1) / 2);
  parts_.assign(layout.part_count(),
                {simd::Buffer(layout.front_room()),
                 simd::Buffer(layout.lanes * layout.front_size), update_, 0});
  border_linear_.resize(layout.border_size);
  border_.resize(order, order);
  border_values_.resize(layout.border_size);
}

void Factorisation::set_linear_term(const Effects& h) {
  eliminated_ = false;
  if (!class_squares_.empty()) {
    system_.equal_levels.sum_squares(h[system_.group.tiers[0]], class_squares_);
    return;
  }
  if (related_) related_->set_linear_term(h);
  pack(h, 1, linear_.data());
  for (const Index f : system_.group.border) {
    border_linear_.segment(system_.border_row(f), length(h[f])) =
        as_vector(h[f]);
  }
}

double Factorisation::factorise(const EffectPrior& prior, double sigma) {
  sigma_ = sigma;
  eliminate_tiers(prior, sigma);
  for (const Index f : system_.group.border) {
    if (f != kCoefficients) roots_[f] = prior.roots[f] / sigma;
  }
  assemble_border();
  const Index size = system_.layout.border_size;
  double result = -0.5 * tiers_log_det_;
  double explained = -border_(size, size);
  if (size > 0) {
    result += add_border_prior(prior.coefficients);
    auto root = border_.topLeftCorner(size, size);
    if (!cholesky(root)) return kLogZero;
    solve_lower(root, &border_(0, size));
    result -= 0.5 * log_determinant(root);
    explained += border_.col(size).head(size).squaredNorm();
  }
  result += 0.5 * explained / square(sigma);
  return finite_or_log_zero(result);
}

// A move of the border's variances alone finds this done already.
void Factorisation::eliminate_tiers(const EffectPrior& prior, double sigma) {
  for (const Index f : system_.group.tiers) {
    if (eliminated_ && roots_[f] == prior.roots[f] / sigma) continue;
    roots_[f] = prior.roots[f] / sigma;
    eliminated_ = false;
  }
  if (eliminated_) return;
  eliminated_ = true;
  if (related_) {
    tiers_log_det_ = related_->eliminate(roots_, update_.data());
    return;
  }
  for (Index t = 0; t < length(tiers_); ++t) {
    tiers_[t].root = roots_[system_.group.tiers[t]].data();
  }
  if (class_squares_.empty()) return eliminate_parts();
  tiers_log_det_ = system_.equal_levels.eliminate(*tiers_[0].root,
                                                  class_squares_, update_[0]);
}

void Factorisation::eliminate_parts() {
  for_each_chunk(length(parts_), [&](Index p) {
    parts_[p].log_det = system_.kernels->eliminate(
        elimination(p), system_.layout.border_size + 1,
        parts_[p].update.data());
  });
  tiers_log_det_ = 0;
  as_vector(update_).setZero();
  for (const Part& part : parts_) {
    tiers_log_det_ += part.log_det;
    as_vector(update_) += as_vector(part.update);
  }
}

void Factorisation::from_standard(Effects& x) {
  const Index size = system_.layout.border_size;
  gather_border(x);
  auto border = as_vector(border_values_);
  border = sigma_ * border + border_.col(size).head(size);
  solve_upper(border_.topLeftCorner(size, size), border.data());
  for (const Index f : system_.group.border) {
    const Factor& factor = system_.factors[f];
    Eigen::Map<Matrix> spherical(border.data() + system_.border_row(f),
                                 factor.width, factor.levels);
    Eigen::Map<Matrix> effects(x[f].data(), factor.width, factor.levels);
    if (f == kCoefficients) {
      effects = spherical;
    } else {
      spherical = effects.noalias() = roots_[f].lazyProduct(spherical);
    }
  }

  if (related_) related_->substitute(roots_, sigma_, border.data(), x);
  pack(x, sigma_, values_.data());
  for_each_chunk(length(parts_), [&](Index p) {
    system_.kernels->substitute(elimination(p), border.data(), size);
  });
  unpack(1, x);
}

void Factorisation::to_standard(Effects& x) {
  const Index size = system_.layout.border_size;
  gather_border(x);
  auto border = as_vector(border_values_);
  if (related_) related_->standardise(roots_, sigma_, border.data(), x);
  pack(x, 1, values_.data());
  for_each_chunk(length(parts_), [&](Index p) {
    system_.kernels->standardise(elimination(p), border.data(), size);
  });
  unpack(1 / sigma_, x);

  for (const Index f : system_.group.border) {
    if (f == kCoefficients) continue;
    for (Index at = 0; at < length(x[f]); at += roots_[f].rows()) {
      solve_lower(roots_[f], &border[system_.border_row(f) + at]);
    }
  }
  for (const Index f : system_.group.border) {
    Index row = system_.border_row(f);
    for (double& z : x[f]) {
      const Index rest = size - row;
      z = (border_.col(row).segment(row, rest).dot(border.tail(rest)) -
           border_(row, size)) /
          sigma_;
      ++row;
    }
  }
}

void Factorisation::gather_border(const Effects& x) {
  for (const Index f : system_.group.border) {
    std::copy(x[f].begin(), x[f].end(),
              border_values_.begin() + system_.border_row(f));
  }
}

void Factorisation::unpack(double scale, Effects& x) const {
  const double* packed = values_.data();
  for (Index t = 0; t < length(tiers_); ++t) {
    double* effects = x[system_.group.tiers[t]].data();
    system_.layout.for_each_value(
        t, [=](Index i, Index place) { effects[i] = scale * packed[place]; });
  }
}

simd::Elimination Factorisation::elimination(Index part) {
  const Layout& layout = system_.layout;
  const Layout::Part& first = layout.parts[part];
  const Layout::Part& end = layout.parts[part + 1];
  return {tiers_.data(),
          &layout.runs[first.run],
          end.run - first.run,
          layout.front_size,
          system_.panels.data() + first.panel,
          linear_.data() + first.value,
          parts_[part].front.data(),
          factor_.data() + first.factor,
          end.factor - first.factor,
          values_.data() + first.value,
          end.value - first.value,
          parts_[part].known.data()};
}

// The border's data with the tiers eliminated, in spherical unknowns.
void Factorisation::assemble_border() {
  const Index size = system_.layout.border_size;
  const bool has_wide_roots = find_border_scales();
  const double* scales = border_scales_.data();
  const double* update = update_.data();
  for (Index r = 0; r < size; ++r) {
    for (Index c = r; c < size; ++c) {
      border_(r, c) = border_(c, r) =
          (system_.border(c, r) + *update++) * scales[r] * scales[c];
    }
    border_(r, size) = border_(size, r) =
        (border_linear_[r] + *update++) * scales[r];
  }
  border_(size, size) = *update;
  if (!has_wide_roots) return;
  apply_roots_to_border_columns();
  border_.transposeInPlace();
  apply_roots_to_border_columns();
}

// A root of one column only scales, which needs no pass of its own. Gives
// whether any other root is left to apply.
bool Factorisation::find_border_scales() {
  border_scales_.assign(system_.layout.border_size, 1);
  bool has_wide_roots = false;
  for (const Index f : system_.group.border) {
    if (f == kCoefficients) continue;
    if (roots_[f].cols() > 1) {
      has_wide_roots = true;
    } else {
      std::fill_n(border_scales_.begin() + system_.border_row(f),
                  system_.factors[f].levels, roots_[f](0, 0));
    }
  }
  return has_wide_roots;
}

void Factorisation::apply_roots_to_border_columns() {
  for (const Index f : system_.group.border) {
    if (f == kCoefficients || roots_[f].cols() == 1) continue;
    const Matrix& root = roots_[f];
    for (Index level = 0; level < system_.factors[f].levels; ++level) {
      auto columns = border_.middleCols(
          system_.border_row(f) + level * root.cols(), root.cols());
      for (Index c = 0; c < root.cols(); ++c) {
        columns.col(c) *= root(c, c);
        for (Index k = c + 1; k < root.cols(); ++k) {
          columns.col(c) += root(k, c) * columns.col(k);
        }
      }
    }
  }
}

// Gives the log of the prior's constant.
double Factorisation::add_border_prior(
    const CoefficientGaussian& coefficients) {
  const Index first = system_.border_row(kCoefficients);
  const Index width = coefficients.shift.size();
  const double variance = square(sigma_);
  border_.diagonal().head(first).array() += 1;
  border_.block(first, first, width, width) +=
      variance * coefficients.precision;
  border_.col(first + width).segment(first, width) +=
      variance * coefficients.shift;
  return coefficients.log_constant +
         static_cast<double>(width) * std::log(sigma_);
}

void Factorisation::pack(const Effects& x, double scale, double* packed) const {
  for (Index t = 0; t < length(tiers_); ++t) {
    const double* effects = x[system_.group.tiers[t]].data();
    system_.layout.for_each_value(
        t, [=](Index i, Index place) { packed[place] = scale * effects[i]; });
  }
}

}  // namespace hgibbs
