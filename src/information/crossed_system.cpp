#include "information/crossed_system.h"

#include <algorithm>

namespace hgibbs {
namespace {

Matrix precision_of(const Matrix& root) {
  const Matrix inverse = invert_lower(root);
  return cross_product(inverse, inverse);
}

}  // namespace

CrossedSystem::CrossedSystem(const Design& design, const double* weights,
                             const Group& group)
    : factors_(design.factors), group_(group), first_(factors_.size()) {
  const CrossProducts products(design, weights);
  const Index tier = group.tiers[0];
  const Index width = factors_[tier].width;
  levels_.assign(factors_[tier].levels,
                 {Matrix::Zero(width, width), {}, {}, {}, {}});
  products(tier, tier)
      .for_each_entry([&](Index j, Index /*same*/, Index r, Index c,
                          double value) { levels_[j].own(r, c) = value; });
  Index order = 0;
  for (const Index f : group.border) {
    first_[f] = order;
    order += factors_[f].size();
  }
  const auto column = [&](Index f, Index level, Index c) {
    return first_[f] + level * factors_[f].width + c;
  };
  products_.setZero(order, order);
  border_linear_.resize(order);
  for (const Index f : group.border) {
    products(tier, f).for_each_entry(
        [&](Index j, Index other, Index r, Index c, double /*value*/) {
          if (r == 0) levels_[j].columns.push_back(column(f, other, c));
        });
  }
  for (Level& level : levels_) {
    std::sort(level.columns.begin(), level.columns.end());
    level.solved = level.products.setZero(length(level.columns) + 1, width);
  }
  for (const Index f : group.border) {
    products(tier, f).for_each_entry(
        [&](Index j, Index other, Index r, Index c, double value) {
          const std::vector<Index>& met = levels_[j].columns;
          const auto place =
              std::lower_bound(met.begin(), met.end(), column(f, other, c));
          levels_[j].products(place - met.begin(), r) = value;
        });
    for (const Index k : group.border) {
      products(f, k).for_each_entry(
          [&](Index level, Index other, Index r, Index c, double value) {
            products_(column(f, level, r), column(k, other, c)) = value;
          });
    }
  }
}

void CrossedSystem::set_linear_term(const Effects& h) {
  const double* linear = h[group_.tiers[0]].data();
  for (Level& level : levels_) {
    for (Index r = 0; r < level.own.rows(); ++r) {
      level.products(length(level.columns), r) = *linear++;
    }
  }
  for (const Index f : group_.border) {
    border_linear_.segment(first_[f], length(h[f])) = as_vector(h[f]);
  }
}

double CrossedSystem::factorise(const EffectPrior& prior, double sigma) {
  const double scale = 1 / square(sigma);
  root_ = scale * products_;
  solved_ = scale * border_linear_;
  double total = add_border_prior(prior);
  const Matrix& tier_root = prior.roots[group_.tiers[0]];
  const Matrix precision = precision_of(tier_root);
  total -=
      0.5 * static_cast<double>(levels_.size()) * log_determinant(tier_root);
  for (Level& level : levels_) {
    if (!eliminate(level, precision, scale)) return kLogZero;
    total += 0.5 * (level.solved.bottomRows<1>().squaredNorm() -
                    log_determinant(level.root));
  }
  if (!cholesky(root_)) return kLogZero;
  solve_lower(root_, solved_.data());
  return finite_or_log_zero(
      total + 0.5 * (solved_.squaredNorm() - log_determinant(root_)));
}

// Gives the log of the prior's constant.
double CrossedSystem::add_border_prior(const EffectPrior& prior) {
  const CoefficientGaussian& b = prior.coefficients;
  root_.bottomRightCorner(b.shift.size(), b.shift.size()) += b.precision;
  solved_.tail(b.shift.size()) += b.shift;
  double total = b.log_constant;
  for (const Index f : group_.border) {
    if (f == kCoefficients) continue;
    const Matrix precision = precision_of(prior.roots[f]);
    const Index width = precision.rows();
    for (Index level = 0; level < factors_[f].levels; ++level) {
      const Index first = first_[f] + level * width;
      root_.block(first, first, width, width) += precision;
      total -= 0.5 * log_determinant(prior.roots[f]);
    }
  }
  return total;
}

bool CrossedSystem::eliminate(Level& level, const Matrix& precision,
                              double scale) {
  auto& [own, columns, products, root, solved] = level;
  const Index count = length(columns);
  root = scale * own + precision;
  if (!cholesky(root)) return false;
  for (Index r = 0; r < own.rows(); ++r) {
    solved.col(r) = (scale / root(r, r)) * products.col(r);
    for (Index q = 0; q < r; ++q) {
      solved.col(r) -= (root(r, q) / root(r, r)) * solved.col(q);
    }
    const double* x = &solved(0, r);
    for (Index a = 0; a < count; ++a) {
      const double value = x[a];
      solved_[columns[a]] -= value * x[count];
      double* target = &root_(0, columns[a]);
#pragma GCC unroll 4
      for (Index b = a; b < count; ++b) target[columns[b]] -= value * x[b];
    }
  }
  return true;
}

void CrossedSystem::from_standard(Effects& x) const {
  Vector border = solved_;
  for (const Index f : group_.border) {
    border.segment(first_[f], length(x[f])) += as_vector(x[f]);
  }
  solve_upper(root_, border.data());
  for (const Index f : group_.border) {
    as_vector(x[f]) = border.segment(first_[f], length(x[f]));
  }
  double* effects = x[group_.tiers[0]].data();
  for (const Level& level : levels_) {
    const Index count = length(level.columns);
    for (Index r = 0; r < level.root.rows(); ++r) {
      double mean = level.solved(count, r);
      for (Index a = 0; a < count; ++a) {
        mean -= level.solved(a, r) * border[level.columns[a]];
      }
      effects[r] += mean;
    }
    solve_upper(level.root, effects);
    effects += level.root.rows();
  }
}

}  // namespace hgibbs
