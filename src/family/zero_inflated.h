// A zero with probability zi, and otherwise a count, whose constant at zero
// must be zero.
#ifndef HGIBBS_FAMILY_ZERO_INFLATED_H
#define HGIBBS_FAMILY_ZERO_INFLATED_H

#include "family/scalar.h"
#include "simd/math.h"

namespace hgibbs::simd {
namespace {

template <class Count>
struct ZeroInflated : Count {
  double zi;
  double log_counted;

  explicit ZeroInflated(FamilyValues own)
      : Count(own),
        zi(own.values[own.count - 1]),
        log_counted(std::log1p(-zi)) {}

  Vec log_kernel(Vec eta, Vec y, Vec weight) const {
    const Vec counted = log_counted + Count::log_kernel(eta, y, weight);
    return y > 0 ? counted : log(zi + exp(counted));
  }
  Vec mean(Vec eta) const { return (1 - zi) * Count::mean(eta); }
  double draw(double eta, double mean, double weight, Rng& rng) const {
    if (random_uniform(rng) < zi) return 0;
    return Count::draw(eta, mean / (1 - zi), weight, rng);
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
