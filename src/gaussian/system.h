// The part of one group's Gaussian system that no parameter changes: the
// cross-products C of its factors, in the order of elimination.
#ifndef HGIBBS_GAUSSIAN_SYSTEM_H
#define HGIBBS_GAUSSIAN_SYSTEM_H

#include "gaussian/equal_levels.h"
#include "gaussian/layout.h"
#include "gaussian/related_system.h"
#include "linalg/dense.h"
#include "simd/dispatch.h"

namespace hgibbs {

struct GaussianSystem {
  GaussianSystem(const Design& design, const CrossProducts& products,
                 const Group& members, const simd::Kernels& vector_kernels);

  // A border factor's first row in `border`.
  Index border_row(Index factor) const {
    return layout.first_column[factor] -
           (layout.front_size - 1 - layout.border_size);
  }

  std::vector<Factor> factors;
  Group group;
  const simd::Kernels* kernels;
  // If there is one, it holds the tiers, and the layout has none.
  std::optional<RelatedSystem> related;
  Layout layout;
  simd::Buffer panels;
  Matrix border;
  // If a system is given any, it serves for densities and not for draws.
  EqualLevels equal_levels;

 private:
  void fill_panels(Index tier, Index source, const CrossProduct& product);
  void fill_border(Index target, Index source, const CrossProduct& product);
};

}  // namespace hgibbs

#endif
