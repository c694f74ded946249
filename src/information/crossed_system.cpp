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
        [&](Index j, Index other, Index r, Index c, double value) {
          if (r == 0) levels_[j].columns.push_back(column(f, other, c));
          levels_[j].products.push_back(value);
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
  tier_linear_ = h[group_.tiers[0]];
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
  for (Index j = 0; j < length(levels_); ++j) {
    if (!eliminate(j, precision, scale)) return kLogZero;
    total +=
        0.5 * (levels_[j].solved.rightCols<1>().squaredNorm() -
               log_determinant(levels_[j].root) - log_determinant(tier_root));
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

bool CrossedSystem::eliminate(Index j, const Matrix& precision, double scale) {
  auto& [own, columns, products, root, solved] = levels_[j];
  const Index width = own.rows();
  const Index count = length(columns);
  root = scale * own + precision;
  if (!cholesky(root)) return false;
  Matrix both(width, count + 1);
  std::copy(products.begin(), products.end(), both.data());
  std::copy_n(&tier_linear_[j * width], width, &both(0, count));
  solved = (scale * invert_lower(root)).eval().lazyProduct(both);
  for (Index r = 0; r < width; ++r) {
    for (Index a = 0; a < count; ++a) {
      const double value = solved(r, a);
      solved_[columns[a]] -= value * solved(r, count);
      for (Index b = a; b < count; ++b) {
        const auto [low, high] = std::minmax(columns[a], columns[b]);
        root_(high, low) -= value * solved(r, b);
      }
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
    Eigen::Map<Vector> own(effects, level.root.rows());
    own += level.solved.rightCols<1>();
    for (Index a = 0; a < length(level.columns); ++a) {
      own -= level.solved.col(a) * border[level.columns[a]];
    }
    solve_upper(level.root, effects);
    effects += own.size();
  }
}

}  // namespace hgibbs
