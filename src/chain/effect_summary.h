// What a chain remembers of its effects, whether or not it stores them. The
// memory is the caller's, and after any number of draws it holds the same
// values, however the run was cut up.
#ifndef HGIBBS_CHAIN_EFFECT_SUMMARY_H
#define HGIBBS_CHAIN_EFFECT_SUMMARY_H

#include <cstdint>

#include "core.h"

namespace hgibbs {

constexpr Index kTraceLength = 256;

struct EffectSummary {
  // Effects x 2: Welford's running mean, and sum of squared deviations.
  double* moments;
  // Effects x 2: the mean of the first 2^k draws is in column k mod 2. A run
  // may be extended, so its middle is not known beforehand; but one of these
  // always ends in its middle third.
  double* early_means;
  // Watched effects x kTraceLength: evenly spaced draws, and then NaN. When it
  // is full, every other draw is dropped.
  double* trace;
  std::vector<Index> watched;

  // `number` counts the kept draws of the whole run from zero.
  void add(const Values& effects, std::int64_t number) const;
};

// The early mean that best halves a chain.
struct Split {
  std::int64_t draws;
  Index column;
};
Split middle_split(std::int64_t draws);

}  // namespace hgibbs

#endif
