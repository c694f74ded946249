// The vector kernels for AVX-512.
#include <cmath>

#include "simd/kernels.h"

#ifdef HGIBBS_WIDE_VECTORS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

#define HGIBBS_LANES 8
#define HGIBBS_KERNELS avx512_kernels
#define HGIBBS_SQRT(x) _mm512_maskz_sqrt_pd(0xFF, x)
#include "simd/unit.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
