#include "glm/moves.h"

#include "random/gamma.h"

namespace hgibbs {
namespace {

double squared_norm(const Effects& z, const std::vector<Index>& factors) {
  double total = 0;
  for (const Index f : factors) total += as_vector(z[f]).squaredNorm();
  return total;
}

void fill_uniform(Values& x, Rng& rng) {
  Rng local = rng;  // which can stay in registers
  for (double& value : x) value = local.uniform();
  rng = local;
}

// Calls action(element, level).
template <class Action>
void for_elements(const Values& margins, Index width, Action action) {
  const Index levels = length(margins);
  for (Index j = 0; j < width; ++j) {
    for (Index level = 0; level < levels; ++level)
      action(level * width + j, level);
  }
}

}  // namespace

GroupMoves::GroupMoves(const GlmData& data, const GaussianSystem& system,
                       RowCache& rows)
    : data_(data),
      group_(system.group),
      factors_(group_.factors()),
      rows_(rows),
      conditioning_(data.gaussian, factors_,
                    outside_of(group_, data.model.design)),
      density_(data.gaussian, system),
      z_(system.factors.size()),
      margins_(z_.size()),
      loose_slice_(data.stand_in.loose, system.factors[kCoefficients].width,
                   {1.25}),
      loose_guess_(length(data.stand_in.loose)) {
  for (const Index f : factors_) z_[f].resize(system.factors[f].size());
  for (const Index f : group_.tiers)
    margins_[f].resize(system.factors[f].levels);
  proposed_ = spare_ = z_;
  if (system.related) momentum_ = gradient_ = z_;
}

void GroupMoves::enter(State& state) {
  state_ = &state;
  if (conditioning_.has_outside()) {
    density_.set_response(conditioning_.apply(data_.gaussian.sums, state));
  }
  density_.set_latents(state[data_.model.latents_block()]);
  for (const Index f : factors_) z_[f] = state[f];
  factorisation().to_standard(z_);
}

Factorisation& GroupMoves::factorisation() {
  return density_.factorised_at((*state_)[data_.model.coordinates_block()]);
}

void GroupMoves::move_levels(Rng& rng) {
  changed_.clear();
  for (Index tier = 0; tier < length(group_.tiers); ++tier) {
    changed_.push_back(group_.tiers[tier]);
    move_tier(tier, rng);
  }
}

// A level carries its descendants, whose rows are all its own.
void GroupMoves::move_tier(Index tier, Rng& rng) {
  const Index f = group_.tiers[tier];
  Values& margins = margins_[f];
  Values& log_odds = spare_[f];
  fill_uniform(proposed_[f], rng);
  data_.kernels.propose_standard(length(log_odds), z_[f].data(),
                                 proposed_[f].data(), log_odds.data());
  fill_uniform(margins, rng);
  data_.kernels.minus_log(length(margins), margins.data());
  for_elements(margins, data_.model.design.factors[f].width,
               [&](Index i, Index level) { margins[level] += log_odds[i]; });

  for (const Index k : factors_) spare_[k] = k == f ? proposed_[k] : z_[k];
  factorisation().from_standard(spare_);
  for (const Index k : changed_)
    as_vector(spare_[k]) -= as_vector((*state_)[k]);
  rows_.update_rows(*state_);
  rows_.attempt_by_level(spare_, changed_, f, margins);
  keep_accepted_levels(tier);
}

void GroupMoves::keep_accepted_levels(Index tier) {
  // Acceptance is a coin toss, so the choice is an index and not a branch.
  const auto keep = [&](Index f, Values& x, auto tried) {
    const Values& margins = margins_[f];
    for_elements(margins, data_.model.design.factors[f].width,
                 [&](Index i, Index level) {
                   const double choices[] = {x[i], tried(i)};
                   x[i] = choices[margins[level] > 0 ? 1 : 0];
                 });
  };
  const Index top = group_.tiers[tier];
  keep(top, z_[top], [&](Index i) { return proposed_[top][i]; });
  for (Index t = tier; t >= 0; --t) {
    const Index f = group_.tiers[t];
    if (t < tier) {
      const Index above = group_.tiers[t + 1];
      const CrossProduct& tree = data_.gaussian.products(f, above);
      for (Index level = 0; level < length(margins_[f]); ++level) {
        margins_[f][level] = margins_[above][tree.parent(level)];
      }
    }
    Values& x = (*state_)[f];
    keep(f, x, [&](Index i) { return x[i] + spare_[f][i]; });
  }
}

// Crank-Nicolson about a Student t (Kamatani, 2018), whose tails let a chain
// come in from far away. Its degrees of freedom grow with the dimension, so
// that it stays close to a normal.
double GroupMoves::move_border(double sine, Rng& rng) {
  const std::vector<Index>& loose = data_.stand_in.loose;
  auto size = -static_cast<double>(loose.size());
  for (const Index f : group_.border) size += static_cast<double>(z_[f].size());
  if (size == 0) return 1;
  const double df = 2 * size + 6;
  const auto log_weight = [=](double norm) {
    return 0.5 * ((df + size) * std::log(df + norm) - norm);
  };
  const double norm = norm_of_turned(z_);
  const double scale =
      sine *
      std::sqrt((df + norm) / (2 * standard_gamma((df + size) / 2, rng)));
  const double cosine = std::sqrt(1 - square(sine));
  for (const Index f : group_.tiers) proposed_[f] = z_[f];
  for (const Index f : group_.border) {
    fill_standard_normal(proposed_[f].data(), length(z_[f]), rng);
    as_vector(proposed_[f]) =
        cosine * as_vector(z_[f]) + scale * as_vector(proposed_[f]);
  }
  for (const Index j : loose)
    proposed_[kCoefficients][j] = z_[kCoefficients][j];
  const double log_odds = attempt_proposal() - rows_.remainder() +
                          log_weight(norm_of_turned(proposed_)) -
                          log_weight(norm);
  const double chance = acceptance_chance(log_odds);
  settle_proposal(rng.uniform() < chance);
  return chance;
}

double GroupMoves::norm_of_turned(const Effects& z) const {
  double total = squared_norm(z, group_.border);
  for (const Index j : data_.stand_in.loose)
    total -= square(z[kCoefficients][j]);
  return total;
}

double GroupMoves::reach_of(Index coefficient) {
  proposed_ = z_;
  proposed_[kCoefficients][coefficient] += 1;
  attempt_proposal();
  settle_proposal(false);
  return rows_.largest_change();
}

void GroupMoves::place_effects() {
  constexpr double kFar = 100;  // in posterior sds
  for (const Index f : factors_) {
    proposed_[f] = z_[f];
    if (f != kCoefficients) as_vector(proposed_[f]).setZero();
  }
  attempt_proposal();
  settle_proposal(true);
  if (as_vector(z_[kCoefficients]).norm() > kFar) climb();
}

double GroupMoves::climb() {
  constexpr int kMostHalvings = 30;
  const double norm = squared_norm(z_, factors_);
  for (int halvings = 0; halvings < kMostHalvings; ++halvings) {
    const double left = 1 - std::ldexp(1.0, -halvings);
    for (const Index f : factors_)
      as_vector(proposed_[f]) = left * as_vector(z_[f]);
    const double gain = attempt_proposal() - rows_.remainder() +
                        0.5 * norm * (1 - square(left));
    settle_proposal(gain > 0);
    if (gain > 0) return gain;
  }
  return 0;
}

// Gives the remainder at the proposed z, and leaves the state there.
double GroupMoves::attempt_proposal() {
  for (const Index f : factors_) {
    spare_[f] = proposed_[f];
    spare_[f].swap((*state_)[f]);
  }
  factorisation().from_standard(*state_);
  return rows_.attempt(*state_);
}

void GroupMoves::settle_proposal(bool accepted) {
  if (accepted) {
    rows_.accept();
    z_.swap(proposed_);
  } else {
    for (const Index f : factors_) spare_[f].swap((*state_)[f]);
  }
}

void GroupMoves::move_loose_coefficients(Rng& rng) {
  slice_along(z_[kCoefficients], loose_slice_, loose_guess_, rng);
}

void GroupMoves::move_coordinates(QuantileSlice& slice,
                                  const PseudoTarget& pseudo, Rng& rng) {
  slice_along((*state_)[data_.model.coordinates_block()], slice, pseudo, rng);
}

// Each try is made in place, and the last is nearly always the one that the
// slice accepts.
void GroupMoves::slice_along(Values& part, QuantileSlice& slice,
                             const PseudoTarget& pseudo, Rng& rng) {
  sliced_ = &part;
  accepted_ = part;
  carried_ = false;
  slice.update(accepted_, pseudo, *this, rng);
  if (accepted_ != part) (*this)(accepted_);
  if (carried_) rows_.accept();
}

double GroupMoves::operator()(const Values& x) {
  carried_ = carried_ || x != *sliced_;
  *sliced_ = x;
  const double gaussian = density_((*state_)[data_.model.coordinates_block()]) -
                          0.5 * as_vector(z_[kCoefficients]).squaredNorm();
  if (gaussian == kLogZero) return kLogZero;
  if (!carried_) return gaussian + rows_.remainder();
  for (const Index f : factors_) (*state_)[f] = z_[f];
  factorisation().from_standard(*state_);
  return gaussian + rows_.attempt(*state_);
}

}  // namespace hgibbs
