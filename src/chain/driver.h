// Advances all chains together, in short rounds.
#ifndef HGIBBS_CHAIN_DRIVER_H
#define HGIBBS_CHAIN_DRIVER_H

#include <cstdint>
#include <functional>

#include "core.h"

namespace hgibbs {

// Called on the caller's thread after each round, when no other thread runs
// and all chains have the same length. The run ends if it gives false.
using AfterRound = std::function<bool(std::int64_t sweeps_done)>;

using AdvanceChain = std::function<void(Index chain, std::int64_t sweeps)>;

void advance_in_rounds(Index chains, std::int64_t sweeps, int threads,
                       const AdvanceChain& advance,
                       const AfterRound& after_round);

}  // namespace hgibbs

#endif
