// gamma(shape, rate).
#include "distributions/elementwise.h"
#include "distributions/scalar.h"
#include "distributions/special.h"

namespace hgibbs {

constexpr ScalarParameter kParameters[] = {{"shape", domain::kPositive},
                                           {"rate", domain::kPositive}};

double gamma_log_density(double x, double shape, double rate) {
  if (x < 0) return kLogZero;
  if (x == 0) return shape == 1 ? std::log(rate) : (shape - 1) * kLogZero;
  const double log_x = std::log(x);
  return log_poisson_term(shape, rate * x, std::log(rate) + log_x) +
         std::log(shape) - log_x;
}

Distribution gamma_distribution() {
  return Elementwise<kParameters, draw_gamma, gamma_log_density>::make(
      "gamma", "continuous");
}

}  // namespace hgibbs
