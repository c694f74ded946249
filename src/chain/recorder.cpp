#include "chain/recorder.h"

#include <algorithm>

#include "chain/threads.h"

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
  update_moments(number + 1);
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

void Recorder::update_moments(std::int64_t count) {
  const double share = 1 / static_cast<double>(count);
  const auto update = [share, effects = draw_.effects.data(),
                       mean = storage_.effect_mean,
                       squares = storage_.effect_squares](Index j, Index end) {
    for (; j < end; ++j) {
      const double deviation = effects[j] - mean[j];
      mean[j] += share * deviation;
      squares[j] += (1 - share) * square(deviation);
    }
  };
  for_each_range(length(draw_.effects), 16384, update);
}

}  // namespace hgibbs
