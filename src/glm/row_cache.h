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

  // Clears any rounding error that level moves have left, so that the cache is
  // what a resumed chain would build.
  void refresh(const State& state);
  // Lends the room for tries to other chains, until the next try.
  void rest();
  double remainder() const {
    return finite_or_log_zero(kept_.total + kept_.family);
  }

  // Gives the remainder at another state, which accept() then keeps.
  double attempt(const State& state);
  void accept();
  // How the latest attempt changed the stand-in's log likelihood.
  double change_in_stand_in();
  // The most that the latest attempt changed any row's linear predictor.
  double largest_change() const {
    return (as_vector(tried_.eta) - as_vector(kept_.eta))
        .lpNorm<Eigen::Infinity>();
  }

  // Tries a change in some factors' effects, all within the levels of `factor`.
  // Each level's margin gains the change in its rows' excess, and the level is
  // kept if that leaves it positive.
  void attempt_by_level(const Effects& change,
                        const std::vector<Index>& changed, Index factor,
                        Values& margins);

  const Values& eta() const { return kept_.eta; }
  FamilyValues own() const { return kept_.family_values(); }

 private:
  struct Rows {
    Values eta;
    Values excess;
    Values own;
    double total = 0;   // of the excess
    double family = 0;  // the rest of the remainder

    FamilyValues family_values() const { return {own.data(), length(own)}; }
    simd::RowValues from(Index first) { return {&eta[first], &excess[first]}; }
  };

  template <class Work>
  double sum_over_chunks(const Work& work);
  void make_room();
  double find_excess(Index first, Index count);
  double family_terms(const State& state);
  void add_changes(const std::int32_t* level, Values& margins) const;

  const GlmData& data_;
  Rows kept_;
  Rows tried_;
  bool fresh_ = false;
  Values chunk_sums_;
};

}  // namespace hgibbs

#endif
