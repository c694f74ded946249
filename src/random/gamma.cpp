// Gamma draws by the squeeze method of Marsaglia and Tsang (2000).
#include "random/gamma.h"

#include <cmath>

#include "random/normal.h"

namespace hgibbs {

double standard_gamma(double shape, Rng& rng) {
  if (shape < 1) {
    const double boosted = standard_gamma(shape + 1, rng);
    return boosted * std::pow(rng.uniform(), 1 / shape);
  }
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double z = standard_normal(rng);
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = rng.uniform();
    if (u < 1 - 0.0331 * square(z * z) ||
        std::log(u) < 0.5 * z * z + d * (1 - v + std::log(v))) {
      return d * v;
    }
  }
}

double log_standard_gamma(double shape, Rng& rng) {
  const double boosted = standard_gamma(shape + 1, rng);
  return std::log(boosted) + std::log(rng.uniform()) / shape;
}

}  // namespace hgibbs
