// Advances all chains together, in short rounds.
#ifndef HGIBBS_CHAIN_DRIVER_H
#define HGIBBS_CHAIN_DRIVER_H

#include <cstdint>
#include <functional>

#include "chain/chain.h"

namespace hgibbs {

// Called on the caller's thread after each round, when no other thread runs
// and all chains have the same length. It may throw to end the run.
using AfterRound = std::function<void(std::int64_t sweeps_done)>;

void advance_in_rounds(std::vector<Chain>& chains, std::int64_t sweeps,
                       int threads, const AfterRound& after_round);

}  // namespace hgibbs

#endif
