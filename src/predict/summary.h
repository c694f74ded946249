// Sums, moments and quantiles of one quantity's draws.
#ifndef HGIBBS_PREDICT_SUMMARY_H
#define HGIBBS_PREDICT_SUMMARY_H

#include "core.h"
#include "pair.h"

namespace hgibbs::predict {

// The sum of f(x), where f maps a Pair to a Pair.
template <class Function>
double sum_of(const double* x, Index count, Function f) {
  Pair a{};
  Pair b{};
  Pair c{};
  Pair d{};
  Index i = 0;
  for (; i + 8 <= count; i += 8) {
    a += f(pair_at(x + i));
    b += f(pair_at(x + i + 2));
    c += f(pair_at(x + i + 4));
    d += f(pair_at(x + i + 6));
  }
  a = (a + b) + (c + d);
  double total = a[0] + a[1];
  for (; i < count; ++i) total += f(twice(x[i]))[0];
  return total;
}

struct Moments {
  double mean;
  double variance;
};

Moments moments(const double* x, Index count);

// Puts the `needed` lowest values of sign * x first in `kept`, which has room
// for them all. The highest of those comes last. No value may be NaN.
void select_lowest(const double* x, double sign, Index needed, Values& kept);

// It holds scratch space, so each thread needs its own.
class Summariser {
 public:
  Summariser(Index draws, Values probabilities);

  // Writes the mean, the sd and each quantile (R's type 7), `stride` apart.
  void operator()(Index row, const double* x, double* out, Index stride);

 private:
  double quantile(const double* x, double probability);

  Values probabilities_;
  Values scratch_;
};

}  // namespace hgibbs::predict

#endif
