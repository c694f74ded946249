// One chain's stream of random bits: xoshiro256++ (Blackman and Vigna, 2021).
#ifndef HGIBBS_RANDOM_RNG_H
#define HGIBBS_RANDOM_RNG_H

#include <array>
#include <cstdint>

namespace hgibbs {

class Rng {
 public:
  using Words = std::array<std::uint64_t, 4>;

  explicit Rng(const Words& words) : words_(words) {}

  const Words& words() const { return words_; }

  std::uint64_t bits() {
    auto& [a, b, c, d] = words_;
    const std::uint64_t result = rotate(a + d, 23) + a;
    const std::uint64_t shifted = b << 17U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate(d, 45);
    return result;
  }

  // Strictly inside (0, 1), so that its logarithm is finite.
  double uniform() { return as_uniform(bits()); }

  // It leaves the lowest 12 bits unused.
  static double as_uniform(std::uint64_t bits) {
    const auto cell = static_cast<std::int64_t>(bits >> 12U);
    return (static_cast<double>(cell) + 0.5) * 0x1p-52;
  }

 private:
  static std::uint64_t rotate(std::uint64_t x, unsigned by) {
    return (x << by) | (x >> (64U - by));
  }

  Words words_;
};

}  // namespace hgibbs

#endif
