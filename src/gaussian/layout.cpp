#include "gaussian/layout.h"

#include <numeric>

namespace hgibbs {
namespace {

using Levels = std::vector<Index>;
constexpr Index kNoLevel = -1;
constexpr Index kLeastPart = Index{1} << 16U;  // doubles of the factor

// The levels of every tier as trees, with siblings in order of size so that
// the trees which share a pack need little padding.
class Forest {
 public:
  Forest(const Design& design, const CrossProducts& products,
         const Levels& tiers)
      : children_(tiers.size()) {
    Levels sizes(design.factors[tiers[0]].levels, 1);
    for (Index t = 1; t < length(tiers); ++t) {
      const CrossProduct& to_parent = products(tiers[t - 1], tiers[t]);
      Levels parent_sizes(design.factors[tiers[t]].levels);
      children_[t].resize(parent_sizes.size());
      for (const Index level : largest_first(sizes)) {
        const Index parent = to_parent.parent(level);
        children_[t][parent].push_back(level);
        parent_sizes[parent] += sizes[level];
      }
      sizes = parent_sizes;
    }
    roots_ = largest_first(sizes);
  }

  const Levels& roots() const { return roots_; }

  Index child(Index tier, Index level, Index rank) const {
    if (level == kNoLevel) return kNoLevel;
    const Levels& children = children_[tier][level];
    return rank < length(children) ? children[rank] : kNoLevel;
  }

 private:
  static Levels largest_first(const Levels& sizes) {
    Levels order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return sizes[a] > sizes[b]; });
    return order;
  }

  std::vector<std::vector<Levels>> children_;  // by tier, then by level
  Levels roots_;
};

void append_pack(Layout& layout, Index tier, const Levels& pack) {
  for (Index lane = 0; lane < layout.lanes; ++lane) {
    if (pack[lane] == kNoLevel) continue;
    layout.places[tier].panel[pack[lane]] = layout.panel_size + lane;
    layout.places[tier].value[pack[lane]] = layout.value_size + lane;
  }
  const Index width = layout.tiers[tier].width;
  const Index entries = width * layout.tiers[tier].reach;
  // A panel omits the lower triangle and the linear term.
  layout.panel_size += layout.lanes * (entries - width * (width + 1) / 2);
  layout.factor_size += layout.lanes * entries;
  layout.value_size += layout.lanes * width;
  if (length(layout.runs) == layout.parts.back().run ||
      layout.runs.back().tier != tier) {
    layout.runs.push_back({tier, 0});
  }
  ++layout.runs.back().packs;
}

void append_trees(Layout& layout, const Forest& forest, Index tier,
                  const Levels& pack) {
  for (Index rank = 0; tier > 0; ++rank) {
    Levels children = pack;
    for (Index& level : children) level = forest.child(tier, level, rank);
    if (*std::max_element(children.begin(), children.end()) == kNoLevel) break;
    append_trees(layout, forest, tier - 1, children);
  }
  append_pack(layout, tier, pack);
}

}  // namespace

Layout::Layout(const Design& design, const CrossProducts& products,
               const Group& group, Index lane_count)
    : lanes(lane_count), first_column(design.factors.size()) {
  for (const Index f : group.tiers) {
    first_column[f] = front_size;
    front_size += design.factors[f].width;
  }
  for (const Index f : group.border) {
    first_column[f] = front_size + border_size;
    border_size += design.factors[f].size();
  }
  front_size += border_size + 1;
  for (const Index f : group.tiers) {
    const Factor& factor = design.factors[f];
    tiers.push_back({factor.width, front_size - first_column[f], nullptr});
    places.push_back({Levels(factor.levels), Levels(factor.levels)});
  }
  parts.push_back({0, 0, 0, 0});
  if (tiers.empty()) return;

  const Forest forest(design, products, group.tiers);
  const Levels& roots = forest.roots();
  for (Index first = 0; first < length(roots); first += lanes) {
    Levels pack(lanes, kNoLevel);
    std::copy_n(roots.begin() + first, std::min(lanes, length(roots) - first),
                pack.begin());
    append_trees(*this, forest, length(tiers) - 1, pack);
    const Index filled = factor_size - parts.back().factor;
    if (first + lanes >= length(roots) ||
        filled >= std::max(kLeastPart, 4 * front_room())) {
      parts.push_back({length(runs), panel_size, factor_size, value_size});
    }
  }
}

}  // namespace hgibbs
