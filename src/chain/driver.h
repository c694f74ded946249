// Advances all chains together, in short rounds.
#ifndef HGIBBS_CHAIN_DRIVER_H
#define HGIBBS_CHAIN_DRIVER_H

#include <cstdint>
#include <functional>

#include "core.h"

namespace hgibbs {

// Called on the caller's thread after a round, when no other thread runs and
// all chains have the same length.
struct AfterRound {
  // Copies the chains, since an interrupt leaves them in the middle of a sweep.
  // It is skipped where it would take over a hundredth of the time.
  std::function<void()> keep;
  std::function<void(std::int64_t sweeps_done)> report;
};

using AdvanceChain = std::function<void(Index chain, std::int64_t sweeps)>;

void advance_in_rounds(Index chains, std::int64_t sweeps, int threads,
                       const AdvanceChain& advance,
                       const AfterRound& after_round);

}  // namespace hgibbs

#endif
