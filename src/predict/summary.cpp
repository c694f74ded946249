#include "predict/summary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pair.h"

namespace hgibbs::predict {
namespace {

// The sum of f(x - centre).
template <class Function>
double sum_about(const double* x, Index count, double centre, Function f) {
  Pair even{};
  Pair odd{};
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    even += f(pair_at(x + i) - centre);
    odd += f(pair_at(x + i + 2) - centre);
  }
  double total = (even[0] + odd[0]) + (even[1] + odd[1]);
  for (; i < count; ++i) total += f(x[i] - centre);
  return total;
}

}  // namespace

Summariser::Summariser(Index draws, Values probabilities)
    : draws_(draws),
      probabilities_(std::move(probabilities)),
      scratch_(draws) {}

void Summariser::summarise(const double* x, double* out, Index stride) {
  const auto count = static_cast<double>(draws_);
  const auto same = [](auto v) { return v; };
  const auto squared = [](auto v) { return v * v; };
  const double origin = std::isfinite(x[0]) ? x[0] : 0;
  const double mean = origin + sum_about(x, draws_, origin, same) / count;
  out[0] = mean;
  out[stride] = std::sqrt(sum_about(x, draws_, mean, squared) / (count - 1));
  const bool unordered =
      std::isnan(mean) &&
      std::any_of(x, x + draws_, [](double v) { return std::isnan(v); });
  for (Index k = 0; k < length(probabilities_); ++k) {
    out[(2 + k) * stride] = unordered ? mean : quantile(x, probabilities_[k]);
  }
}

// An upper quantile is a lower one of the negated draws.
double Summariser::quantile(const double* x, double probability) {
  const double sign = probability > 0.5 ? -1 : 1;
  const double position =
      std::min(probability, 1 - probability) * static_cast<double>(draws_ - 1);
  const auto rank = static_cast<Index>(position);
  const auto begin = scratch_.begin();
  const auto end = begin + collect_lowest(x, sign, rank + 2);
  std::nth_element(begin, begin + rank, end);
  const double below = scratch_[rank];
  const double share = position - static_cast<double>(rank);
  if (share == 0) return sign * below;
  const double above = *std::min_element(begin + rank + 1, end);
  return sign * (above == below ? below : (1 - share) * below + share * above);
}

// Copies the lowest values of sign * x to the scratch space, at least `needed`
// of them or else all, and gives their count. Selection is slow for its
// branches, so a bound from a small sample first discards most without any.
Index Summariser::collect_lowest(const double* x, double sign, Index needed) {
  constexpr Index kSample = 96;
  const Index gap = draws_ / kSample;
  double* kept = scratch_.data();
  if (gap >= 4) {
    const double expected =
        static_cast<double>(kSample * needed) / static_cast<double>(draws_);
    const auto rank = static_cast<Index>(expected + 2 * std::sqrt(expected));
    for (Index i = 0; i < kSample; ++i) kept[i] = sign * x[i * gap];
    std::nth_element(kept, kept + rank, kept + kSample);
    const double bound = kept[rank];
    Index count = 0;
    for (Index i = 0; i < draws_; ++i) {
      const double value = sign * x[i];
      kept[count] = value;
      count += static_cast<Index>(value <= bound);
    }
    if (count >= needed) return count;
  }
  for (Index i = 0; i < draws_; ++i) kept[i] = sign * x[i];
  return draws_;
}

}  // namespace hgibbs::predict
