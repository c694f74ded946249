#include "diagnostics/convergence.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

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

constexpr std::uint32_t kCrowded = 16;

// Quick when each entry is near its place.
void insertion_sort(Entries& entries) {
  for (Index i = 1; i < length(entries); ++i) {
    const Entry entry = entries[i];
    Index j = i;
    for (; j > 0 && by_value(entry, entries[j - 1]); --j) {
      entries[j] = entries[j - 1];
    }
    entries[j] = entry;
  }
}

// Sorting is most of the work, and on a small model it rivals the sampling.
// Dealing the draws into equal-width bins first leaves little to compare.
Entries sort_draws(const Values& draws, double least, double range) {
  const std::size_t bins = 4 * draws.size();
  const auto bin_of = [&](double x) {
    return static_cast<Index>((x - least) / range *
                              static_cast<double>(bins - 1));
  };
  std::vector<std::uint32_t> ends(bins);
  for (const double x : draws) ++ends[bin_of(x)];
  std::vector<std::pair<Index, Index>> crowded;
  std::uint32_t end = 0;
  for (std::uint32_t& bin : ends) {
    if (bin > kCrowded) crowded.emplace_back(end, end + bin);
    bin = end += bin;
  }
  Entries sorted(draws.size());
  for (Index i = 0; i < length(draws); ++i) {
    sorted[--ends[bin_of(draws[i])]] = {draws[i], i};
  }
  for (const auto& [first, last] : crowded) {
    const auto begin = sorted.begin();
    if (std::is_sorted(begin + first, begin + last, by_value))
      continue;  // ties
    std::sort(begin + first, begin + last, by_value);
  }
  insertion_sort(sorted);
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

// Distances from the median, in order. The largest that is left is at one end
// or the other, and choosing by arithmetic spares a mispredicted branch.
Entries fold(const Entries& sorted) {
  const double median = quantile(sorted, 0.5);
  Entries folded(sorted.size());
  Index low = 0;
  for (Index last = length(sorted) - 1; last >= 0; --last) {
    const auto lower = static_cast<Index>(median - sorted[low].value >
                                          sorted[low + last].value - median);
    const Entry& entry = sorted[low + (1 - lower) * last];
    folded[last] = {std::abs(entry.value - median), entry.position};
    low += lower;
  }
  return folded;
}

Values normal_scores(const Entries& sorted, const Values& scores) {
  const Index count = length(sorted);
  Values result(sorted.size());
  for (Index first = 0, end = 0; first < count; first = end) {
    end = first + 1;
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
  if (length(halves) < 3 * half_count) return unknown;
  double least = halves[0];
  double most = halves[0];
  for (const double x : halves) {
    if (std::isnan(x)) return unknown;
    least = std::min(least, x);
    most = std::max(most, x);
  }
  const double range = most - least;
  if (range == 0 || !std::isfinite(range)) return unknown;

  const Entries sorted = sort_draws(halves, least, range);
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
