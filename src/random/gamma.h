// Gamma draws by the method of Marsaglia and Tsang (2000).
#ifndef HGIBBS_RANDOM_GAMMA_H
#define HGIBBS_RANDOM_GAMMA_H

#include "random/normal.h"

namespace hgibbs {

// The logarithm of a draw with rate one, which a small shape cannot make
// underflow.
double log_standard_gamma(double shape, Rng& rng);

// A draw with rate one.
inline double standard_gamma(double shape, Rng& rng) {
  if (shape < 1) return std::exp(log_standard_gamma(shape, rng));
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double z = standard_normal(rng);
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = rng.uniform();
    // The log acceptance is 3 d times the remainder of log(root)'s cubic Taylor
    // polynomial, so it is at least -z^4 / (108 d min(1, root)).
    const double least = 0.5 * (1 + root - std::abs(1 - root));  // no branch
    if ((1 - u) * 108 * d * least > square(z * z) ||
        std::log(u) < 0.5 * z * z + d * (1 - v + std::log(v))) {
      return d * v;
    }
  }
}

}  // namespace hgibbs

#endif
