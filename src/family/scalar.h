// The scalar functions that families call. None is inline, so none can be
// compiled for the wrong instruction set.
#ifndef HGIBBS_FAMILY_SCALAR_H
#define HGIBBS_FAMILY_SCALAR_H

#include "distributions/special.h"
#include "family/family.h"

namespace hgibbs {

double random_uniform(Rng& rng);
double random_normal(Rng& rng);
double random_gamma(double shape, double mean, Rng& rng);
// Past the whole numbers that a double holds, it gives the mean.
double random_poisson(double mean, Rng& rng);
double random_binomial(double trials, double probability, Rng& rng);

}  // namespace hgibbs

#endif
