#include "gaussian/system.h"

namespace hgibbs {

GaussianSystem::GaussianSystem(const Design& design,
                               const CrossProducts& products,
                               const Group& members,
                               const simd::Kernels& vector_kernels)
    : factors(design.factors),
      group(members),
      kernels(&vector_kernels),
      layout(design, products,
             is_related(design, members) ? Group{{}, members.border} : members,
             vector_kernels.lanes),
      panels(layout.panel_size),
      border(Matrix::Zero(layout.border_size, layout.border_size)) {
  if (is_related(design, group)) related.emplace(design, products, group);
  const std::vector<Index> order = group.factors();
  for (Index t = 0; t < length(layout.tiers); ++t) {
    for (Index later = t; later < length(order); ++later) {
      fill_panels(t, order[later], products(order[t], order[later]));
    }
  }
  for (const Index target : group.border) {
    for (const Index source : group.border) {
      fill_border(target, source, products(target, source));
    }
  }
}

void GaussianSystem::fill_panels(Index tier, Index source,
                                 const CrossProduct& product) {
  const simd::Tier& shape = layout.tiers[tier];
  const Index width = factors[source].width;
  const Index first =
      layout.first_column[source] - layout.first_column[group.tiers[tier]];
  // The front holds every level of a border factor, but one of an ancestor.
  const Index level_stride = border_row(source) >= 0 ? width : 0;
  product.for_each_entry(
      [&](Index level, Index other, Index r, Index c, double value) {
        const Index column = first + other * level_stride + c;
        if (column < r) return;
        const Index entry = r * (shape.reach - 1) - r * (r + 1) / 2 + column;
        panels.data()[layout.places[tier].panel[level] + entry * layout.lanes] =
            value;
      });
}

void GaussianSystem::fill_border(Index target, Index source,
                                 const CrossProduct& product) {
  const Index rows = factors[target].width;
  const Index columns = factors[source].width;
  product.for_each_entry(
      [&](Index level, Index other, Index r, Index c, double value) {
        border(border_row(target) + level * rows + r,
               border_row(source) + other * columns + c) = value;
      });
}

}  // namespace hgibbs
