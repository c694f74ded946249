#include "family/scalar.h"

#include "distributions/scalar.h"

namespace hgibbs {

double random_uniform(Rng& rng) { return rng.uniform(); }

double random_normal(Rng& rng) { return standard_normal(rng); }

double random_gamma(double shape, double mean, Rng& rng) {
  return draw_gamma(shape, shape / mean, rng);
}

double random_poisson(double mean, Rng& rng) {
  return mean < 1e15 ? draw_poisson(mean, rng) : mean;
}

double random_binomial(double trials, double probability, Rng& rng) {
  return std::isnan(probability) ? probability
                                 : draw_binomial(trials, probability, rng);
}

}  // namespace hgibbs
