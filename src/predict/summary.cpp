#include "predict/summary.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hgibbs::predict {
namespace {

// Moves the values that pass the test to the front, with no branch, and gives
// their end.
template <class Test>
double* move_first(double* first, const double* last, Test test) {
  for (double* next = first; next < last; ++next) {
    const double value = *next;
    *next = *first;
    *first = value;
    first += static_cast<Index>(test(value));
  }
  return first;
}

// As std::nth_element, which takes thrice as long for its branches. It takes
// over if the pivots are unlucky.
void place_nth(double* first, double* nth, double* last) {
  for (int round = 0; round < 32 && last - first > 3; ++round) {
    const auto [low, high] = std::minmax(*first, last[-1]);
    const double pivot = std::min(std::max(low, *nth), high);
    double* below =
        move_first(first, last, [=](double x) { return x < pivot; });
    if (nth < below) {
      last = below;
    } else if (below > first) {
      first = below;
    } else {
      first = move_first(first, last, [=](double x) { return x <= pivot; });
      if (nth < first) return;
    }
  }
  std::nth_element(first, nth, last);
}

}  // namespace

Moments moments(const double* x, Index count) {
  const auto size = static_cast<double>(count);
  const double origin = std::isfinite(x[0]) ? x[0] : 0;
  const double mean =
      origin + sum_of(x, count, [=](Pair v) { return v - origin; }) / size;
  const auto squared = [=](Pair v) { return (v - mean) * (v - mean); };
  return {mean, sum_of(x, count, squared) / (size - 1)};
}

// A bound from a small sample first discards most of the values.
void select_lowest(const double* x, double sign, Index needed, Values& kept) {
  constexpr Index kSample = 96;
  const Index size = length(kept);
  const Index gap = size / kSample;
  double* first = kept.data();
  double* last = first;
  if (gap >= 4) {
    const double expected =
        static_cast<double>(kSample * needed) / static_cast<double>(size);
    const auto rank = static_cast<Index>(expected + 2 * std::sqrt(expected));
    for (Index i = 0; i < kSample; ++i) first[i] = sign * x[i * gap];
    place_nth(first, first + rank, first + kSample);
    const double bound = first[rank];
#pragma GCC unroll 4
    for (Index i = 0; i < size; ++i) {
      const double value = sign * x[i];
      *last = value;
      last += static_cast<Index>(value < bound);
    }
    // Draws of counts have many ties with the bound.
    for (Index i = 0; i < size && last < first + needed; ++i) {
      *last = bound;
      last += static_cast<Index>(sign * x[i] == bound);
    }
  }
  if (last < first + needed) {
    last =
        std::transform(x, x + size, first, [=](double v) { return sign * v; });
  }
  place_nth(first, first + needed - 1, last);
}

Summariser::Summariser(Index draws, Values probabilities)
    : probabilities_(std::move(probabilities)), scratch_(draws) {}

void Summariser::operator()(Index /*row*/, const double* x, double* out,
                            Index stride) {
  const Index draws = length(scratch_);
  const auto [mean, variance] = moments(x, draws);
  out[0] = mean;
  out[stride] = std::sqrt(variance);
  const bool unordered =
      std::isnan(mean) &&
      std::any_of(x, x + draws, [](double v) { return std::isnan(v); });
  for (Index k = 0; k < length(probabilities_); ++k) {
    out[(2 + k) * stride] = unordered ? mean : quantile(x, probabilities_[k]);
  }
}

// An upper quantile is a lower one of the negated draws.
double Summariser::quantile(const double* x, double probability) {
  const double sign = probability > 0.5 ? -1 : 1;
  const double position = std::min(probability, 1 - probability) *
                          static_cast<double>(scratch_.size() - 1);
  const auto rank = static_cast<Index>(std::ceil(position));
  select_lowest(x, sign, rank + 1, scratch_);
  const double above = scratch_[rank];
  const double share = static_cast<double>(rank) - position;
  if (share == 0) return sign * above;
  double below = scratch_[0];
  for (Index i = 1; i < rank; ++i) below = std::max(below, scratch_[i]);
  return sign * (above == below ? below : share * below + (1 - share) * above);
}

}  // namespace hgibbs::predict
