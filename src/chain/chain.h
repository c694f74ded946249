// One Markov chain, and the one function that moves it.
#ifndef HGIBBS_CHAIN_CHAIN_H
#define HGIBBS_CHAIN_CHAIN_H

#include <cstdint>

#include "chain/recorder.h"
#include "chain/sampler.h"

namespace hgibbs {

// Sweeps count from one. Sweeps warmup + thin, warmup + 2 thin, ... are kept.
struct Schedule {
  std::int64_t warmup;
  std::int64_t thin;
};

// All that a chain's future depends on, as plain numbers.
struct Snapshot {
  std::int64_t sweeps;
  State state;
  std::vector<Values> tuning;  // one per kernel; empty before the first sweep
  Rng rng;
};

// Aligned so that chains on different threads share no cache line.
class alignas(128) Chain {
 public:
  Chain(const Sampler& sampler, Snapshot snapshot, const Schedule& schedule,
        const Storage& storage);

  void advance(std::int64_t sweeps);
  Snapshot snapshot() const;
  std::int64_t sweeps() const { return sweeps_; }

 private:
  void sweep();

  bool scans_randomly_;
  std::vector<Index> closing_;
  std::vector<Index> scanned_;
  Schedule schedule_;
  std::int64_t sweeps_;
  State state_;
  Rng rng_;
  Steps steps_;
  Recorder recorder_;
};

}  // namespace hgibbs

#endif
