// The few types that every layer shares.
#ifndef HGIBBS_CORE_H
#define HGIBBS_CORE_H

#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <vector>

namespace hgibbs {

using Index = std::ptrdiff_t;
using Values = std::vector<double>;

constexpr double kLogZero = -std::numeric_limits<double>::infinity();
constexpr double kLogTwoPi = 1.8378770664093454836;

// A log density that could not be computed counts as impossible.
inline double finite_or_log_zero(double log_density) {
  if (std::isfinite(log_density)) return log_density;
  return kLogZero;
}

template <class Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

constexpr double square(double x) { return x * x; }

// An error in words meant for the user, who sees it as an hgibbs_error.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hgibbs

#endif
