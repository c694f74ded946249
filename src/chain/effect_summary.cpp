#include "chain/effect_summary.h"

#include <algorithm>

#include "chain/threads.h"

namespace hgibbs {
namespace {

// The largest power of two that is at most `draws`.
Split latest_split(std::int64_t draws) {
  Split split{1, 0};
  while (2 * split.draws <= draws) split = {2 * split.draws, 1 - split.column};
  return split;
}

void update_moments(const Values& effects, std::int64_t count,
                    double* moments) {
  const double share = 1 / static_cast<double>(count);
  const auto update = [share, values = effects.data(), mean = moments,
                       squares = moments + length(effects)](Index j,
                                                            Index end) {
    for (; j < end; ++j) {
      const double deviation = values[j] - mean[j];
      mean[j] += share * deviation;
      squares[j] += (1 - share) * square(deviation);
    }
  };
  for_each_range(length(effects), 16384, update);
}

void halve_trace(double* trace, Index width) {
  for (Index i = 1; i < kTraceLength / 2; ++i) {
    std::copy_n(trace + 2 * i * width, width, trace + i * width);
  }
  std::fill(trace + kTraceLength / 2 * width, trace + kTraceLength * width,
            std::nan(""));
}

}  // namespace

void EffectSummary::add(const Values& effects, std::int64_t number) const {
  update_moments(effects, number + 1, moments);
  if ((number & (number + 1)) == 0) {
    std::copy_n(
        moments, length(effects),
        early_means + latest_split(number + 1).column * length(effects));
  }

  std::int64_t stride = 1;
  while (number >= stride * kTraceLength) stride *= 2;
  if ((number & (stride - 1)) != 0) return;
  if (stride > 1 && 2 * number == stride * kTraceLength) {
    halve_trace(trace, length(watched));
  }
  double* out = trace + number / stride * length(watched);
  for (const Index j : watched) *out++ = effects[j];
}

Split middle_split(std::int64_t draws) { return latest_split(2 * draws / 3); }

}  // namespace hgibbs
