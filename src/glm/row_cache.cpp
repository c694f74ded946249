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
      kept_{0, Values(family_value_count(data.model))},
      tried_{2, kept_.own},
      chunk_sums_(chunk_count(data.model.design.rows, kChunk)) {}

template <class Work>
double RowCache::sum_over_chunks(const Work& work) {
  for_each_range(data_.model.design.rows, kChunk, [&](Index first, Index end) {
    chunk_sums_[first / kChunk] = work(first, end - first);
  });
  return std::accumulate(chunk_sums_.begin(), chunk_sums_.end(), 0.0);
}

void RowCache::refresh(const State& state) {
  if (arrays_.empty() && !data_.spare_rows.borrow(this, arrays_)) {
    has_rows_ = false;
    arrays_.resize(4);
    for (Values& array : arrays_) array.resize(data_.model.design.rows);
  }
  if (!fresh_) move_to(state);
}

void RowCache::rest() {
  if (data_.model.design.rows >= kManyRows)
    data_.spare_rows.give_back(this, arrays_);
}

void RowCache::move_to(const State& state) {
  attempt(state);
  accept();
}

double RowCache::attempt(const State& state) {
  if (std::exchange(unmerged_, nullptr) != nullptr) has_rows_ = false;
  tried_.family = family_terms(state);
  tried_.total = sum_over_chunks([&](Index first, Index count) {
    data_.find_eta(state, first, count, rows_of(tried_, first).eta);
    return find_excess(first, count);
  });
  return finite_or_log_zero(tried_.total + tried_.family);
}

void RowCache::accept() {
  std::swap(kept_, tried_);
  fresh_ = has_rows_ = true;
}

void RowCache::update_rows(const State& state) {
  if (!has_rows_) return move_to(state);
  const std::int32_t* level = std::exchange(unmerged_, nullptr);
  if (level == nullptr) return;
  for_each_range(data_.model.design.rows, kChunk, [&](Index first, Index end) {
    data_.kernels.keep_accepted(end - first, level + first, margins_.data(),
                                rows_of(tried_, first), rows_of(kept_, first));
  });
}

double RowCache::change_in_stand_in() {
  return sum_over_chunks([&](Index first, Index count) {
    const auto rows = [=](const double* x) {
      return Eigen::Map<const Eigen::ArrayXd>(x, count);
    };
    const auto from = rows(rows_of(kept_, first).eta);
    const auto to = rows(rows_of(tried_, first).eta);
    return ((to - from) *
            (rows(data_.stand_in.linear + first) -
             0.5 * (to + from) * rows(data_.stand_in.weights + first)))
        .sum();
  });
}

double RowCache::largest_change() const {
  return (as_vector(arrays_[tried_.first_array]) - as_vector(eta()))
      .lpNorm<Eigen::Infinity>();
}

void RowCache::attempt_by_level(const Effects& change,
                                const std::vector<Index>& changed, Index factor,
                                Values& margins) {
  tried_.own = kept_.own;
  sum_over_chunks([&](Index first, Index count) {
    double* eta = rows_of(tried_, first).eta;
    const double* base = rows_of(kept_, first).eta;
    for (const Index f : changed) {
      data_.kernels.add_effects(
          factor_rows(data_.model.design, f, first, count), change[f].data(),
          base, eta);
      base = eta;
    }
    return find_excess(first, count);
  });
  unmerged_ = data_.model.design.factors[factor].level;
  margins_.assign(margins.size(), 0);
  add_changes(unmerged_, margins_);
  kept_.total += data_.kernels.settle_margins(length(margins), margins_.data(),
                                              margins.data());
  fresh_ = false;
}

double RowCache::find_excess(Index first, Index count) {
  const auto [eta, excess] = rows_of(tried_, first);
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
void RowCache::add_changes(const std::int32_t* level, Values& margins) {
  constexpr Index kStretches = 4;
  const Index rows = data_.model.design.rows;
  const Index stretch = rows / kStretches;
  const auto add = [level, margin = margins.data(),
                    tried = rows_of(tried_, 0).excess,
                    kept = rows_of(kept_, 0).excess](Index i) {
    margin[level[i]] += tried[i] - kept[i];
  };
  for (Index i = 0; i < stretch; ++i) {
#pragma GCC unroll 4
    for (Index s = 0; s < kStretches; ++s) add(s * stretch + i);
  }
  for (Index i = kStretches * stretch; i < rows; ++i) add(i);
}

}  // namespace hgibbs
