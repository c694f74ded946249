// The vector kernels for AVX2.
#include <cmath>

#include "simd/kernels.h"

#ifdef HGIBBS_WIDE_VECTORS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), \
                             apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define HGIBBS_LANES 4
#define HGIBBS_KERNELS avx2_kernels
#define HGIBBS_SQRT(x) _mm256_sqrt_pd(x)
#include "simd/unit.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
