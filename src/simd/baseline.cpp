// The vector kernels for any processor.
#include <cmath>

#define HGIBBS_LANES 2
#define HGIBBS_KERNELS baseline_kernels
#define HGIBBS_SQRT(x) (Vec{std::sqrt((x)[0]), std::sqrt((x)[1])})
#include "simd/unit.h"
