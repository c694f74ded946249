// Generators that are a function of a key, so that what they give needs no
// storage and does not depend on the order of the work.
#ifndef HGIBBS_PREDICT_KEYED_RNG_H
#define HGIBBS_PREDICT_KEYED_RNG_H

#include "core.h"
#include "random/rng.h"

namespace hgibbs::predict {

// SplitMix64 (Steele, Lea and Flood, 2014): output `n` from state `seed`.
inline std::uint64_t split_mix(std::uint64_t seed, Index n) {
  auto z = seed + (static_cast<std::uint64_t>(n) + 1) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

inline Rng keyed_rng(std::uint64_t seed, Index draw, Index item) {
  const std::uint64_t key = split_mix(split_mix(seed, draw), item);
  return Rng({split_mix(key, 0), split_mix(key, 1), split_mix(key, 2),
              split_mix(key, 3)});
}

}  // namespace hgibbs::predict

#endif
