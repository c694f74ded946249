#include "gaussian/related_system.h"

#include <algorithm>
#include <utility>

#include "chain/memory.h"
#include "linalg/symmetric.h"
#include "linalg/tall.h"

namespace hgibbs {
namespace {

using Factors = std::vector<Index>;

constexpr double kFactorisationsPerVisit = 4;
constexpr Index kFewestRotated = 30;
constexpr Index kMostRotated = 10000;

Factors first_unknowns(const Design& design, const Factors& tiers) {
  Factors first{0};
  for (const Index f : tiers) {
    first.push_back(first.back() + design.factors[f].size());
  }
  return first;
}

// Calls visit(unknown, unknown, value) for one triangle of the prior precision.
template <class Visit>
void for_each_prior_entry(const Factor& factor, Index first, Visit visit) {
  if (!factor.related) {
    for (Index i = first; i < first + factor.size(); ++i) visit(i, i, 1.0);
    return;
  }
  const KnownPrecision& known = *factor.related;
  for (Index e = 0; e < known.entries; ++e) {
    for (Index c = 0; c < factor.width; ++c) {
      visit(first + known.rows[e] * factor.width + c,
            first + known.columns[e] * factor.width + c, known.values[e]);
    }
  }
}

// The same for the cross-products of tiers s and t.
template <class Visit>
void for_each_product(const Design& design, const CrossProducts& products,
                      const Factors& tiers, Index s, Index t, Visit visit) {
  const Factors first = first_unknowns(design, tiers);
  const Index rows = design.factors[tiers[s]].width;
  const Index columns = design.factors[tiers[t]].width;
  products(tiers[s], tiers[t])
      .for_each_entry(
          [&](Index level, Index other, Index r, Index c, double value) {
            visit(first[s] + level * rows + r, first[t] + other * columns + c,
                  value);
          });
}

SymmetricShape shape_of(const Design& design, const CrossProducts& products,
                        const Factors& tiers) {
  const Factors first = first_unknowns(design, tiers);
  SymmetricShape shape{first.back(), {}, {}};
  const auto add = [&](Index i, Index j, double /*value*/) {
    if (i != j) shape.add(i, j);
  };
  for (Index s = 0; s < length(tiers); ++s) {
    for_each_prior_entry(design.factors[tiers[s]], first[s], add);
    for (Index t = 0; t <= s; ++t) {
      for_each_product(design, products, tiers, s, t, add);
    }
  }
  return shape;
}

// The cost of a visit with a sparse factor, and with a rotation.
std::pair<double, double> visit_costs(const Design& design, const Group& group,
                                      const SparseOrder& order) {
  double columns = 1;
  for (const Index f : group.border) {
    columns += static_cast<double>(design.factors[f].size());
  }
  const auto size = static_cast<double>(order.place.size());
  const double border = 0.1 * square(columns) * (size + columns / 3);
  const double sparse = kFactorisationsPerVisit *
                        (order.cost + 0.3 * columns * order.entries + border);
  const Factor& top = design.factors[group.tiers[0]];
  if (length(group.tiers) > 1 || top.width > 1 || top.levels < kFewestRotated ||
      top.levels > kMostRotated) {
    return {sparse, HUGE_VAL};
  }
  // The last term is the decomposition, shared among a run's sweeps.
  return {sparse, kFactorisationsPerVisit * (15 * size + border) +
                      square(size) * (0.5 + 1e-3 * size)};
}

}  // namespace

bool is_related(const Design& design, const Group& group) {
  return std::any_of(group.tiers.begin(), group.tiers.end(), [&](Index f) {
    return design.factors[f].related.has_value();
  });
}

double RelatedSystem::cost(const Design& design, const CrossProducts& products,
                           const Group& group) {
  const auto [sparse, rotated] = visit_costs(
      design, group, SparseOrder(shape_of(design, products, group.tiers)));
  return std::min(sparse, rotated);
}

RelatedSystem::RelatedSystem(const Design& design,
                             const CrossProducts& products, const Group& group)
    : tiers(group.tiers), first(first_unknowns(design, tiers)) {
  const SymmetricShape shape = shape_of(design, products, tiers);
  SparseOrder order(shape);
  const auto [sparse, rotated] = visit_costs(design, group, order);
  if (rotated < sparse) {
    rotate(design.factors[tiers[0]], products(tiers[0], tiers[0]));
  } else {
    pattern.emplace(shape, std::move(order));
    fill_prior(design);
    fill_couplings(design, products);
  }
  fill_panels(design, products, group);
}

void RelatedSystem::fill_prior(const Design& design) {
  prior = large_zeros(pattern->entries());
  for (Index t = 0; t < length(tiers); ++t) {
    const Factor& factor = design.factors[tiers[t]];
    for_each_prior_entry(factor, first[t], [&](Index i, Index j, double value) {
      prior[pattern->position(i, j)] += value;
    });
    if (!factor.related) continue;
    prior_log_det +=
        static_cast<double>(factor.width) * factor.related->log_det;
  }
}

void RelatedSystem::fill_couplings(const Design& design,
                                   const CrossProducts& products) {
  for (Index s = 0; s < length(tiers); ++s) {
    for (Index t = 0; t <= s; ++t) {
      Coupling coupling{tiers[s], tiers[t], {}, {}};
      for_each_product(
          design, products, tiers, s, t, [&](Index i, Index j, double value) {
            coupling.values.push_back(value);
            coupling.positions.push_back(i < j ? kMirrored
                                               : pattern->position(i, j));
          });
      couplings.push_back(std::move(coupling));
    }
  }
}

void RelatedSystem::rotate(const Factor& factor, const CrossProduct& product) {
  const Index n = size();
  Values precision(n * n);
  for_each_prior_entry(factor, 0, [&](Index i, Index j, double value) {
    precision[std::min(i, j) * n + std::max(i, j)] += value;
  });
  basis_.resize(n * n);
  for (Index i = 0; i < n; ++i) basis_[i * n + i] = product.at(i, 0, 0);
  const Values diagonal = diagonalise(n, basis_, std::move(precision));
  rotated_ = &*factor.related;

  const SymmetricShape shape{n, {}, {}};
  pattern.emplace(shape, SparseOrder(shape));
  prior = large_zeros(pattern->entries());
  Coupling coupling{tiers[0], tiers[0], {}, {}};
  for (Index i = 0; i < n; ++i) {
    coupling.values.push_back(std::max(diagonal[i], 0.0));
    coupling.positions.push_back(pattern->position(i, i));
    prior[coupling.positions.back()] = 1;
  }
  couplings.push_back(std::move(coupling));
}

void RelatedSystem::fill_panels(const Design& design,
                                const CrossProducts& products,
                                const Group& group) {
  for (const Index k : group.border) border_size += design.factors[k].size();
  Matrix columns = Matrix::Zero(size(), border_size);
  Index offset = 0;
  for (const Index k : group.border) {
    const Factor& source = design.factors[k];
    for (Index t = 0; t < length(tiers); ++t) {
      const Index width = design.factors[tiers[t]].width;
      products(tiers[t], k)
          .for_each_entry(
              [&](Index level, Index other, Index r, Index c, double value) {
                columns(first[t] + level * width + r,
                        offset + other * source.width + c) = value;
              });
    }
    offset += source.size();
  }
  if (is_rotated()) {
    columns = cross_product(
        Eigen::Map<const Matrix>(basis_.data(), size(), size()), columns);
  }
  constexpr Index kPanel = SparseCholesky::kPanel;
  panels.resize((border_size / kPanel + 1) * kPanel * size());
  for (Index c = 0; c < border_size; ++c) {
    for (Index i = 0; i < size(); ++i) {
      panels[panel_position(i, c)] = columns(i, c);
    }
  }
}

void RelatedSystem::unknowns_to_effects(const double* unknowns,
                                        double* effects) const {
  combine_columns({basis_.data(), size(), size()}, unknowns, 0, size(),
                  effects);
}

// The inverse of the basis V is V' Q.
void RelatedSystem::effects_to_unknowns(const double* effects, double* unknowns,
                                        double* work) const {
  std::fill_n(work, size(), 0);
  for (Index e = 0; e < rotated_->entries; ++e) {
    const Index i = rotated_->rows[e];
    const Index j = rotated_->columns[e];
    work[i] += rotated_->values[e] * effects[j];
    if (i != j) work[j] += rotated_->values[e] * effects[i];
  }
  rotate_linear_term(work, unknowns);
}

void RelatedSystem::rotate_linear_term(const double* h, double* rotated) const {
  const Eigen::Map<const Matrix> basis(basis_.data(), size(), size());
  for (Index j = 0; j < size(); ++j) {
    rotated[j] = basis.col(j).dot(Eigen::Map<const Vector>(h, size()));
  }
}

}  // namespace hgibbs
