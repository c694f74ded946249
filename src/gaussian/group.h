// A set of factors whose effects are integrated out, and drawn, together.
#ifndef HGIBBS_GAUSSIAN_GROUP_H
#define HGIBBS_GAUSSIAN_GROUP_H

#include <algorithm>

#include "core.h"

namespace hgibbs {

struct Group {
  // Each is nested in the next. They are eliminated level by level.
  std::vector<Index> tiers;
  // The rest form one dense matrix. If there are any, the last is the
  // coefficients.
  std::vector<Index> border;
  // Do the tiers' variances move given the border's effects? That is far
  // cheaper, and mixes about as well when the tiers have many more levels.
  bool staged = false;

  Group tiers_alone() const { return {tiers, {}}; }

  std::vector<Index> factors() const {
    std::vector<Index> all = tiers;
    all.insert(all.end(), border.begin(), border.end());
    return all;
  }

  bool contains(Index factor) const {
    return std::count(tiers.begin(), tiers.end(), factor) > 0 ||
           std::count(border.begin(), border.end(), factor) > 0;
  }
};

// A sweep visits each group in turn. Every factor is in at least one.
using Plan = std::vector<Group>;

inline bool together(const Plan& plan, Index f, Index k) {
  return std::any_of(plan.begin(), plan.end(), [&](const Group& group) {
    return group.contains(f) && group.contains(k);
  });
}

}  // namespace hgibbs

#endif
