// For bench/gibbs.R: a normal mixture as compiled blocks, and both of its
// models as hand-written loops on R's generators.

// [[Rcpp::depends(hgibbs)]]
#include <Rcpp.h>
#include <hgibbs.h>

#include <array>

using hgibbs::Distributions;
using hgibbs::Index;
using hgibbs::Input;
using hgibbs::Output;

constexpr int kComponents = 3;
using Triple = std::array<double, kComponents>;

// Each component's log weight for a point, up to a constant.
class LogWeights {
 public:
  LogWeights(const double* w, const double* mu, const double* s2) {
    for (int k = 0; k < kComponents; ++k) {
      level_[k] = std::log(w[k]) - 0.5 * std::log(s2[k]);
      centre_[k] = mu[k];
      curvature_[k] = 0.5 / s2[k];
    }
  }

  Triple operator()(double y) const {
    Triple result;
    for (int k = 0; k < kComponents; ++k) {
      result[k] =
          level_[k] - curvature_[k] * (y - centre_[k]) * (y - centre_[k]);
    }
    return result;
  }

 private:
  Triple level_, centre_, curvature_;
};

// Each component's count, sum and sum of squares.
struct Sums {
  Triple n{}, y{}, y2{};

  void add(int k, double x) {
    ++n[k];
    y[k] += x;
    y2[k] += x * x;
  }

  template <class Normal>
  double draw_mean(int k, double s2, Normal normal) const {
    const double precision = n[k] / s2 + 0.01;
    return normal(y[k] / s2 / precision, 1 / std::sqrt(precision));
  }

  template <class Gamma>
  double draw_variance(int k, double mu, Gamma gamma) const {
    const double squares = y2[k] - 2 * mu * y[k] + n[k] * mu * mu;
    return 1 / gamma(2 + n[k] / 2, 1 + squares / 2);
  }
};

void draw_labels(Distributions& random, Output z, Input y, Input w, Input mu,
                 Input s2) {
  const LogWeights log_weights(w.begin(), mu.begin(), s2.begin());
  for (Index i = 0; i < y.size(); ++i) {
    const Triple weights = log_weights(y[i]);
    z[i] = static_cast<double>(
        random.categorical_log({weights.data(), kComponents}));
  }
}

// Each block makes its own pass over the labels, since blocks share nothing.
Sums sum_by_label(Input y, Input z) {
  Sums sums;
  for (Index i = 0; i < y.size(); ++i)
    sums.add(static_cast<int>(z[i]) - 1, y[i]);
  return sums;
}

void draw_weights(Distributions& random, Output w, Input y, Input z) {
  Triple alpha = sum_by_label(y, z).n;
  for (double& count : alpha) ++count;
  random.draw("dirichlet", w, {{alpha.data(), kComponents}});
}

void draw_means(Distributions& random, Output mu, Input y, Input z, Input s2) {
  const Sums sums = sum_by_label(y, z);
  const auto normal = [&](double m, double s) { return random.normal(m, s); };
  for (int k = 0; k < kComponents; ++k)
    mu[k] = sums.draw_mean(k, s2[k], normal);
}

void draw_variances(Distributions& random, Output s2, Input y, Input z,
                    Input mu) {
  const Sums sums = sum_by_label(y, z);
  const auto gamma = [&](double a, double b) { return random.gamma(a, b); };
  for (int k = 0; k < kComponents; ++k)
    s2[k] = sums.draw_variance(k, mu[k], gamma);
}

// [[Rcpp::export]]
SEXP labels_block() { return HGIBBS_BLOCK(draw_labels); }
// [[Rcpp::export]]
SEXP weights_block() { return HGIBBS_BLOCK(draw_weights); }
// [[Rcpp::export]]
SEXP means_block() { return HGIBBS_BLOCK(draw_means); }
// [[Rcpp::export]]
SEXP variances_block() { return HGIBBS_BLOCK(draw_variances); }

double r_gamma(double shape, double rate) { return R::rgamma(shape, 1 / rate); }

int r_label(Triple weights) {
  const double largest = *std::max_element(weights.begin(), weights.end());
  double total = 0;
  for (double& x : weights) x = total += std::exp(x - largest);
  const double u = total * R::unif_rand();
  int k = 0;
  for (int j = 0; j < kComponents - 1; ++j) k += weights[j] < u;
  return k;
}

// It takes its sums in the pass that draws the labels, as a careful author
// would.
// [[Rcpp::export]]
Rcpp::NumericMatrix mixture_rcpp(const std::vector<double>& y, Rcpp::List init,
                                 int warmup, int draws) {
  using Values = std::vector<double>;
  Values w = init["w"], mu = init["mu"], s2 = init["s2"];
  Rcpp::NumericMatrix kept(draws, 3 * kComponents);
  for (int cycle = -warmup; cycle < draws; ++cycle) {
    const LogWeights log_weights(w.data(), mu.data(), s2.data());
    Sums sums;
    for (const double x : y) sums.add(r_label(log_weights(x)), x);
    double total = 0;
    for (int k = 0; k < kComponents; ++k)
      total += w[k] = r_gamma(1 + sums.n[k], 1);
    for (int k = 0; k < kComponents; ++k) {
      w[k] /= total;
      mu[k] = sums.draw_mean(k, s2[k], R::rnorm);
      s2[k] = sums.draw_variance(k, mu[k], r_gamma);
      if (cycle < 0) continue;
      kept(cycle, k) = w[k];
      kept(cycle, kComponents + k) = mu[k];
      kept(cycle, 2 * kComponents + k) = s2[k];
    }
  }
  return kept;
}

// [[Rcpp::export]]
Rcpp::NumericMatrix pumps_rcpp(std::vector<double> y, std::vector<double> t,
                               int warmup, int draws) {
  const int n = static_cast<int>(y.size());
  Rcpp::NumericMatrix kept(draws, n + 1);
  double beta = 1;
  for (int cycle = -warmup; cycle < draws; ++cycle) {
    double total = 1;
    for (int i = 0; i < n; ++i) {
      const double lambda = r_gamma(y[i] + 1.8, t[i] + beta);
      total += lambda;
      if (cycle >= 0) kept(cycle, i) = lambda;
    }
    beta = r_gamma(0.01 + 1.8 * n, total);
    if (cycle >= 0) kept(cycle, n) = beta;
  }
  return kept;
}
