// The logarithms of R's d*() functions, which give NaN for an invalid
// parameter.
#include "distributions/domain.h"
#include "distributions/scalar.h"
#include "expression/recycle.h"

namespace hgibbs {
namespace {

using domain::kPositive;

double point_mass(double x, double at) {
  return x == at ? -kLogZero : kLogZero;
}

double log_dnorm(double x, double mean, double sd) {
  if (!(sd >= 0) || std::isunordered(x, mean)) return kMissing;
  if (std::isinf(sd)) return kLogZero;
  if (std::isnan(x - mean)) return kMissing;
  if (sd == 0) return point_mass(x, mean);
  return normal_log_density((x - mean) / sd, std::log(sd));
}

// One sd, the usual case, needs one logarithm.
void dnorm(const Operands& operands, Cell& result) {
  const Input& sd = *operands[2];
  if (sd.size() != 1 || sd.shape().is_matrix || !kPositive.holds(1 / sd[0])) {
    map_recycled<log_dnorm, 0, 1, 2>(operands, result);
    return;
  }
  map_pairs(operands, result,
            [scale = 1 / sd[0], log_sd = std::log(sd[0])](Pair x, Pair mean) {
              return normal_log_density((x - mean) * scale, log_sd);
            });
}

double log_dgamma(double x, double shape, double rate) {
  if (std::isnan(x) || !(shape >= 0) || !domain::kWeight.holds(rate)) {
    return kMissing;
  }
  if (shape == 0) return point_mass(x, 0);
  return std::isinf(shape) ? kLogZero : gamma_log_density(x, shape, rate);
}

double log_dbeta(double x, double a, double b) {
  if (std::isnan(x) || !(a >= 0 && b >= 0)) return kMissing;
  if (kPositive.holds(a) && kPositive.holds(b)) {
    return beta_log_density(x, a, b);
  }
  if (a == 0 && b == 0) return point_mass(x * (1 - x), 0);
  return point_mass(x, a == b ? 0.5 : static_cast<double>(a > b));
}

// By way of the density at its mean, where nothing large cancels.
double log_beta_function(double a, double b) {
  if (!(a >= 0 && b >= 0)) return kMissing;
  if (a == 0 || b == 0) return domain::kInfinity;
  if (std::isinf(a + b)) return kLogZero;
  if (a > b) return log_beta_function(b, a);
  const double x = keep_positive(a / (a + b));
  return (a - 1) * std::log(x) + (b - 1) * std::log1p(-x) -
         beta_log_density(x, a, b);
}

// R takes a number within 1e-7 of a count for that count.
double nearest_count(double x) {
  const double count = std::nearbyint(x);
  return std::abs(x - count) <= 1e-7 * std::fmax(1, x) ? count : x;
}

double log_dpois(double x, double lambda) {
  if (std::isnan(x) || !(lambda >= 0)) return kMissing;
  return poisson_log_density(nearest_count(x), lambda);
}

double log_dbinom(double x, double size, double prob) {
  const double trials = nearest_count(size);
  if (std::isnan(x) || !domain::kCount.holds(trials) ||
      !domain::kProbability.holds(prob)) {
    return kMissing;
  }
  return binomial_log_density(nearest_count(x), trials, prob);
}

}  // namespace

Operations density_operations() {
  return {{"dnorm", dnorm},
          {"dgamma", map_recycled<log_dgamma, 0, 1, 2>},
          {"dbeta", map_recycled<log_dbeta, 0, 1, 2>},
          {"lbeta", map_recycled<log_beta_function, 0, 1>},
          {"dpois", map_recycled<log_dpois, 0, 1>},
          {"dbinom", map_recycled<log_dbinom, 0, 1, 2>}};
}

}  // namespace hgibbs
