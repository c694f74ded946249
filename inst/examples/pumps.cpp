// The two blocks of the gamma-Poisson model for pump failures; see ?compiled.
//
//   y[i] ~ Poisson(lambda[i] * t[i]), lambda[i] ~ Gamma(1.8, beta),
//   beta ~ Gamma(0.01, 1)

// [[Rcpp::depends(hgibbs)]]
#include <hgibbs.h>

#include <numeric>

using hgibbs::Distributions;
using hgibbs::Index;
using hgibbs::Input;
using hgibbs::Output;

constexpr double kShape = 1.8;

void draw_rates(Distributions& random, Output lambda, Input y, Input t,
                double beta) {
  for (Index i = 0; i < lambda.size(); ++i) {
    lambda[i] = random.gamma(y[i] + kShape, t[i] + beta);
  }
}

double rates_log_density(const Distributions& known, Input lambda, Input y,
                         Input t, double beta) {
  double sum = 0;
  for (Index i = 0; i < lambda.size(); ++i) {
    sum += known.log_density("gamma", lambda[i], {y[i] + kShape, t[i] + beta});
  }
  return sum;
}

// [[Rcpp::export]]
SEXP rates_block() { return HGIBBS_BLOCK(draw_rates, rates_log_density); }

double beta_shape(Input lambda) {
  return 0.01 + kShape * static_cast<double>(lambda.size());
}

double beta_rate(Input lambda) {
  return std::accumulate(lambda.begin(), lambda.end(), 1.0);
}

void draw_beta(Distributions& random, Output beta, Input lambda) {
  beta[0] = random.gamma(beta_shape(lambda), beta_rate(lambda));
}

double beta_log_density(const Distributions& known, Input beta, Input lambda) {
  return known.log_density("gamma", beta,
                           {beta_shape(lambda), beta_rate(lambda)});
}

// [[Rcpp::export]]
SEXP beta_block() { return HGIBBS_BLOCK(draw_beta, beta_log_density); }
