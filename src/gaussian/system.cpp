#include "gaussian/system.h"

namespace hgibbs {
namespace {

// Calls visit(level, source level, r, c, value) for each entry of a product.
template <class Visit>
void for_each_entry(const CrossProduct& product, Index rows, Index columns,
                    Visit visit) {
  for (Index level = 0; level < product.levels(); ++level) {
    for (Index cell = product.begin(level); cell < product.end(level); ++cell) {
      for (Index c = 0; c < columns; ++c) {
        for (Index r = 0; r < rows; ++r) {
          visit(level, product.source_level(cell), r, c,
                product.at(cell, r, c));
        }
      }
    }
  }
}

}  // namespace

GaussianSystem::GaussianSystem(const Design& design,
                               const CrossProducts& products,
                               const Group& members,
                               const simd::Kernels& vector_kernels)
    : factors(design.factors),
      group(members),
      kernels(&vector_kernels),
      layout(design, products, members, vector_kernels.lanes),
      panels(layout.panel_size),
      border(Matrix::Zero(layout.border_size, layout.border_size)) {
  const std::vector<Index> order = group.factors();
  for (Index t = 0; t < length(group.tiers); ++t) {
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
  for_each_entry(
      product, shape.width, width,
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
  for_each_entry(product, rows, columns,
                 [&](Index level, Index other, Index r, Index c, double value) {
                   border(border_row(target) + level * rows + r,
                          border_row(source) + other * columns + c) = value;
                 });
}

}  // namespace hgibbs
