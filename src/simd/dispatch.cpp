#include "simd/dispatch.h"

namespace hgibbs::simd {

const Kernels& widest_kernels([[maybe_unused]] Index most_lanes) {
#ifdef HGIBBS_WIDE_VECTORS
  if (most_lanes >= 8 && __builtin_cpu_supports("avx512f") &&
      __builtin_cpu_supports("avx512dq")) {
    return avx512_kernels();
  }
  if (most_lanes >= 4 && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma")) {
    return avx2_kernels();
  }
#endif
  return baseline_kernels();
}

}  // namespace hgibbs::simd
