// Special functions that are safe on any thread, unlike R's and std::lgamma.
#ifndef HGIBBS_DISTRIBUTIONS_SPECIAL_H
#define HGIBBS_DISTRIBUTIONS_SPECIAL_H

namespace hgibbs {

// log |Gamma(x)|.
double log_gamma_function(double x);

// log(Gamma(x + n) / Gamma(x)), accurate however large x is.
double log_rising_factorial(double x, double n);

// log(mean^x exp(-mean) / Gamma(x + 1)) for any real x >= 0, accurate where its
// terms nearly cancel. The gamma, beta and binomial densities are built on it.
// `log_mean` serves where `mean` has underflowed.
double log_poisson_term(double x, double mean, double log_mean);

}  // namespace hgibbs

#endif
