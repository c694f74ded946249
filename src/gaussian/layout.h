// Arranges a group's nested levels so that they are eliminated in vectors.
//
// A pack is a vector's worth of levels of one tier. A level takes the same lane
// as its parent, and packs come children first, so that each lane walks trees
// of its own and nothing moves between lanes. A lane with no level holds zeros,
// which change nothing.
//
// While a pack is eliminated, only its own effects, its ancestors', the border
// and the linear term are involved. In that order, they are the front.
#ifndef HGIBBS_GAUSSIAN_LAYOUT_H
#define HGIBBS_GAUSSIAN_LAYOUT_H

#include "chain/threads.h"
#include "gaussian/cross_product.h"
#include "gaussian/group.h"
#include "simd/kernels.h"

namespace hgibbs {

struct Layout {
  Layout(const Design& design, const CrossProducts& products,
         const Group& group, Index lane_count);

  // Where a level's numbers start, in doubles; they lie `lanes` apart.
  struct Places {
    std::vector<Index> panel;
    std::vector<Index> value;
  };

  // Whole trees, which one thread eliminates with a front of its own. A part
  // starts at these places in the runs and the arrays.
  struct Part {
    Index run;
    Index panel;
    Index factor;
    Index value;
  };

  Index part_count() const { return length(parts) - 1; }
  // The doubles in a front.
  Index front_room() const { return lanes * front_size * (front_size + 1) / 2; }

  // Calls visit(element, place) for each of a tier's effects, on any thread.
  template <class Visit>
  void for_each_value(Index tier, Visit visit) const {
    const Index* first_places = places[tier].value.data();
    const auto some_levels = [=, width = tiers[tier].width, step = lanes](
                                 Index first, Index end) {
      for (Index r = 0; r < width; ++r) {
        for (Index level = first; level < end; ++level) {
          visit(level * width + r, first_places[level] + r * step);
        }
      }
    };
    for_each_range(length(places[tier].value), 16384, some_levels);
  }

  Index lanes;
  std::vector<simd::Tier> tiers;  // without their roots
  std::vector<Places> places;     // by tier, then by level
  std::vector<simd::Run> runs;
  std::vector<Part> parts;          // and then where the last one ends
  std::vector<Index> first_column;  // in the front, by factor
  Index front_size = 0;
  Index border_size = 0;
  Index panel_size = 0;
  Index factor_size = 0;
  Index value_size = 0;
};

}  // namespace hgibbs

#endif
