// Chooses the vector kernels for this processor.
#ifndef HGIBBS_SIMD_DISPATCH_H
#define HGIBBS_SIMD_DISPATCH_H

#include <array>

#include "simd/kernels.h"

namespace hgibbs::simd {

// The widest kernels that the processor has, of at most `most_lanes` lanes.
const Kernels& widest_kernels(Index most_lanes);

// Zeroed doubles, aligned for the widest vector.
class Buffer {
 public:
  explicit Buffer(Index size = 0) : lines_((size + kLine - 1) / kLine) {}
  double* data() { return reinterpret_cast<double*>(lines_.data()); }
  const double* data() const {
    return reinterpret_cast<const double*>(lines_.data());
  }

 private:
  static constexpr Index kLine = 8;
  struct alignas(kLine * sizeof(double)) Line {
    std::array<double, kLine> values;
  };
  std::vector<Line> lines_;
};

}  // namespace hgibbs::simd

#endif
