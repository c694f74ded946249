// The normal distribution.
#ifndef HGIBBS_RANDOM_NORMAL_H
#define HGIBBS_RANDOM_NORMAL_H

#include "core.h"
#include "random/rng.h"

namespace hgibbs {

double standard_normal(Rng& rng);
void fill_standard_normal(double* out, Index count, Rng& rng);

}  // namespace hgibbs

#endif
