// Starts from a group for each line of nested factors, which costs time linear
// in the levels, and merges groups while better mixing repays a larger border.
#include "gaussian/planner.h"

#include <cmath>
#include <optional>

#include "chain/interrupt.h"
#include "gaussian/relations.h"

namespace hgibbs {
namespace {

using Factors = std::vector<Index>;

// Rough costs, in nanoseconds.
constexpr double kVectorOperation = 0.35;
constexpr double kDenseOperation = 0.2;
constexpr double kSparseOperation = 0.4;
constexpr double kLogLikelihood = 2;
constexpr double kPerEffect = 5;
constexpr double kPerClass = 8;
constexpr double kPerFactorisation = 200;
constexpr double kLanes = 8;
// One slow direction holds back the reported columns by less than its rate
// suggests, so no merger is credited with more than this.
constexpr double kMostGain = 30;
// A sweep that costs this much makes a default fit take some seconds.
constexpr double kAffordable = 1.5e6;

double real(Index n) { return static_cast<double>(n); }

double pass_cost(const Design& design) {
  double per_row = kLogLikelihood;
  for (const Factor& factor : design.factors) {
    per_row +=
        real(factor.width) *
        (factor.level == nullptr ? kDenseOperation / 2 : kSparseOperation);
  }
  return per_row * real(design.rows);
}

class Planner {
 public:
  Planner(const Design& design, bool reads_rows)
      : factors_(design.factors),
        pass_cost_(reads_rows ? pass_cost(design) : 0),
        relations_(design),
        dependence_(factors_.size() * factors_.size()) {}

  Plan choose() {
    Plan plan = nested_lines();
    while (std::optional<Plan> better = best_merger(plan)) plan = *better;
    for (Group& group : plan)
      group.staged = pass_cost_ == 0 && staged_cost(group) < joint_cost(group);
    return plan;
  }

 private:
  // Enough lines that every factor is drawn with each of its parents.
  Plan nested_lines() const {
    Factors order;
    for (Index f = 1; f < length(factors_); ++f) order.push_back(f);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
      return factors_[a].levels > factors_[b].levels;
    });
    Plan plan;
    for (const Index f : order) {
      for (const Index parent : order) {
        if (relations_.nested(f, parent) && !together(plan, f, parent)) {
          plan.push_back(line_from({f, parent}, order));
        }
      }
      if (!together(plan, f, f)) plan.push_back(line_from({f}, order));
    }
    if (plan.empty()) plan.push_back({{}, {kCoefficients}});
    return plan;
  }

  Group line_from(Factors line, const Factors& order) const {
    for (const Index parent : order) {
      if (relations_.nested(line.back(), parent)) line.push_back(parent);
    }
    return shortened({line, {kCoefficients}});
  }

  // A top tier of few levels leaves lanes idle, and is cheaper in the border.
  Group shortened(const Group& group) const {
    if (length(group.tiers) < 2) return group;
    Group shorter = group;
    shorter.border.insert(shorter.border.begin(), shorter.tiers.back());
    shorter.tiers.pop_back();
    shorter = shortened(shorter);
    return cost(shorter) < cost(group) ? shorter : group;
  }

  std::optional<Plan> best_merger(const Plan& plan) {
    std::optional<Plan> best;
    double best_value = 1;
    for (Index host = 0; host < length(plan); ++host) {
      allow_interrupt();
      for (Index guest = 0; guest < length(plan); ++guest) {
        if (host == guest) continue;
        const Plan merged = merge(plan, host, guest);
        const double speed = cost(plan) / cost(merged);
        if (cost(merged) < kAffordable && nearly_aliased(plan, host, guest))
          return merged;
        if (speed * kMostGain <= best_value) continue;
        const double value = speed * mixing_gain(plan, host, guest);
        if (value <= best_value) continue;
        best_value = value;
        best = merged;
      }
    }
    return best;
  }

  Plan merge(Plan plan, Index host, Index guest) const {
    Group& group = plan[host];
    for (const Index f : plan[guest].factors()) {
      if (!group.contains(f)) group.border.insert(group.border.begin(), f);
    }
    group = shortened(group);
    plan.erase(plan.begin() + guest);
    return plan;
  }

  // Drawn apart, such factors trade their variances so slowly that a default
  // run would not converge, however cheap its sweeps.
  bool nearly_aliased(const Plan& plan, Index host, Index guest) const {
    for (const Index f : plan[host].factors()) {
      for (const Index k : plan[guest].factors()) {
        const double smaller =
            real(std::min(factors_[f].size(), factors_[k].size()));
        if (!together(plan, f, k) &&
            relations_.shared_dimensions(f, k) > 0.7 * smaller)
          return true;
      }
    }
    return false;
  }

