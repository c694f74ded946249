// A vector of doubles, as wide as the including unit's instruction set.
#ifndef HGIBBS_SIMD_VEC_H
#define HGIBBS_SIMD_VEC_H

#include "simd/kernels.h"

namespace hgibbs::simd {
namespace {

constexpr Index kLanes = HGIBBS_LANES;
using Vec [[gnu::vector_size(8 * kLanes), gnu::may_alias]] = double;
using Bits [[gnu::vector_size(8 * kLanes)]] = std::uint64_t;

inline Vec* vectors(double* x) { return reinterpret_cast<Vec*>(x); }
inline const Vec* vectors(const double* x) {
  return reinterpret_cast<const Vec*>(x);
}
inline Bits bits_of(Vec x) { return reinterpret_cast<Bits>(x); }
inline Vec from_bits(Bits x) { return reinterpret_cast<Vec>(x); }
inline Vec broadcast(double x) { return x - Vec{}; }
inline Vec sqrt(Vec x) { return HGIBBS_SQRT(x); }

// Arrays of any alignment and length are read through these. In the last
// vector, which may be short, `count` is below kLanes.
inline Vec load(const double* x, Index count) {
  Vec result{};
  if (count >= kLanes) {
    __builtin_memcpy(&result, x, sizeof result);
  } else {
    for (Index lane = 0; lane < count; ++lane) result[lane] = x[lane];
  }
  return result;
}

inline void store(Vec x, double* out, Index count) {
  if (count >= kLanes) {
    __builtin_memcpy(out, &x, sizeof x);
  } else {
    for (Index lane = 0; lane < count; ++lane) out[lane] = x[lane];
  }
}

// Calls action(first, count) for each vector of an array. Inlining leaves the
// whole vectors free of any test of `count`.
template <class Action>
[[gnu::flatten]] void for_vectors(Index size, Action&& action) {
  Index first = 0;
  for (; first + kLanes <= size; first += kLanes) action(first, kLanes);
  if (first < size) action(first, (size - first) % kLanes);
}

inline double sum(Vec x) {
  double total = 0;
#pragma GCC unroll 8
  for (Index lane = 0; lane < kLanes; ++lane) total += x[lane];
  return total;
}

constexpr std::uint64_t kFractionBits = (std::uint64_t{1} << 52U) - 1;
constexpr std::uint64_t kExponentBias = 1023;
constexpr double kLogTwo = 0.6931471805599453094;

// The log of a long product, for the price of one logarithm: exponents are
// moved to an integer sum as they arise, so that nothing overflows.
class LogProduct {
 public:
  LogProduct() : fraction_(broadcast(1)) {}

  void multiply(Vec x) {
    const Bits product = bits_of(fraction_ * x);
    signs_ |= product;
    exponent_ += (product >> 52U) - kExponentBias;
    fraction_ = from_bits((product & kFractionBits) | kExponentBias << 52U);
  }

  // NaN if a factor was negative.
  double value() const {
    double fraction = 1;
    std::uint64_t exponent = 0;
    for (Index lane = 0; lane < kLanes; ++lane) {
      if (signs_[lane] >> 63U != 0) return __builtin_nan("");
      fraction *= fraction_[lane];
      exponent += exponent_[lane];
    }
    return __builtin_log(fraction) +
           kLogTwo * static_cast<double>(static_cast<std::int64_t>(exponent));
  }

 private:
  Vec fraction_;
  Bits exponent_{};
  Bits signs_{};
};

}  // namespace
}  // namespace hgibbs::simd

#endif
