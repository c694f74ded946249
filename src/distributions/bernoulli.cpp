// bernoulli(prob).
#include "distributions/elementwise.h"

namespace hgibbs {
namespace {

constexpr ScalarParameter kParameters[] = {{"prob", domain::kProbability}};

double draw(double prob, Rng& rng) {
  return static_cast<double>(rng.uniform() < prob);
}

double log_density(double x, double prob) {
  if (x == 1) return std::log(prob);
  return x == 0 ? std::log1p(-prob) : kLogZero;
}

}  // namespace

Distribution bernoulli_distribution() {
  return Elementwise<kParameters, draw, log_density>::make("bernoulli",
                                                           "discrete");
}

}  // namespace hgibbs
