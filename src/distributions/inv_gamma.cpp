// inv_gamma(shape, scale): the reciprocal of a gamma whose rate is `scale`.
#include "distributions/elementwise.h"
#include "distributions/scalar.h"

namespace hgibbs {
namespace {

constexpr ScalarParameter kParameters[] = {{"shape", domain::kPositive},
                                           {"scale", domain::kPositive}};

double draw(double shape, double scale, Rng& rng) {
  return 1 / draw_gamma(shape, scale, rng);
}

double log_density(double x, double shape, double scale) {
  if (x <= 0) return kLogZero;
  return gamma_log_density(1 / x, shape, scale) - 2 * std::log(x);
}

}  // namespace

Distribution inv_gamma_distribution() {
  return Elementwise<kParameters, draw, log_density>::make("inv_gamma",
                                                           "continuous");
}

}  // namespace hgibbs
