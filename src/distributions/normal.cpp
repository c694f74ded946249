// normal(mean, sd, lower, upper). An interval on one side of the mean is
// measured from its nearer bound, which keeps its precision however far out.
#include "random/normal.h"

#include <algorithm>

#include "distributions/elementwise.h"
#include "distributions/scalar.h"

namespace hgibbs {
namespace {

constexpr double kRootHalf = 0.70710678118654752440;

constexpr ScalarParameter kParameters[] = {
    {"mean", domain::kFinite},
    {"sd", domain::kPositive},
    {"lower", domain::kAny, -domain::kInfinity},
    {"upper", domain::kAny, domain::kInfinity}};

// The excess over `start` >= 0 of a standard normal within `width` above it,
// from an exponential proposal at Robert's (1995) rate.
double draw_excess(double start, double width, Rng& rng) {
  const double peak = 2 / (start + std::hypot(start, 2));
  const double rate = start + peak;
  const double mass = -std::expm1(-rate * width);
  while (true) {
    const double excess = -std::log1p(-mass * rng.uniform()) / rate;
    const double loss = 0.5 * square(excess - peak);
    const double u = rng.uniform();
    if (u <= 1 - loss || u <= std::exp(-loss)) return excess;
  }
}

// A standard normal in an interval that holds zero.
double draw_central(double low, double high, Rng& rng) {
  const bool wide = high - low > 2;
  while (true) {
    if (wide) {
      const double z = standard_normal(rng);
      if (z >= low && z <= high) return z;
    } else {
      const double z = low + (high - low) * rng.uniform();
      if (rng.uniform() <= std::exp(-0.5 * z * z)) return z;
    }
  }
}

void require_order(double lower, double upper) {
  if (lower >= upper) throw Refusal("`lower` must be below `upper`.");
}

double draw_truncated(double mean, double sd, double lower, double upper,
                      Rng& rng) {
  if (upper <= mean) return -draw_truncated(-mean, sd, -upper, -lower, rng);
  const double low = (lower - mean) / sd;
  if (lower < mean) {
    return mean + sd * draw_central(low, (upper - mean) / sd, rng);
  }
  if (std::isinf(low)) return lower;
  return lower + sd * draw_excess(low, (upper - lower) / sd, rng);
}

double draw(double mean, double sd, double lower, double upper, Rng& rng) {
  if (lower == -domain::kInfinity && upper == domain::kInfinity) {
    return mean + sd * standard_normal(rng);
  }
  require_order(lower, upper);
  return std::clamp(draw_truncated(mean, sd, lower, upper, rng), lower, upper);
}

// The upper tail's mass over the density, at z >= 0.
double mills_ratio(double z) {
  if (z < 8) {
    return 0.5 * std::erfc(z * kRootHalf) * std::exp(-normal_log_density(z, 0));
  }
  double fraction = z;  // Laplace's continued fraction
  for (int k = 20; k > 0; --k) fraction = z + k / fraction;
  return 1 / fraction;
}

double excess_log_density(double excess, double start, double width) {
  const auto log_fall = [start](double by) { return -by * (start + 0.5 * by); };
  // In a sliver the two tails cancel, and the midpoint rule is exact enough.
  const double mass = width * (1 + start) < 1e-5
                          ? width * std::exp(log_fall(0.5 * width))
                          : mills_ratio(start) - mills_ratio(start + width) *
                                                     std::exp(log_fall(width));
  return log_fall(excess) - std::log(mass);
}

double log_density(double x, double mean, double sd, double lower,
                   double upper) {
  require_order(lower, upper);
  if (x < lower || x > upper) return kLogZero;
  if (upper <= mean) return log_density(-x, -mean, sd, -upper, -lower);
  const double low = (lower - mean) / sd;
  if (lower >= mean) {
    return excess_log_density((x - lower) / sd, low, (upper - lower) / sd) -
           std::log(sd);
  }
  const double mass = 0.5 * (std::erf((upper - mean) / sd * kRootHalf) -
                             std::erf(low * kRootHalf));
  return normal_log_density((x - mean) / sd, std::log(sd * mass));
}

}  // namespace

Distribution normal_distribution() {
  return Elementwise<kParameters, draw, log_density>::make("normal",
                                                           "continuous");
}

}  // namespace hgibbs
