#include "diagnostics/convergence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "diagnostics/autocorrelation.h"

namespace hgibbs {
namespace {

struct Entry {
  double value;
  Index position;
};
using Entries = std::vector<Entry>;

constexpr auto by_value = [](const Entry& a, const Entry& b) {
  return a.value < b.value;
};

// Sorting is most of the work, and on a small model it rivals the sampling.
// Dealing the draws into equal-width bins first leaves little to compare.
Entries sort_draws(const Values& draws, double least, double range) {
  const Index count = length(draws);
  const auto bin_of = [&](double x) {
    return static_cast<Index>((x - least) / range *
                              static_cast<double>(count - 1));
  };
  std::vector<Index> ends(draws.size() + 1);
  for (const double x : draws) ++ends[bin_of(x) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Entries sorted(draws.size());
  for (Index i = 0; i < count; ++i) {
    sorted[ends[bin_of(draws[i])]++] = {draws[i], i};
  }
  for (Index bin = 0, begin = 0; bin < count; begin = ends[bin++]) {
    if (ends[bin] - begin < 2) continue;
    std::sort(sorted.begin() + begin, sorted.begin() + ends[bin], by_value);
  }
  return sorted;
}

double quantile(const Entries& sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<Index>(place);
  const double low = sorted[below].value;
  const double high = sorted[below + 1].value;
  const double share = place - static_cast<double>(below);
  return low == high ? low : (1 - share) * low + share * high;
}

// Distances from the median, in order.
Entries fold(Entries sorted) {
  const double median = quantile(sorted, 0.5);
  for (Entry& entry : sorted) entry.value = std::abs(entry.value - median);
  const auto middle = sorted.begin() + length(sorted) / 2;
  std::reverse(sorted.begin(), middle);
  std::inplace_merge(sorted.begin(), middle, sorted.end(), by_value);
  return sorted;
}

Values normal_scores(const Entries& sorted, const Values& scores) {
  const Index count = length(sorted);
  Values result(count);
  for (Index first = 0, end = 0; first < count; first = end) {
    while (end < count && sorted[end].value == sorted[first].value) ++end;
    for (Index i = first; i < end; ++i) {
      result[sorted[i].position] = scores[first + end - 1];
    }
  }
  return result;
}

double quantile_ess(const Values& draws, Index chains, double cut) {
  Values below(draws.size());
  std::transform(draws.begin(), draws.end(), below.begin(),
                 [cut](double x) { return static_cast<double>(x <= cut); });
  return effective_size(below, chains);
}

}  // namespace

Convergence diagnose(const Values& halves, Index half_count,
                     const Values& scores) {
  const Convergence unknown{std::nan(""), std::nan(""), std::nan("")};
  const auto is_nan = [](double x) { return std::isnan(x); };
  if (length(halves) < 3 * half_count ||
      std::any_of(halves.begin(), halves.end(), is_nan)) {
    return unknown;
  }
  const auto [least, most] = std::minmax_element(halves.begin(), halves.end());
  const double range = *most - *least;
  if (range == 0 || !std::isfinite(range)) return unknown;

  const Entries sorted = sort_draws(halves, *least, range);
  Values bulk = normal_scores(sorted, scores);
  Values bulk_copy = bulk;
  Values spread = normal_scores(fold(sorted), scores);
  // fmax and fmin pass over a part that discrete draws leave undefined.
  return {std::fmax(scale_reduction(bulk_copy, half_count),
                    scale_reduction(spread, half_count)),
          effective_size(bulk, half_count),
          std::fmin(quantile_ess(halves, half_count, quantile(sorted, 0.05)),
                    quantile_ess(halves, half_count, quantile(sorted, 0.95)))};
}

}  // namespace hgibbs
