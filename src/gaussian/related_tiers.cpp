#include "gaussian/related_tiers.h"

#include <algorithm>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

constexpr Index kPanel = SparseCholesky::kPanel;
using PanelRow = Eigen::Matrix<double, kPanel, 1>;

// Calls visit(root, first unknown, end) for each tier.
template <class Visit>
void for_each_tier(const RelatedSystem& system,
                   const RelatedTiers::Roots& roots, Visit visit) {
  for (Index t = 0; t < length(system.tiers); ++t) {
    visit(roots[system.tiers[t]], system.first[t], system.first[t + 1]);
  }
}

// x = root' x, for a lower triangular root and elements `step` apart.
void multiply_by_upper(const Matrix& root, double* x, Index step) {
  for (Index r = 0; r < root.rows(); ++r) {
    double total = 0;
    for (Index k = r; k < root.rows(); ++k) total += root(k, r) * x[k * step];
    x[r * step] = total;
  }
}

}  // namespace

RelatedTiers::RelatedTiers(const RelatedSystem& system,
                           const simd::Kernels& kernels)
    : system_(system),
      factor_(*system.pattern, kernels),
      panels_(system.panels),
      solved_(panels_.size()),
      natural_(system.size()),
      placed_(system.size()) {}

void RelatedTiers::set_linear_term(const Effects& h) {
  gather_linear_term(h);
  double* column = &panels_[system_.panel_position(0, system_.border_size)];
  for (Index i = 0; i < system_.size(); ++i) column[i * kPanel] = natural_[i];
}

double RelatedTiers::eliminate(const Roots& roots, double* update) {
  factor_.values() = system_.prior;
  for (const auto& coupling : system_.couplings) add_coupling(coupling, roots);
  const double log_det = factor_.factorise() - system_.prior_log_det;
  Pacer pacer;
  for (Index at = 0; at < length(panels_); at += kPanel * system_.size()) {
    pacer.spend(static_cast<double>(system_.pattern->entries()));
    to_places<kPanel>(roots, &panels_[at], &solved_[at]);
    factor_.solve_lower_panel(&solved_[at]);
  }
  write_update(update);
  return log_det;
}

void RelatedTiers::add_coupling(const RelatedSystem::Coupling& coupling,
                                const Roots& roots) {
  const Matrix& left = roots[coupling.left];
  const Matrix& right = roots[coupling.right];
  const Index* positions = coupling.positions.data();
  const Index count = length(coupling.values);
  const Index area = left.rows() * right.rows();
  double* matrix = factor_.values().data();
  if (area == 1) {
    const double scale = left(0, 0) * right(0, 0);
    for (Index e = 0; e < count; ++e) {
      matrix[positions[e]] += scale * coupling.values[e];
    }
    return;
  }
  for (Index at = 0; at < count; at += area) {
    block_.assign(&coupling.values[at], &coupling.values[at] + area);
    for (Index c = 0; c < right.rows(); ++c) {
      multiply_by_upper(left, &block_[c * left.rows()], 1);
    }
    for (Index r = 0; r < left.rows(); ++r) {
      multiply_by_upper(right, &block_[r], left.rows());
    }
    for (Index e = 0; e < area; ++e) {
      const Index position = positions[at + e];
      if (position != RelatedSystem::kMirrored) matrix[position] += block_[e];
    }
  }
}

// R' times some linear terms, in the order of elimination.
template <int kWidth>
void RelatedTiers::to_places(const Roots& roots, const double* linear,
                             double* out) const {
  using Row = Eigen::Array<double, kWidth, 1>;
  const SparsePattern& pattern = *system_.pattern;
  for_each_tier(system_, roots, [&](const Matrix& root, Index at, Index end) {
    const Index width = root.rows();
    const auto row = [=](Index i) {
      return Eigen::Map<const Row>(linear + i * kWidth);
    };
    for (Index r = 0; r < width; ++r) {
      const double own = root(r, r);
      for (Index i = at + r; i < end; i += width) {
        Row total = own * row(i);
        for (Index k = r + 1; k < width; ++k) {
          total += root(k, r) * row(i + k - r);
        }
        Eigen::Map<Row>(out + pattern.place(i) * kWidth) = total;
      }
    }
  });
}

