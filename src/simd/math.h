// Elementary functions of vectors, to a few units in the last place. They
// saturate near 1e-300 and 1e300, so that zero times a result is always zero.
#ifndef HGIBBS_SIMD_MATH_H
#define HGIBBS_SIMD_MATH_H

#include "simd/vec.h"

namespace hgibbs::simd {
namespace {

inline Vec max(Vec x, double low) { return x < low ? broadcast(low) : x; }
inline Vec min(Vec x, double high) { return x > high ? broadcast(high) : x; }
inline Vec abs(Vec x) { return from_bits(bits_of(x) << 1U >> 1U); }

// Horner's rule on the even and the odd terms, which halves the wait.
template <Index kCount>
Vec polynomial(Vec x, const double (&coefficients)[kCount]) {
  static_assert(kCount % 2 == 0);
  const Vec squared = x * x;
  Vec even = broadcast(coefficients[kCount - 2]);
  Vec odd = broadcast(coefficients[kCount - 1]);
#pragma GCC unroll 16
  for (Index i = kCount - 4; i >= 0; i -= 2) {
    even = even * squared + coefficients[i];
    odd = odd * squared + coefficients[i + 1];
  }
  return odd * x + even;
}

// exp(x) is power (1 + rest), with `power` a power of two.
struct Exponential {
  Vec power;
  Vec rest;
};

inline Exponential split_exp(Vec x) {
  constexpr double kRounder = 0x1.8p52 + kExponentBias;
  constexpr double kLogTwoHigh = 0x1.62e42feep-1;
  constexpr double kLogTwoLow = 0x1.a39ef35793c76p-33;
  // A Chebyshev fit to (exp(r) - 1 - r) / r^2.
  static constexpr double kSeries[] = {
      0.5000000000000001,     0.1666666666666667,     0.04166666666662374,
      0.00833333333332607,    0.0013888888917408333,  0.00019841269875050602,
      2.4801520994318236e-05, 2.7557255109098465e-06, 2.7620231608750013e-07,
      2.5105337938760716e-08};
  x = max(min(x, 690), -690);
  const Vec rounded = x * (1 / kLogTwo) + kRounder;
  const Vec n = rounded - kRounder;
  const Vec r = x - n * kLogTwoHigh - n * kLogTwoLow;
  return {from_bits(bits_of(rounded) << 52U),
          r + r * r * polynomial(r, kSeries)};
}

inline Vec exp(Vec x) {
  const Exponential e = split_exp(x);
  return e.power * e.rest + e.power;
}

inline Vec expm1(Vec x) {
  const Exponential e = split_exp(x);
  return e.power * e.rest + (e.power - 1);
}

// log(1 + x) for x from -1/2 to 1. The series is a Chebyshev fit to
// 2 atanh(s) / s.
inline Vec log1p_small(Vec x) {
  static constexpr double kSeries[] = {2.0,
                                       0.6666666666668293,
                                       0.3999999999520132,
                                       0.285714291196586,
                                       0.22222190489856594,
                                       0.18182869484380632,
                                       0.15363528017986872,
                                       0.1359262746982009,
                                       0.09874432706021076,
                                       0.1779349566428586};
  const Vec s = x / (2 + x);
  return s * polynomial(s * s, kSeries);
}

// log(shift + x), for a shift of zero or one. The sum is scaled by a power of
// two to near one, and x is not rounded on the way.
inline Vec shifted_log(Vec x, double shift) {
  constexpr std::uint64_t kToRootTwo = 0x00095F619980C433;
  constexpr std::uint64_t kTwoTo52 = 0x4330000000000000;
  const Bits exponent = (bits_of(x + shift) + kToRootTwo) >> 52U;
  const Vec scale = from_bits((2 * kExponentBias - exponent) << 52U);
  const Vec excess = x * scale + (shift * scale - 1);
  const Vec n = from_bits(exponent | kTwoTo52) - (0x1p52 + kExponentBias);
  return n * kLogTwo + log1p_small(excess);
}

inline Vec log(Vec x) { return shifted_log(max(min(x, 1e300), 1e-300), 0); }

// For x above -1.
inline Vec log1p(Vec x) { return shifted_log(min(x, 1e300), 1); }

// The log of the standard normal's mass above x >= 0. The series is a Chebyshev
// fit to that mass times (1 + x) exp(x^2 / 2).
inline Vec log_normal_tail(Vec x) {
  static constexpr double kSeries[] = {
      0.47205320650984466,    -0.096703477326525784,   0.013999634724430356,
      0.028600364053552738,   -0.032197837428310201,   0.017936097479507641,
      -0.0050023785871165235, -0.00028562309443218612, 0.00069489706976127108,
      -9.443028888601637e-5,  -8.7853006715051949e-5,  2.1250241889757067e-5,
      1.3626321688909284e-5,  -3.4328382916146515e-6,  -2.6118583075793178e-6,
      4.0580524875156295e-7,  5.5078876830896965e-7,   -2.2103572445430463e-10,
      -1.1023376811602899e-7, -1.8643150877103822e-8,  1.744682183478039e-8,
      5.7583857020788577e-9,  -1.5463815545201714e-9,  -7.2554606958517679e-10};
  x = min(x, 1e150);
  return log(polynomial((x - 4) / (x + 4), kSeries) / (1 + x)) - 0.5 * x * x;
}

}  // namespace
}  // namespace hgibbs::simd

#endif