  double mixing_gain(const Plan& plan, Index host, Index guest) {
    double rate = 0;
    for (const Index f : plan[host].factors()) {
      for (const Index k : plan[guest].factors()) {
        if (!together(plan, f, k)) rate = std::max(rate, dependence(f, k));
      }
    }
    return std::min(kMostGain, (1 + rate) / (1 - rate));
  }

  double dependence(Index f, Index k) {
    if (f > k) std::swap(f, k);
    std::optional<double>& known = dependence_[f * length(factors_) + k];
    if (!known) known = relations_.dependence(f, k);
    return *known;
  }

  double cost(const Plan& plan) const {
    double total = 0;
    for (const Group& group : plan) total += cost(group);
    return total;
  }

  // Of one visit to a group.
  double cost(const Group& group) const {
    double total = 0;
    for (const Index f : group.factors()) {
      total += kPerEffect * real(factors_[f].size());
      for (Index k = 0; k < length(factors_); ++k) {
        if (!group.contains(k)) total += multiplication_cost(f, k);
      }
    }
    if (pass_cost_ > 0) return total + stand_in_cost(group);
    return total + std::min(joint_cost(group), staged_cost(group));
  }

  // Each tier's move, the border's and each density take a pass over the rows.
  double stand_in_cost(const Group& group) const {
    return 0.4 * joint_cost(group) +
           pass_cost_ * (real(length(group.tiers)) + 1 +
                         0.4 * densities(group.factors()));
  }

  double joint_cost(const Group& group) const {
    return densities(group.factors()) *
           (tiers_cost(group) + border_cost(group));
  }

  // Holding the border still hides some of what the tiers' levels say about
  // their variances, and mixing slows in proportion.
  double staged_cost(const Group& group) const {
    double hidden = 0;
    double work = 0;
    for (const Index f : group.tiers) {
      double explained = 0;
      for (const Index k : group.border) {
        explained += relations_.shared_dimensions(f, k);
        work += multiplication_cost(f, k);
      }
      hidden = std::max(hidden, explained / real(factors_[f].size()));
    }
    if (group.tiers.empty() || hidden > 0.5) return HUGE_VAL;
    const Group alone = group.tiers_alone();
    work += densities(group.tiers) * (alone_cost(alone) + border_cost(alone)) +
            tiers_cost(group) + densities(group.border) * border_cost(group);
    return work * (1 + hidden) / (1 - hidden);
  }

  // See gaussian/equal_levels.h.
  double alone_cost(const Group& alone) const {
    const Index f = alone.tiers[0];
    if (length(alone.tiers) > 1 || factors_[f].columns != nullptr) {
      return tiers_cost(alone);
    }
    return std::min(tiers_cost(alone),
                    kPerClass * real(relations_.distinct_sizes(f)));
  }

  // How many it takes to move these factors' variance parameters.
  double densities(const Factors& moved) const {
    double count = 0;
    for (const Index f : moved) {
      const double width = real(factors_[f].width);
      if (f != kCoefficients) count += width * (width + 1) / 2;
    }
    return count == 0 ? 1 : 3 + count;
  }

  double multiplication_cost(Index f, Index k) const {
    return kSparseOperation * real(relations_.cells(f, k)) *
           real(factors_[f].width * factors_[k].width);
  }

  double border_order(const Group& group) const {
    double order = 1;
    for (const Index f : group.border) order += real(factors_[f].size());
    return order;
  }

  double border_cost(const Group& group) const {
    const double order = border_order(group);
    return kPerFactorisation +
           kDenseOperation * square(order) * (order / 6 + 15);
  }

  double tiers_cost(const Group& group) const {
    double reach = border_order(group);
    double total = 0;
    for (auto f = group.tiers.rbegin(); f != group.tiers.rend(); ++f) {
      const double width = real(factors_[*f].width);
      const double lanes =
          std::min(kLanes, real(factors_[group.tiers.back()].levels));
      reach += width;
      total += kVectorOperation * real(factors_[*f].size()) / lanes * reach *
               (reach / 2 + width + 1);
    }
    return total;
  }

  const std::vector<Factor>& factors_;
  double pass_cost_;
  Relations relations_;
  std::vector<std::optional<double>> dependence_;
};

}  // namespace

Plan choose_plan(const Design& design, bool reads_rows) {
  return Planner(design, reads_rows).choose();
}

}  // namespace hgibbs
