#include "information/block_integrand.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace hgibbs {
namespace {

// Fills in the elements that the free ones imply.
void complete(const Block& block, Values& value) {
  if (block.constraint == Block::Constraint::kSimplex) {
    value.back() = 1 - std::accumulate(value.begin(), value.end() - 1, 0.0);
  } else if (block.constraint == Block::Constraint::kSymmetric) {
    const Output matrix(value.data(), block.shape);
    for (Index j = 0; j < matrix.columns(); ++j) {
      for (Index i = 0; i < j; ++i) matrix(j, i) = matrix(i, j);
    }
  }
}

bool is_whole(const Values& value) {
  return std::all_of(value.begin(), value.end(),
                     [](double x) { return x == std::floor(x); });
}

bool contains(const std::vector<Index>& blocks, Index b) {
  return std::find(blocks.begin(), blocks.end(), b) != blocks.end();
}

}  // namespace

BlockIntegrand::BlockIntegrand(const Blocks& blocks, BlockTarget& target,
                               Steps& steps, BlockRoles roles, const Rng& rng)
    : blocks_(blocks),
      target_(target),
      steps_(steps),
      roles_(std::move(roles)),
      rng_(rng) {
  for (const Block& block : blocks) {
    state_.emplace_back(block.shape.size());
    for (Index i = 0; i < block.shape.size(); ++i) {
      elements_.push_back({block.position, i});
    }
  }
  if (roles_.reference.empty()) return;
  reference_ = state_;
  unpack(roles_.reference.data(), reference_);
  settle(reference_);
}

void BlockIntegrand::unpack(const double* point, State& state) const {
  for (Values& value : state) {
    std::copy_n(point, value.size(), value.begin());
    point += value.size();
  }
}

void BlockIntegrand::load(const double* point) { unpack(point, state_); }

void BlockIntegrand::move(const std::vector<Index>& places,
                          const double* values) {
  for (Index k = 0; k < length(places); ++k) {
    const auto [block, index] = elements_[places[k]];
    state_[block][index] = values[k];
    if (k + 1 == length(places) || elements_[places[k + 1]].block != block) {
      complete(blocks_[block], state_[block]);
    }
  }
}

void BlockIntegrand::settle(State& state) {
  for (const Index b : roles_.derived) steps_[b]->step(state, rng_);
}

Values BlockIntegrand::log_conditional(Index b, const Input& values,
                                       const std::vector<Index>& elements) {
  settle(state_);
  return elements.empty() ? target_.log_conditional(b, state_, values)
                          : target_.log_margin(b, state_, values, elements);
}

double BlockIntegrand::own_log_conditional(Index b,
                                           const std::vector<Index>& elements) {
  return log_conditional(b, {state_[b].data(), length(state_[b])}, elements)[0];
}

double BlockIntegrand::log_density() {
  try {
    double collapsed = log_collapsed();
    for (const Index b : roles_.guarded) {
      if (contains(roles_.collapsed, b) || is_allowed(b)) continue;
      if (roles_.collapsed.empty() || !is_whole(state_[b])) return kLogZero;
      // Beside collapsed blocks that were drawn for another point, a
      // probability may have rounded to zero.
      for (const Index c : roles_.collapsed) steps_[c]->step(state_, rng_);
      if (!is_allowed(b)) return kLogZero;
      collapsed = log_collapsed();
    }
    settle(state_);
    const double joint =
        reference_.empty() ? target_.log_joint(state_) : log_joint_by_ratios();
    return finite_or_log_zero(joint - collapsed);
  } catch (const Refusal&) {
    return kLogZero;  // a parameter is invalid, so this is outside the support
  }
}

bool BlockIntegrand::is_allowed(Index b) {
  return own_log_conditional(b) != kLogZero;
}

// Any possible value of a collapsed block gives the same ratio. One far in the
// tail would lose it to rounding, and soonest if its probability is one minus
// another.
double BlockIntegrand::log_collapsed() {
  constexpr double kFarOut = -1e8;
  constexpr double kFarOutIfWhole = -25;
  double total = 0;
  for (const Index b : roles_.collapsed) {
    double log_density = own_log_conditional(b);
    if (log_density < (is_whole(state_[b]) ? kFarOutIfWhole : kFarOut)) {
      steps_[b]->step(state_, rng_);
      log_density = own_log_conditional(b);
    }
    total += log_density;
  }
  return total;
}

// Brook's (1964) lemma: walk from the reference one block at a time.
double BlockIntegrand::log_joint_by_ratios() {
  path_ = reference_;
  double total = 0;
  Values pair;
  for (Index b = 0; b < length(blocks_) && total > kLogZero; ++b) {
    if (contains(roles_.derived, b)) continue;
    pair = state_[b];
    pair.insert(pair.end(), path_[b].begin(), path_[b].end());
    const Values ends = target_.log_conditional(
        b, path_, {pair.data(), Shape{length(state_[b]), 2, true}});
    total += ends[0] - ends[1];
    path_[b] = state_[b];
    if (total > kLogZero) settle(path_);
  }
  return total;
}

}  // namespace hgibbs
