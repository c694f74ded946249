// Compiled blocks for test-gibbs-compiled.R.

// [[Rcpp::depends(hgibbs)]]
#include <hgibbs.h>

#include <cmath>

using hgibbs::Distributions;
using hgibbs::Input;
using hgibbs::Output;

void draw_scalars(Distributions& random, Output x) {
  const double prob[] = {1, 3};
  const double log_prob[] = {0, std::log(3)};
  x[0] = random.uniform();
  x[1] = random.normal(1, 2);
  x[2] = random.beta(2, 3);
  x[3] = static_cast<double>(random.categorical({prob, 2}));
  x[4] = static_cast<double>(random.categorical_log({log_prob, 2}));
}

void draw_matrix(Distributions& random, Output x, double df,
                 const Input& scale) {
  random.draw("inv_wishart", x, {df, scale});
}

void draw_faulty(Distributions& random, Output x, double fault) {
  if (fault == 1) throw std::runtime_error("its own error");
  if (fault == 2) random.gamma(std::nan(""), 1);
  if (fault == 3) random.draw("absent", x, {});
  x(1, 1) = std::nan("");
}

// [[Rcpp::export]]
SEXP scalars_block() { return HGIBBS_BLOCK(draw_scalars); }

// [[Rcpp::export]]
SEXP matrix_block() { return HGIBBS_BLOCK(draw_matrix); }

// [[Rcpp::export]]
SEXP faulty_block() { return HGIBBS_BLOCK(draw_faulty); }
