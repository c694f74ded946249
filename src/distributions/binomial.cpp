// binomial(size, prob).
#include "distributions/elementwise.h"
#include "distributions/scalar.h"

namespace hgibbs {
namespace {

constexpr ScalarParameter kParameters[] = {{"size", domain::kCount},
                                           {"prob", domain::kProbability}};

double draw_by_inversion(double size, double prob, Rng& rng) {
  const double odds = prob / (1 - prob);
  double u = rng.uniform();
  double mass = std::exp(size * std::log1p(-prob));
  double k = 0;
  while (u > mass && mass > 0) {
    u -= mass;
    mass *= odds * (size - k) / (k + 1);
    ++k;
  }
  // Rounding may leave the masses short of u.
  return mass > 0 ? k : draw_by_inversion(size, prob, rng);
}

// Transformed rejection with a squeeze: Hormann's (1993) BTRS.
double draw_by_rejection(double size, double prob, Rng& rng) {
  const double sd = std::sqrt(size * prob * (1 - prob));
  const double b = 1.15 + 2.53 * sd;
  const double a = -0.0873 + 0.0248 * b + 0.01 * prob;
  const double squeeze = 0.92 - 4.2 / b;
  const double height = (2.83 + 5.1 / b) * sd;
  const double mode = std::floor((size + 1) * prob);
  while (true) {
    const double u = rng.uniform() - 0.5;
    const double v = rng.uniform();
    const double edge = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / edge + b) * u + size * prob + 0.5);
    if (k < 0 || k > size) continue;
    if ((edge >= 0.07 && v <= squeeze) ||
        std::log(v * height / (a / square(edge) + b)) <=
            binomial_log_density(k, size, prob) -
                binomial_log_density(mode, size, prob)) {
      return k;
    }
  }
}

}  // namespace

double draw_binomial(double size, double prob, Rng& rng) {
  if (prob > 0.5) return size - draw_binomial(size, 1 - prob, rng);
  return size * prob < 10 ? draw_by_inversion(size, prob, rng)
                          : draw_by_rejection(size, prob, rng);
}

// Two Poisson counts, given their sum.
double binomial_log_density(double x, double size, double prob) {
  if (x == 0) return size == 0 ? 0 : size * std::log1p(-prob);
  if (x == size) return size * std::log(prob);
  return poisson_log_density(x, size * prob) +
         poisson_log_density(size - x, size * (1 - prob)) -
         poisson_log_density(size, size);
}

Distribution binomial_distribution() {
  return Elementwise<kParameters, draw_binomial, binomial_log_density>::make(
      "binomial", "discrete");
}

}  // namespace hgibbs
