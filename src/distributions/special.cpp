#include "distributions/special.h"

#include <cmath>

#include "core.h"

namespace hgibbs {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr double kStirlingStart = 12;

// log Gamma(x) less (x - 1/2) log x - x + log(2 pi) / 2.
double stirling_remainder(double x) {
  const double r = 1 / (x * x);
  const double late = 1.0 / 1680 - r * (1.0 / 1188 - r * (691.0 / 360360));
  return (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * late))) / x;
}

}  // namespace

double log_gamma_function(double x) {
  if (!std::isfinite(x)) return std::abs(x);
  if (x <= 0) {
    const double sine = std::abs(std::sin(kPi * (x - std::round(x))));
    return std::log(kPi / sine) - log_gamma_function(1 - x);
  }
  if (x == 1 || x == 2) return 0;
  double product = 1;
  while (x < kStirlingStart) product *= x++;
  return (x - 0.5) * std::log(x) - x + 0.5 * kLogTwoPi + stirling_remainder(x) -
         std::log(product);
}

double log_rising_factorial(double x, double n) {
  if (x < kStirlingStart) {
    return log_gamma_function(x + n) - log_gamma_function(x);
  }
  return (x - 0.5) * std::log1p(n / x) + n * (std::log(x + n) - 1) +
         stirling_remainder(x + n) - stirling_remainder(x);
}

// The saddle-point form is Loader's (2000).
double log_poisson_term(double x, double mean, double log_mean) {
  if (x == 0 || std::isinf(mean)) return -mean;
  if (x < kStirlingStart)
    return x * log_mean - mean - log_gamma_function(x + 1);
  const double log_x = std::log(x);
  const double excess = (mean - x) / x;
  const double log_ratio =
      std::abs(excess) < 0.5 ? std::log1p(excess) : log_mean - log_x;
  return x * (log_ratio - excess) - 0.5 * (kLogTwoPi + log_x) -
         stirling_remainder(x);
}

}  // namespace hgibbs
