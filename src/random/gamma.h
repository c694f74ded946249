// The gamma distribution.
#ifndef HGIBBS_RANDOM_GAMMA_H
#define HGIBBS_RANDOM_GAMMA_H

#include "random/rng.h"

namespace hgibbs {

// A draw with rate one.
double standard_gamma(double shape, Rng& rng);

// The logarithm of such a draw, which a small shape cannot make underflow.
double log_standard_gamma(double shape, Rng& rng);

}  // namespace hgibbs

#endif
