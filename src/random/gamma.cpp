#include "random/gamma.h"

namespace hgibbs {

double log_standard_gamma(double shape, Rng& rng) {
  const double boosted = standard_gamma(shape + 1, rng);
  return std::log(boosted) + std::log(rng.uniform()) / shape;
}

}  // namespace hgibbs
