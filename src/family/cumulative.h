// Ordered categories from one: P(y <= k) = F(threshold k - eta).
#ifndef HGIBBS_FAMILY_CUMULATIVE_H
#define HGIBBS_FAMILY_CUMULATIVE_H

#include "family/links.h"
#include "family/scalar.h"

namespace hgibbs::simd {
namespace {

template <class Link>
class Thresholds {
 public:
  static constexpr bool kConstantNeedsY = true;

  explicit Thresholds(FamilyValues own) : own_(own) {}

  static Vec mean(Vec eta) { return Link::probability(eta); }

 protected:
  // Thresholds before the first and after the last are as good as infinite.
  double threshold(double k) const {
    const Index at = static_cast<Index>(k) - 1;
    if (at < 0) return -1e100;
    return at < own_.count ? own_.values[at] : 1e100;
  }
  // A choice for each threshold beats a load for each lane, while they are few.
  Vec threshold(Vec k) const {
    Vec result = broadcast(threshold(0.0));
    if (own_.count > 2 * kLanes) {
      for (Index lane = 0; lane < kLanes; ++lane)
        result[lane] = threshold(k[lane]);
      return result;
    }
    for (Index at = 0; at <= own_.count; ++at) {
      const auto below = static_cast<double>(at);
      result = k > below ? broadcast(threshold(below + 1)) : result;
    }
    return result;
  }
  double category(double latent) const {
    Index below = 0;
    while (below < own_.count && own_.values[below] < latent) ++below;
    return static_cast<double>(below + 1);
  }

 private:
  FamilyValues own_;
};

// F(u) - F(l) is F(u) (1 - F(l)) (1 - exp(l - u)), whose last factor is free of
// eta.
struct CumulativeLogit : Thresholds<Logit> {
  using Thresholds::Thresholds;

  Vec log_kernel(Vec eta, Vec y, Vec /*weight*/) const {
    const Vec lower = threshold(y - 1) - eta;
    const Vec upper = threshold(y) - eta;
    const Vec a = exp(-min(abs(lower), 300));  // so that a b cannot underflow
    const Vec b = exp(-min(abs(upper), 300));
    return min(upper, 0) - max(lower, 0) - log1p(a + b + a * b);
  }
  double log_constant(double y, double /*weight*/) const {
    return std::log(-std::expm1(threshold(y - 1) - threshold(y)));
  }
  double draw(double eta, double /*mean*/, double /*weight*/, Rng& rng) const {
    return category(eta + std::log(1 / random_uniform(rng) - 1));
  }
};

struct CumulativeProbit : Thresholds<Probit> {
  using Thresholds::Thresholds;

  // An interval on one side of zero is a difference of tails, and one that
  // spans zero is what two tails leave.
  Vec log_kernel(Vec eta, Vec y, Vec /*weight*/) const {
    const Vec lower = threshold(y - 1) - eta;
    const Vec upper = threshold(y) - eta;
    const Vec a = log_normal_tail(abs(lower));
    const Vec b = log_normal_tail(abs(upper));
    const Vec near = a > b ? a : b;
    const Vec far = a > b ? b : a;
    const Vec ratio_less_one = expm1(far - near);
    const auto spans = lower * upper < 0;
    return log(spans ? 1 - exp(near) * (2 + ratio_less_one) : -ratio_less_one) +
           (spans ? Vec{} : near);
  }
  static double log_constant(double /*y*/, double /*weight*/) { return 0; }
  double draw(double eta, double /*mean*/, double /*weight*/, Rng& rng) const {
    return category(eta + random_normal(rng));
  }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
