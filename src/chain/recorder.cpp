#include "chain/recorder.h"

#include <algorithm>

namespace hgibbs {

constexpr Index kMostHeld = 32;

Recorder::Recorder(const Sampler& sampler, const Storage& storage)
    : sampler_(sampler),
      storage_(storage),
      draw_{Values(sampler.column_count()), Values(sampler.effect_count())},
      held_(std::min(kMostHeld, storage.draws), draw_.columns) {}

void Recorder::record(const State& state, std::int64_t number) {
  sampler_.report(state, draw_);
  held_[held_count_++].swap(draw_.columns);
  if (held_count_ == length(held_)) flush();
  storage_.summary.add(draw_.effects, number);
  if (storage_.effect_stride > 0 && number % storage_.effect_stride == 0) {
    storage_.effects =
        std::copy(draw_.effects.begin(), draw_.effects.end(), storage_.effects);
  }
}

void Recorder::flush() {
  for (Index j = 0; j < length(draw_.columns); ++j) {
    double* column = storage_.columns + j * storage_.draws + row_;
    for (Index i = 0; i < held_count_; ++i) column[i] = held_[i][j];
  }
  row_ += held_count_;
  held_count_ = 0;
}

}  // namespace hgibbs
