#include "gaussian/related_planner.h"

#include <algorithm>

#include "gaussian/related_system.h"

namespace hgibbs {
namespace {

using Factors = std::vector<Index>;

// How much better two factors are taken to mix together than apart. Nested
// ones, such as an animal's genes and its own environment, explain the same
// differences.
constexpr double kCrossedGain = 4;
constexpr double kNestedGain = 100;
// Of a visit to an unrelated factor alone, roughly, in nanoseconds.
constexpr double kPerVisit = 5000;
constexpr double kPerEffect = 30;
// With more coefficients than this, the variances move given them.
constexpr Index kMostCollapsed = 15;

// Does each level with rows meet one level of the other factor?
bool lies_within(const CrossProduct& product) {
  for (Index level = 0; level < product.levels(); ++level) {
    if (product.end(level) > product.begin(level) + 1) return false;
  }
  return true;
}

class RelatedPlanner {
 public:
  explicit RelatedPlanner(const Design& design)
      : design_(design), products_(design, nullptr) {}

  // Takes the group's factors out of `left`.
  Group group_around(Index f, Factors& left) const {
    Group group{{f}, {kCoefficients}};
    double current = left.empty() ? 0 : cost(group);
    Factors refused;
    for (const Index k : left) {
      const auto [joined, total] = cheapest_join(group, k);
      if (total < gain(group, k) * (current + cost_alone(k))) {
        group = joined;
        current = total;
      } else {
        refused.push_back(k);
      }
    }
    left = refused;
    return group;
  }

 private:
  double cost(const Group& group) const {
    return RelatedSystem::cost(design_, products_, group);
  }

  double cost_alone(Index k) const {
    const Factor& factor = design_.factors[k];
    if (factor.related) return cost({{k}, {kCoefficients}});
    return kPerVisit + kPerEffect * static_cast<double>(factor.size());
  }

  double gain(const Group& group, Index k) const {
    const bool nested =
        std::any_of(group.tiers.begin(), group.tiers.end(), [&](Index f) {
          return lies_within(products_(f, k)) || lies_within(products_(k, f));
        });
    return nested ? kNestedGain : kCrossedGain;
  }

  std::pair<Group, double> cheapest_join(const Group& group, Index k) const {
    Group as_tier = group;
    as_tier.tiers.push_back(k);
    const double tier_cost = cost(as_tier);
    if (design_.factors[k].related) return {as_tier, tier_cost};
    Group in_border = group;
    in_border.border.insert(in_border.border.begin(), k);
    const double border_cost = cost(in_border);
    if (border_cost < tier_cost) return {in_border, border_cost};
    return {as_tier, tier_cost};
  }

  const Design& design_;
  CrossProducts products_;
};

Plan plan_for_some(const Design& design, Factors some, bool reads_rows) {
  some.insert(some.begin(), kCoefficients);
  Design part{design.rows, {}};
  for (const Index f : some) part.factors.push_back(design.factors[f]);
  Plan plan = choose_plan(part, reads_rows);
  for (Group& group : plan) {
    for (Index& f : group.tiers) f = some[f];
    for (Index& f : group.border) f = some[f];
  }
  return plan;
}

// Holding the coefficients still must hide little of what the levels say.
bool is_worth_staging(const Design& design, const Group& group) {
  const Index width = design.factors[kCoefficients].width;
  return width > kMostCollapsed &&
         10 * width < design.factors[group.tiers[0]].levels;
}

}  // namespace

Plan choose_related_plan(const Design& design, bool reads_rows) {
  Factors left;
  for (Index f = 1; f < length(design.factors); ++f) left.push_back(f);
  const auto next_related = [&] {
    return std::find_if(left.begin(), left.end(), [&](Index f) {
      return design.factors[f].related.has_value();
    });
  };
  if (next_related() == left.end()) return choose_plan(design, reads_rows);

  const RelatedPlanner planner(design);
  Plan plan;
  for (auto next = next_related(); next != left.end(); next = next_related()) {
    const Index f = *next;
    left.erase(next);
    plan.push_back(planner.group_around(f, left));
    plan.back().staged = !reads_rows && is_worth_staging(design, plan.back());
  }
  if (left.empty()) return plan;
  const Plan rest = plan_for_some(design, left, reads_rows);
  plan.insert(plan.end(), rest.begin(), rest.end());
  return plan;
}

}  // namespace hgibbs
