// The least that a sweep could do, for bench/scale.R to compare with.
// [[Rcpp::plugins(cpp17)]]
#include <Rcpp/Lightest>
#include <chrono>
#include <numeric>

#include "random/normal.cpp"  // NOLINT(bugprone-suspicious-include)

namespace {

using hgibbs::Index;
using hgibbs::Values;

// One factor's effects and, with the rows sorted by its levels, the other's.
struct Side {
  explicit Side(const Rcpp::List& side)
      : ends(Rcpp::as<std::vector<int>>(side["ends"])),
        others(Rcpp::as<std::vector<int>>(side["others"])),
        effects(ends.size()) {}

  void add_sums(const Values& x) {
    Index i = 0;
    for (Index level = 0; level < hgibbs::length(ends); ++level) {
      double total = 0;
      for (; i < ends[level]; ++i) total += x[others[i]];
      effects[level] += 1e-9 * total;
    }
  }

  std::vector<int> ends;
  std::vector<int> others;
  Values effects;
};

// With the script's flags, glibc's vector exp() and log() serve this loop.
double log_likelihood(const Values& eta, const Values& y, double shift) {
  double total = 0;
  for (Index i = 0; i < hgibbs::length(eta); ++i) {
    total += y[i] * (eta[i] + shift) - std::log(1 + std::exp(eta[i] + shift));
  }
  return total;
}

}  // namespace

// Seconds to draw a normal for each effect, and then to pass over the rows once
// for each factor or, given a binary `y`, to find its likelihood eight times.
// [[Rcpp::export]]
double bare_sweep(const Rcpp::List& sides, const std::vector<double>& y,
                  int sweeps) {
  Side first(Rcpp::as<Rcpp::List>(sides[0]));
  Side second(Rcpp::as<Rcpp::List>(sides[1]));
  const Values eta(y.size(), 0.3);
  hgibbs::Rng rng({1, 2, 3, 4});
  double total = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Values* x : {&first.effects, &second.effects}) {
      hgibbs::fill_standard_normal(x->data(), hgibbs::length(*x), rng);
    }
    if (y.empty()) {
      first.add_sums(second.effects);
      second.add_sums(first.effects);
    } else {
      for (int k = 0; k < 8; ++k)
        total += log_likelihood(eta, y, rng.uniform());
    }
    total += second.effects[0];
  }
  const std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  return total == 0 ? 0 : taken.count() / sweeps;  // so that total is computed
}
