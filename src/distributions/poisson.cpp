// poisson(lambda).
#include "distributions/elementwise.h"
#include "distributions/scalar.h"
#include "distributions/special.h"

namespace hgibbs {
namespace {

constexpr ScalarParameter kParameters[] = {{"lambda", domain::kMeanCount}};

double draw_by_inversion(double lambda, Rng& rng) {
  double u = rng.uniform();
  double mass = std::exp(-lambda);
  for (int k = 0; mass > 0; ++k) {
    if (u <= mass) return k;
    u -= mass;
    mass *= lambda / (k + 1);
  }
  return draw_by_inversion(lambda, rng);  // rounding left the masses short of u
}

// Transformed rejection with a squeeze: Hormann's (1993) PTRS.
double draw_by_rejection(double lambda, Rng& rng) {
  const double b = 0.931 + 2.53 * std::sqrt(lambda);
  const double a = -0.059 + 0.02483 * b;
  const double squeeze = 0.9277 - 3.6224 / (b - 2);
  const double height = 1.1239 + 1.1328 / (b - 3.4);
  while (true) {
    const double u = rng.uniform() - 0.5;
    const double v = rng.uniform();
    const double edge = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / edge + b) * u + lambda + 0.43);
    if ((edge >= 0.07 && v <= squeeze) ||
        std::log(v * height / (a / square(edge) + b)) <=
            poisson_log_density(k, lambda)) {
      return k;
    }
  }
}

}  // namespace

double draw_poisson(double lambda, Rng& rng) {
  return lambda < 10 ? draw_by_inversion(lambda, rng)
                     : draw_by_rejection(lambda, rng);
}

double poisson_log_density(double x, double lambda) {
  if (!domain::kCount.holds(x)) return kLogZero;
  return log_poisson_term(x, lambda, std::log(lambda));
}

Distribution poisson_distribution() {
  return Elementwise<kParameters, draw_poisson, poisson_log_density>::make(
      "poisson", "discrete");
}

}  // namespace hgibbs
