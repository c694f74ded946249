// Related levels cannot be judged one by one, and close relatives could hardly
// move that way. So all their standard values move at once, by split
// Hamiltonian dynamics (Shahbaba, Lan, Johnson and Neal, 2014): the normal part
// is an exact rotation, and only the excess kicks.
#include "glm/excess_gradient.h"
#include "glm/moves.h"
#include "random/normal.h"

namespace hgibbs {
namespace {

// A quarter turn would give an independent draw if there were no excess.
constexpr double kQuarterTurn = 1.5707963267948966;
constexpr double kMostSteps = 24;

void rotate(double angle, Values& position, Values& momentum) {
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  for (Index i = 0; i < length(position); ++i) {
    const double before = position[i];
    position[i] = cosine * before + sine * momentum[i];
    momentum[i] = cosine * momentum[i] - sine * before;
  }
}

}  // namespace

double GroupMoves::move_related(double longest_step, Rng& rng) {
  const double turn = kQuarterTurn * (0.7 + 0.6 * rng.uniform());
  const double longest = longest_step * (0.5 + rng.uniform());
  const double steps = std::min(std::ceil(turn / longest), kMostSteps);
  const double angle = std::min(turn / steps, longest);
  const double half_kick = std::tan(angle / 2);

  proposed_ = z_;
  for (const Index f : group_.tiers) {
    fill_standard_normal(momentum_[f].data(), length(momentum_[f]), rng);
  }
  const double before = rows_.remainder() - related_energy();
  kick(*state_, half_kick);
  for (const Index f : factors_) spare_[f].swap((*state_)[f]);
  for (auto left = static_cast<Index>(steps); left > 0; --left) {
    for (const Index f : group_.tiers) {
      rotate(angle, proposed_[f], momentum_[f]);
    }
    for (const Index f : factors_) (*state_)[f] = proposed_[f];
    factorisation().from_standard(*state_);
    kick(*state_, left == 1 ? half_kick : 2 * half_kick);
  }
  const double log_odds = rows_.attempt(*state_) - related_energy() - before;
  const double chance = acceptance_chance(log_odds);
  settle_proposal(rng.uniform() < chance);
  return chance;
}

void GroupMoves::kick(const State& state, double size) {
  find_excess_gradient(data_, state, rows_.own(), group_.tiers, gradient_);
  factorisation().standardise_gradient(gradient_);
  for (const Index f : group_.tiers) {
    as_vector(momentum_[f]) += size * as_vector(gradient_[f]);
  }
}

double GroupMoves::related_energy() const {
  double total = 0;
  for (const Index f : group_.tiers) {
    total += as_vector(proposed_[f]).squaredNorm() +
             as_vector(momentum_[f]).squaredNorm();
  }
  return total / 2;
}

}  // namespace hgibbs
