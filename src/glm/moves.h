// The moves of one group of factors when the response is not Gaussian.
//
// Given the factors outside the group, the Gaussian system maps its effects to
// standard values z. The log posterior of z and the variance parameters is
//
//   the stand-in's marginal density - z'z / 2 + the remainder,
//
// and where the stand-in is good the remainder is nearly flat. So each move
// changes some of these, carries every effect that depends on them, and is
// judged by one pass over the rows.
#ifndef HGIBBS_GLM_MOVES_H
#define HGIBBS_GLM_MOVES_H

#include "glm/row_cache.h"
#include "glmm/conditioning.h"
#include "glmm/marginal_density.h"

namespace hgibbs {

class GroupMoves final : LogDensity {
 public:
  GroupMoves(const GlmData& data, const GaussianSystem& system, RowCache& rows);

  // Call this before the moves, and again once anything else changes the state.
  void enter(State& state);

  // Proposes afresh for every level of each tier, and judges each level alone.
  void move_levels(Rng& rng);
  // In place of that, for a related group. Gives its chance of acceptance.
  bool is_related() const { return !momentum_.empty(); }
  double move_related(double longest_step, Rng& rng);
  // Turns the border's z by an angle towards a fresh draw. Gives the chance
  // with which that was accepted.
  double move_border(double sine, Rng& rng);
  void move_loose_coefficients(Rng& rng);
  // Moves variance and family parameters with z held fixed.
  void move_coordinates(QuantileSlice& slice, const PseudoTarget& pseudo,
                        Rng& rng);

  // The rest are not Markov moves.
  // Puts the group effects at the stand-in's mode, and climbs if the
  // coefficients are too far out to come in during warm-up.
  void place_effects();
  // Takes a damped Newton step, and gives its gain in log density.
  double climb();
  // The most that one unit of a coefficient's z changes any row's eta.
  double reach_of(Index coefficient);

 private:
  double operator()(const Values& x) override;
  void slice_along(Values& part, QuantileSlice& slice,
                   const PseudoTarget& pseudo, Rng& rng);
  double norm_of_turned(const Effects& z) const;
  Factorisation& factorisation();
  void move_tier(Index tier, Rng& rng);
  void keep_accepted_levels(Index tier);
  void kick(const State& state, double size);
  double related_energy() const;
  double attempt_proposal();
  void settle_proposal(bool accepted);

  const GlmData& data_;
  const Group& group_;
  std::vector<Index> factors_;
  RowCache& rows_;
  Conditioning conditioning_;
  MarginalDensity density_;
  State* state_ = nullptr;
  Effects z_;
  Effects proposed_;  // standard values
  Effects momentum_;  // these two are for a related group
  Effects gradient_;
  Effects spare_;    // effects, or changes in them
  Effects margins_;  // a level's move is accepted if this is positive
  std::vector<Index> changed_;
  QuantileSlice loose_slice_;
  PseudoTarget loose_guess_;
  Values* sliced_ = nullptr;  // the coordinates, or the coefficients' z
  Values accepted_;           // where the slice has left them
  bool carried_ = false;      // has the slice tried any other point?
};

}  // namespace hgibbs

#endif
