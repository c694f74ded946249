#include "glm/row_cache.h"

#include <numeric>

#include "chain/threads.h"
#include "glmm/family_parameters.h"

namespace hgibbs {

// Several passes over a chunk find it in the cache.
constexpr Index kChunk = 4096;
// Fewer are best left in the cache of the core that has them.
constexpr Index kManyRows = 65536;

RowCache::RowCache(const GlmData& data)
    : data_(data),
      kept_{Values(data.model.design.rows), Values(data.model.design.rows),
            Values(family_value_count(data.model))},
      tried_{{}, {}, kept_.own},
      chunk_sums_(chunk_count(data.model.design.rows, kChunk)) {}

template <class Work>
double RowCache::sum_over_chunks(const Work& work) {
  for_each_range(length(kept_.eta), kChunk, [&](Index first, Index end) {
    chunk_sums_[first / kChunk] = work(first, end - first);
  });
  return std::accumulate(chunk_sums_.begin(), chunk_sums_.end(), 0.0);
}

void RowCache::refresh(const State& state) {
  if (fresh_) return;
  attempt(state);
  accept();
}

void RowCache::make_room() {
  if (!tried_.eta.empty()) return;
  tried_.eta = data_.spare_rows.borrow(length(kept_.eta));
  tried_.excess = data_.spare_rows.borrow(length(kept_.eta));
}

void RowCache::rest() {
  if (length(tried_.eta) < kManyRows) return;
  data_.spare_rows.give_back(tried_.eta);
  data_.spare_rows.give_back(tried_.excess);
}

double RowCache::attempt(const State& state) {
  make_room();
  tried_.family = family_terms(state);
  tried_.total = sum_over_chunks([&](Index first, Index count) {
    data_.find_eta(state, first, count, &tried_.eta[first]);
    return find_excess(first, count);
  });
  return finite_or_log_zero(tried_.total + tried_.family);
}

void RowCache::accept() {
  std::swap(kept_, tried_);
  fresh_ = true;
}

double RowCache::change_in_stand_in() {
  return sum_over_chunks([&](Index first, Index count) {
    const auto rows = [=](const double* x) {
      return Eigen::Map<const Eigen::ArrayXd>(x + first, count);
    };
    const auto from = rows(kept_.eta.data());
    const auto to = rows(tried_.eta.data());
    return ((to - from) * (rows(data_.stand_in.linear) -
                           0.5 * (to + from) * rows(data_.stand_in.weights)))
        .sum();
  });
}

void RowCache::attempt_by_level(const Effects& change,
                                const std::vector<Index>& changed, Index factor,
                                Values& margins) {
  make_room();
  tried_.own = kept_.own;
  sum_over_chunks([&](Index first, Index count) {
    double* eta = &tried_.eta[first];
    const double* base = &kept_.eta[first];
    for (const Index f : changed) {
      data_.kernels.add_effects(
          factor_rows(data_.model.design, f, first, count), change[f].data(),
          base, eta);
      base = eta;
    }
    return find_excess(first, count);
  });
  const std::int32_t* level = data_.model.design.factors[factor].level;
  add_changes(level, margins);
  kept_.total = sum_over_chunks([&](Index first, Index count) {
    return data_.kernels.keep_accepted(count, level + first, margins.data(),
                                       tried_.from(first), kept_.from(first));
  });
  fresh_ = false;
}

double RowCache::find_excess(Index first, Index count) {
  const auto [eta, excess] = tried_.from(first);
  return data_.find_excess(first, count, eta, tried_.family_values(), excess);
}

double RowCache::family_terms(const State& state) {
  const Values& coordinates = state[data_.model.coordinates_block()];
  family_values(data_.model, coordinates, tried_.own.data());
  double total = family_log_prior(data_.model, coordinates,
                                  state[kCoefficients], tried_.own.data());
  for (const auto& [y, weight, count] : data_.tallies) {
    total +=
        count * data_.family.log_constant(y, weight, tried_.family_values());
  }
  return total;
}

// Neighbouring rows often share a level, and would each wait for the last one's
// sum. So several distant stretches of rows go at once.
void RowCache::add_changes(const std::int32_t* level, Values& margins) const {
  constexpr Index kStretches = 4;
  const Index rows = length(kept_.eta);
  const Index stretch = rows / kStretches;
  const auto add = [level, margin = margins.data(),
                    tried = tried_.excess.data(), kept = kept_.excess.data()](
                       Index i) { margin[level[i]] += tried[i] - kept[i]; };
  for (Index i = 0; i < stretch; ++i) {
#pragma GCC unroll 4
    for (Index s = 0; s < kStretches; ++s) add(s * stretch + i);
  }
  for (Index i = kStretches * stretch; i < rows; ++i) add(i);
}

}  // namespace hgibbs
