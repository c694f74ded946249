// Stores one chain's kept draws, in memory that the caller owns.
#ifndef HGIBBS_CHAIN_RECORDER_H
#define HGIBBS_CHAIN_RECORDER_H

#include <cstdint>

#include "chain/sampler.h"

namespace hgibbs {

struct Storage {
  double* columns;  // draws x columns, by column, as coda holds them
  Index draws;
  double* effects;  // effects x stored draws, by draw
  // Draws 0, stride, 2 stride, ... of the whole run store their effects; with
  // a stride of zero, none does.
  std::int64_t effect_stride;
  // Welford's running mean and sum of squared deviations, over every draw.
  double* effect_mean;
  double* effect_squares;
};

class Recorder {
 public:
  Recorder(const Sampler& sampler, const Storage& storage);

  // `number` counts the kept draws of the whole run from zero.
  void record(const State& state, std::int64_t number);

 private:
  void update_moments(std::int64_t count);

  const Sampler& sampler_;
  Storage storage_;
  Draw draw_;
  Index row_ = 0;
};

}  // namespace hgibbs

#endif
