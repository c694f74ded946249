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
  if (std::isnan(probability)) return probability;
  if (trials > 24) return draw_binomial(trials, probability, rng);
  int successes = 0;  // a few trials cost less than a search's branches
  for (auto left = static_cast<int>(trials); left > 0; --left) {
    successes += static_cast<int>(rng.uniform() < probability);
  }
  return successes;
}

}  // namespace hgibbs