// Minus the cross-product of the solved panels: its upper triangle, by row.
void RelatedTiers::write_update(double* update) const {
  const Index order = system_.border_size + 1;
  Pacer pacer;
  for (Index r = 0; r < order; r += kPanel) {
    pacer.spend(static_cast<double>(system_.size() * (order - r)));
    for (Index c = r; c < order; c += kPanel) {
      const double* left = &solved_[system_.panel_position(0, r)];
      const double* right = &solved_[system_.panel_position(0, c)];
      Eigen::Matrix<double, kPanel, kPanel> block;
      block.setZero();
      for (Index i = 0; i < kPanel * system_.size(); i += kPanel) {
        const Eigen::Map<const PanelRow> row(right + i);
#pragma GCC unroll 4
        for (Index k = 0; k < kPanel; ++k) block.col(k) -= left[i + k] * row;
      }
      for (Index i = r; i < std::min(r + kPanel, order); ++i) {
        for (Index j = std::max(i, c); j < std::min(c + kPanel, order); ++j) {
          update[i * order - i * (i + 1) / 2 + j] = block(j - c, i - r);
        }
      }
    }
  }
}

// Adds or takes off L' times the mean of the unknowns, given the border.
void RelatedTiers::add_mean(double sign, const double* border) {
  const Index last = system_.border_size;
  for (Index c = 0; c <= last; c += kPanel) {
    PanelRow weights = PanelRow::Zero();
    for (Index j = c; j <= last && j < c + kPanel; ++j) {
      weights[j - c] = j == last ? sign : -sign * border[j];
    }
    const double* panel = &solved_[system_.panel_position(0, c)];
    for (Index i = 0; i < system_.size(); ++i) {
      placed_[i] += weights.dot(Eigen::Map<const PanelRow>(panel + i * kPanel));
    }
  }
}

void RelatedTiers::substitute(const Roots& roots, double sigma,
                              const double* border, Effects& x) {
  gather(x, placed_);
  as_vector(placed_) *= sigma;
  add_mean(1, border);
  factor_.solve_upper(placed_.data());
  const SparsePattern& pattern = *system_.pattern;
  for_each_tier(system_, roots, [&](const Matrix& root, Index at, Index end) {
    for (Index r = 0; r < root.rows(); ++r) {
      for (Index i = at; i < end; i += root.rows()) {
        double total = 0;
        for (Index k = 0; k <= r; ++k) {
          total += root(r, k) * placed_[pattern.place(i + k)];
        }
        natural_[i + r] = total;
      }
    }
  });
  if (!system_.is_rotated()) return scatter(natural_, 1, x);
  system_.unknowns_to_effects(natural_.data(), x[system_.tiers[0]].data());
}

void RelatedTiers::standardise(const Roots& roots, double sigma,
                               const double* border, Effects& x) {
  if (system_.is_rotated()) {
    system_.effects_to_unknowns(x[system_.tiers[0]].data(), natural_.data(),
                                placed_.data());
  } else {
    gather(x, natural_);
  }
  const SparsePattern& pattern = *system_.pattern;
  for_each_tier(system_, roots, [&](const Matrix& root, Index at, Index end) {
    for (Index r = 0; r < root.rows(); ++r) {
      const double inverse = 1 / root(r, r);
      for (Index i = at; i < end; i += root.rows()) {
        double& own = natural_[i + r];
        for (Index k = 0; k < r; ++k) own -= root(r, k) * natural_[i + k];
        placed_[pattern.place(i + r)] = own *= inverse;
      }
    }
  });
  factor_.multiply_upper(placed_.data());
  add_mean(-1, border);
  scatter(placed_, 1 / sigma, x);
}

void RelatedTiers::standardise_gradient(const Roots& roots, double sigma,
                                        Effects& x) {
  gather_linear_term(x);
  to_places<1>(roots, natural_.data(), placed_.data());
  factor_.solve_lower(placed_.data());
  scatter(placed_, sigma, x);
}

void RelatedTiers::gather_linear_term(const Effects& h) {
  if (!system_.is_rotated()) return gather(h, natural_);
  system_.rotate_linear_term(h[system_.tiers[0]].data(), natural_.data());
}

void RelatedTiers::gather(const Effects& x, Values& all) const {
  for (Index t = 0; t < length(system_.tiers); ++t) {
    const Values& own = x[system_.tiers[t]];
    std::copy(own.begin(), own.end(), all.begin() + system_.first[t]);
  }
}

void RelatedTiers::scatter(const Values& all, double scale, Effects& x) const {
  for (Index t = 0; t < length(system_.tiers); ++t) {
    Values& own = x[system_.tiers[t]];
    as_vector(own) =
        scale * as_vector(all).segment(system_.first[t], length(own));
  }
}

}  // namespace hgibbs
