// Normal draws by the ziggurat method (Marsaglia and Tsang, 2000), with the
// layer and the position taken from separate bits.
#include "random/normal.h"

#include <cmath>

namespace hgibbs {
namespace {

constexpr std::size_t kLayers = 256;
constexpr double kTailStart = 3.6541528853610088;

double bell(double x) { return std::exp(-0.5 * x * x); }

// Layers of equal area under the bell. Layer i spans [0, edge[i]] and the
// heights [height[i], height[i + 1]]; layer 0 stands in for the tail too.
struct Ziggurat {
  std::array<double, kLayers + 1> edge{};
  std::array<double, kLayers + 1> height{};

  Ziggurat() noexcept {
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
};

const Ziggurat kZiggurat;

double draw_tail(Rng& rng) {
  while (true) {
    const double excess = -std::log(rng.uniform()) / kTailStart;
    if (-2 * std::log(rng.uniform()) > excess * excess) {
      return kTailStart + excess;
    }
  }
}

// Settles a point that fell outside the part of its layer that is wholly under
// the bell. It is kept out of line so that the common case stays in registers.
[[gnu::noinline]] double settle_edge(double x, std::size_t layer, Rng& rng) {
  if (layer == 0) return std::copysign(draw_tail(rng), x);
  const double low = kZiggurat.height[layer];
  const double y = low + rng.uniform() * (kZiggurat.height[layer + 1] - low);
  return y < bell(x) ? x : standard_normal(rng);
}

}  // namespace

void fill_standard_normal(double* out, Index count, Rng& rng) {
  Rng local = rng;
  for (Index i = 0; i < count; ++i) {
    const std::uint64_t bits = local.bits();
    const std::size_t layer = bits % kLayers;
    const auto position = static_cast<std::int64_t>(bits - layer);
    double x = static_cast<double>(position) * 0x1p-63 * kZiggurat.edge[layer];
    if (std::abs(x) >= kZiggurat.edge[layer + 1]) {
      rng = local;
      x = settle_edge(x, layer, rng);
      local = rng;
    }
    out[i] = x;
  }
  rng = local;
}

double standard_normal(Rng& rng) {
  double x = 0;
  fill_standard_normal(&x, 1, rng);
  return x;
}

}  // namespace hgibbs
