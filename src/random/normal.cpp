#include "random/normal.h"

namespace hgibbs {
namespace ziggurat {
namespace {

constexpr double kTailStart = 3.6541528853610088;

double bell(double x) { return std::exp(-0.5 * x * x); }

double draw_tail(Rng& rng) {
  while (true) {
    const double excess = -std::log(rng.uniform()) / kTailStart;
    if (-2 * std::log(rng.uniform()) > excess * excess) {
      return kTailStart + excess;
    }
  }
}

}  // namespace

Layers::Layers() noexcept {
  const double tail =
      0.5 * std::exp(0.5 * kLogTwoPi) * std::erfc(kTailStart / std::sqrt(2));
  const double area = kTailStart * bell(kTailStart) + tail;
  edge[0] = area / bell(kTailStart);
  edge[1] = kTailStart;
  height[1] = bell(kTailStart);
  for (std::size_t i = 2; i < kLayers; ++i) {
    height[i] = height[i - 1] + area / edge[i - 1];
    edge[i] = std::sqrt(-2 * std::log(height[i]));
  }
  height[kLayers] = 1;
}

const Layers kTable;

[[gnu::noinline]] double settle_edge(double x, std::size_t layer, Rng& rng) {
  if (layer == 0) return std::copysign(draw_tail(rng), x);
  const double low = kTable.height[layer];
  const double y = low + rng.uniform() * (kTable.height[layer + 1] - low);
  return y < bell(x) ? x : standard_normal(rng);
}

}  // namespace ziggurat

void fill_standard_normal(double* out, Index count, Rng& rng) {
  Rng local = rng;
  for (Index i = 0; i < count; ++i) out[i] = standard_normal(local);
  rng = local;
}

}  // namespace hgibbs
