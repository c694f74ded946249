// Every family. One is a header with a class like those below, a line in this
// table, and an entry in R/family.R. The class is made from its FamilyValues,
// and has for one vector or one row what family/family.h has for many.
#ifndef HGIBBS_FAMILY_TABLE_H
#define HGIBBS_FAMILY_TABLE_H

#include <type_traits>

#include "family/binomial.h"
#include "family/cumulative.h"
#include "family/gamma.h"
#include "family/negbinomial.h"
#include "family/poisson.h"
#include "family/student.h"
#include "family/zero_inflated.h"

namespace hgibbs::simd {
namespace {

inline Vec load_or_one(const double* x, Index first, Index count) {
  return x == nullptr ? broadcast(1) : load(x + first, count);
}

template <class Own>
struct OverRows {
  [[gnu::noinline]] static double excess(const ResponseRows& rows,
                                         const double* eta, FamilyValues own,
                                         Quadratic less, double* out) {
    Vec total{};
    for_vectors(rows.count, [=, &total, family = Own(own)](Index i, Index n) {
      const Vec x = load(eta + i, n);
      Vec value = family.log_kernel(x, load(rows.y + i, n),
                                    load_or_one(rows.weights, i, n)) *
                  load_or_one(rows.multiplier, i, n);
      if (less.linear != nullptr)
        value -= x * (load(less.linear + i, n) -
                      0.5 * x * load(less.weights + i, n));
      store(value, out + i, n);
      total += n == kLanes ? value : load(out + i, n);
    });
    return sum(total);
  }

  static void log_kernel(const ResponseRows& rows, const double* eta,
                         FamilyValues own, double* out) {
    excess(rows, eta, own, {}, out);
  }

  static double log_constant(double y, double weight, FamilyValues own) {
    return Own(own).log_constant(y, weight);
  }

  static void mean(Index count, const double* eta, FamilyValues own,
                   double* out) {
    for_vectors(count, [=, family = Own(own)](Index i, Index n) {
      store(family.mean(load(eta + i, n)), out + i, n);
    });
  }

  static void draw(const ResponseRows& rows, const double* eta,
                   FamilyValues own, Rng& rng, double* out) {
    const Own family(own);
    mean(rows.count, eta, own, out);
    if constexpr (std::is_same_v<Own, Poisson>) {
      return draw_poissons(rows.count, out, rng);
    }
    for (Index i = 0; i < rows.count; ++i) {
      const double weight = rows.weights == nullptr ? 1 : rows.weights[i];
      out[i] = family.draw(eta[i], out[i], weight, rng);
    }
  }
};

template <class Own>
constexpr Family entry(const char* name, const char* link) {
  using All = OverRows<Own>;
  return {name,
          link,
          All::log_kernel,
          All::excess,
          All::log_constant,
          Own::kConstantNeedsY,
          All::mean,
          All::draw};
}

constexpr Family kFamilies[] = {
    entry<Gaussian>("gaussian", "identity"),
    entry<Student>("student", "identity"),
    entry<Binomial<Logit>>("binomial", "logit"),
    entry<Binomial<Probit>>("binomial", "probit"),
    entry<Binomial<Cloglog>>("binomial", "cloglog"),
    entry<Poisson>("poisson", "log"),
    entry<NegBinomial>("negbinomial", "log"),
    entry<Gamma>("Gamma", "log"),
    entry<CumulativeLogit>("cumulative", "logit"),
    entry<CumulativeProbit>("cumulative", "probit"),
    entry<ZeroInflated<Poisson>>("zero_inflated_poisson", "log"),
    entry<ZeroInflated<NegBinomial>>("zero_inflated_negbinomial", "log"),
};

}  // namespace
}  // namespace hgibbs::simd

#endif
