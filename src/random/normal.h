// Normal draws by the ziggurat method (Marsaglia and Tsang, 2000), with the
// layer and the position taken from separate bits.
#ifndef HGIBBS_RANDOM_NORMAL_H
#define HGIBBS_RANDOM_NORMAL_H

#include <cmath>

#include "core.h"
#include "random/rng.h"

namespace hgibbs {
namespace ziggurat {

constexpr std::size_t kLayers = 256;

// Layers of equal area under the bell. Layer i spans [0, edge[i]] and the
// heights [height[i], height[i + 1]]; layer 0 stands in for the tail too.
struct Layers {
  std::array<double, kLayers + 1> edge{};
  std::array<double, kLayers + 1> height{};

  Layers() noexcept;
};

extern const Layers kTable;

// Settles a point that fell outside the part of its layer that is wholly under
// the bell.
double settle_edge(double x, std::size_t layer, Rng& rng);

}  // namespace ziggurat

inline double standard_normal(Rng& rng) {
  const std::uint64_t bits = rng.bits();
  const std::size_t layer = bits % ziggurat::kLayers;
  const auto position = static_cast<std::int64_t>(bits - layer);
  const auto& edge = ziggurat::kTable.edge;
  const double x = static_cast<double>(position) * 0x1p-63 * edge[layer];
  if (std::abs(x) < edge[layer + 1]) return x;
  Rng copy = rng;  // so that the caller's generator can stay in registers
  const double settled = ziggurat::settle_edge(x, layer, copy);
  rng = copy;
  return settled;
}

void fill_standard_normal(double* out, Index count, Rng& rng);

}  // namespace hgibbs

#endif
