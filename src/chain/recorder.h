// Stores one chain's kept draws, in memory that the caller owns.
#ifndef HGIBBS_CHAIN_RECORDER_H
#define HGIBBS_CHAIN_RECORDER_H

#include <cstdint>

#include "chain/effect_summary.h"
#include "chain/sampler.h"

namespace hgibbs {

struct Storage {
  double* columns;  // draws x columns, by column, as coda holds them
  Index draws;
  double* effects;  // effects x stored draws, by draw
  // Draws 0, stride, 2 stride, ... of the whole run store their effects; with
  // a stride of zero, none does.
  std::int64_t effect_stride;
  EffectSummary summary;  // of every draw
};

class Recorder {
 public:
  Recorder(const Sampler& sampler, const Storage& storage);

  // `number` counts the kept draws of the whole run from zero.
  void record(const State& state, std::int64_t number);
  // Writes the draws that are still held back.
  void flush();

 private:
  const Sampler& sampler_;
  Storage storage_;
  Draw draw_;
  // A draw is a row of the storage, so alone it would touch a cache line and a
  // page for each column. Draws wait here, to be written several at a time.
  std::vector<Values> held_;
  Index held_count_ = 0;
  Index row_ = 0;
};

}  // namespace hgibbs

#endif
