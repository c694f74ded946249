// The values that a parameter may take, and the errors for any others.
#ifndef HGIBBS_DISTRIBUTIONS_DOMAIN_H
#define HGIBBS_DISTRIBUTIONS_DOMAIN_H

#include <cmath>
#include <limits>

#include "core.h"
#include "hgibbs/types.h"

namespace hgibbs {

struct Domain {
  double low;
  double high;
  bool whole;
  const char* words;

  bool holds(double x) const {
    return x >= low && x <= high && (!whole || x == std::floor(x));
  }
};

namespace domain {

constexpr double kInfinity = -kLogZero;
constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kSmallest = std::numeric_limits<double>::denorm_min();

constexpr Domain kAny{-kInfinity, kInfinity, false, "a number"};
constexpr Domain kFinite{-kLargest, kLargest, false, "finite"};
constexpr Domain kLogWeight{-kInfinity, kLargest, false, "finite or -Inf"};
constexpr Domain kPositive{kSmallest, kLargest, false, "finite and above zero"};
constexpr Domain kWeight{0, kLargest, false, "finite and not negative"};
constexpr Domain kProbability{0, 1, false, "from 0 to 1"};
// Beyond these, a double cannot hold every count.
constexpr Domain kMeanCount{0, 1e15, false, "from 0 to 1e15"};
constexpr Domain kCount{0, 0x1p53, true, "a whole number from 0 to 2^53"};

}  // namespace domain

[[noreturn]] void refuse_value(const char* name, const Domain& domain,
                               Input values);
[[noreturn]] void refuse_size(const char* name, Index size, Index wanted,
                              bool or_one);

// A quicker test of a long vector. It may be false for one that is valid.
bool surely_holds(const Domain& domain, const Input& values);

inline void require(const char* name, const Domain& domain,
                    const Input& values) {
  if (values.size() >= 32 && surely_holds(domain, values)) return;
  for (const double x : values) {
    if (!domain.holds(x)) refuse_value(name, domain, values);
  }
}

inline void require_size(const char* name, const Input& values, Index size) {
  if (values.size() != size) refuse_size(name, values.size(), size, false);
}

// Up to rounding.
bool is_simplex(const Input& values);

// A parameter with one value for each element of a block, or one for all.
class Recycled {
 public:
  Recycled(const char* name, const Domain& domain, const Input& values,
           Index size)
      : data_(values.begin()), stride_(values.size() == 1 ? 0 : 1) {
    if (stride_ == 1 && values.size() != size) {
      refuse_size(name, values.size(), size, true);
    }
    require(name, domain, values);
  }

  double operator[](Index i) const { return data_[i * stride_]; }

 private:
  const double* data_;
  Index stride_;
};

// A draw too small or too large for a double takes the nearest value that is
// still inside the support, where logarithms and reciprocals are finite.
inline double keep_positive(double x) {
  constexpr double kLeast = std::numeric_limits<double>::min();
  return x < kLeast ? kLeast : (x > domain::kLargest ? domain::kLargest : x);
}

}  // namespace hgibbs

#endif
