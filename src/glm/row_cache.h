// One chain's linear predictor and excess for each row, where it stands and
// where it last tried to go.
//
// The remainder is the part of the log posterior that the Gaussian system does
// not hold: the excess, the family's constants and its parameters' prior.
#ifndef HGIBBS_GLM_ROW_CACHE_H
#define HGIBBS_GLM_ROW_CACHE_H

#include "chain/kernel.h"
#include "glm/data.h"

namespace hgibbs {

inline double acceptance_chance(double log_odds) {
  return std::isnan(log_odds) ? 0 : std::exp(std::min(log_odds, 0.0));
}

class RowCache {
 public:
  explicit RowCache(const GlmData& data);

  // Starts a sweep. It clears any rounding error that level moves have left, so
  // that the remainder is what a resumed chain would find.
  void refresh(const State& state);
  // Lends the arrays to other chains, until the next sweep.
  void rest();
  double remainder() const {
    return finite_or_log_zero(kept_.total + kept_.family);
  }

  // Gives the remainder at another state, which accept() then keeps.
  double attempt(const State& state);
  void accept();
  // Most moves need only the remainder, so the rows themselves may be out of
  // date. Call this, for the state where the chain stands, before an attempt
  // that any of the members below will read.
  void update_rows(const State& state);
  // How the latest attempt changed the stand-in's log likelihood.
  double change_in_stand_in();
  // The most that the latest attempt changed any row's linear predictor.
  double largest_change() const;

  // Tries a change in some factors' effects, all within the levels of `factor`.
  // Each level's margin gains the change in its rows' excess, and the level is
  // kept if that leaves it positive.
  void attempt_by_level(const Effects& change,
                        const std::vector<Index>& changed, Index factor,
                        Values& margins);

  const Values& eta() const { return arrays_[kept_.first_array]; }

  FamilyValues own() const { return kept_.family_values(); }

 private:
  struct Point {
    Index first_array;  // its eta, which its excess follows
    Values own;
    double total = 0;   // of the excess
    double family = 0;  // the rest of the remainder

    FamilyValues family_values() const { return {own.data(), length(own)}; }
  };

  simd::RowValues rows_of(const Point& point, Index first) {
    return {&arrays_[point.first_array][first],
            &arrays_[point.first_array + 1][first]};
  }
  template <class Work>
  double sum_over_chunks(const Work& work);
  void move_to(const State& state);
  double find_excess(Index first, Index count);
  double family_terms(const State& state);
  void add_changes(const std::int32_t* level, Values& margins);

  const GlmData& data_;
  Shelf::Arrays arrays_;
  Point kept_;
  Point tried_;
  bool fresh_ = false;     // is the remainder free of level moves' rounding?
  bool has_rows_ = false;  // are the kept arrays right, but for `unmerged_`?
  // The factor whose accepted levels are still in the tried arrays, if any.
  const std::int32_t* unmerged_ = nullptr;
  Values margins_;  // of its levels
  Values chunk_sums_;
};

}  // namespace hgibbs

#endif
