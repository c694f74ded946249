// beta(shape1, shape2): one gamma's share of the sum of two.
#include <algorithm>

#include "distributions/elementwise.h"
#include "distributions/scalar.h"
#include "random/gamma.h"

namespace hgibbs {
namespace {

constexpr ScalarParameter kParameters[] = {{"shape1", domain::kPositive},
                                           {"shape2", domain::kPositive}};

double draw_odds_against(double shape1, double shape2, Rng& rng) {
  if (shape1 < 1 || shape2 < 1) {
    const double log_first = log_standard_gamma(shape1, rng);
    return std::exp(log_standard_gamma(shape2, rng) - log_first);
  }
  const double first = standard_gamma(shape1, rng);
  return standard_gamma(shape2, rng) / first;
}

}  // namespace

double draw_beta(double shape1, double shape2, Rng& rng) {
  const double x = 1 / (1 + draw_odds_against(shape1, shape2, rng));
  return std::min(keep_positive(x), 1 - 0x1p-53);
}

double beta_log_density(double x, double shape1, double shape2) {
  if (x < 0 || x > 1) return kLogZero;
  if (x == 0) return gamma_log_density(0, shape1, shape2);  // the same limit
  if (x == 1) return gamma_log_density(0, shape2, shape1);
  const double total = shape1 + shape2;
  return gamma_log_density(x, shape1, total) +
         gamma_log_density(1 - x, shape2, total) -
         gamma_log_density(1, total, total);
}

Distribution beta_distribution() {
  return Elementwise<kParameters, draw_beta, beta_log_density>::make(
      "beta", "continuous");
}

}  // namespace hgibbs
