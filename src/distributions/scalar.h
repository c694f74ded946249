// The scalar draws and log densities that more than their own file uses. Their
// parameters must be valid.
#ifndef HGIBBS_DISTRIBUTIONS_SCALAR_H
#define HGIBBS_DISTRIBUTIONS_SCALAR_H

#include <cmath>

#include "distributions/domain.h"
#include "random/gamma.h"

namespace hgibbs {

inline double draw_gamma(double shape, double rate, Rng& rng) {
  return keep_positive(
      shape < 1 ? std::exp(log_standard_gamma(shape, rng) - std::log(rate))
                : standard_gamma(shape, rng) / rate);
}

double draw_beta(double shape1, double shape2, Rng& rng);
double draw_poisson(double lambda, Rng& rng);
double draw_binomial(double size, double prob, Rng& rng);

template <class Number>
Number normal_log_density(Number z, double log_sd) {
  return -0.5 * z * z - (log_sd + 0.5 * kLogTwoPi);
}
double gamma_log_density(double x, double shape, double rate);
double beta_log_density(double x, double shape1, double shape2);
double poisson_log_density(double x, double lambda);
double binomial_log_density(double x, double size, double prob);

// One category, from 1 up. These two check their weights.
Index draw_category(const Input& prob, Values& scratch, Rng& rng);
Index draw_category_log(const Input& log_prob, Values& scratch, Rng& rng);

}  // namespace hgibbs

#endif
