// Applies a scalar function to vectors, which it recycles as R does.
#ifndef HGIBBS_EXPRESSION_RECYCLE_H
#define HGIBBS_EXPRESSION_RECYCLE_H

#include <cmath>
#include <cstring>

#include "expression/operation.h"
#include "pair.h"

namespace hgibbs {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// Refuses lengths and dimensions that do not fit each other.
Shape recycled_shape(const Operands& operands);

// Reads a vector that is not empty, round and round.
class Cursor {
 public:
  explicit Cursor(const Input& x) : x_(x.begin()), size_(x.size()) {}

  double next() {
    const double value = x_[position_];
    position_ = position_ + 1 == size_ ? 0 : position_ + 1;
    return value;
  }

 private:
  const double* x_;
  Index size_;
  Index position_ = 0;
};

template <class Function, class... Cursors>
void fill_from(double* out, Index size, Function f, Cursors... cursors) {
  for (Index i = 0; i < size; ++i) out[i] = f(cursors.next()...);
}

// Readers of a vector that needs no recycling, and of one number.
struct Whole {
  const double* x;

  Pair pair(Index i) const { return pair_at(x + i); }
  Pair last(Index i) const { return twice(x[i]); }
};

struct Repeated {
  Pair x;

  Pair pair(Index /*i*/) const { return x; }
  Pair last(Index /*i*/) const { return x; }
};

template <class Function, class... Readers>
void fill_by_pairs(double* out, Index size, Function f, Readers... readers) {
  for (Index i = 0; i + 1 < size; i += 2) {
    const Pair both = f(readers.pair(i)...);
    std::memcpy(out + i, &both, sizeof both);
  }
  if (size % 2 == 1) out[size - 1] = f(readers.last(size - 1)...)[0];
}

// Of the first two operands, with a function of two Pairs.
template <class Function>
void map_pairs(const Operands& operands, Cell& result, Function f) {
  const Input& a = *operands[0];
  const Input& b = *operands[1];
  if (b.size() == 1 && !b.shape().is_matrix) {
    fill_by_pairs(result.resize(a.shape()), a.size(), f, Whole{a.begin()},
                  Repeated{twice(b[0])});
  } else if (a.size() == 1 && !a.shape().is_matrix) {
    fill_by_pairs(result.resize(b.shape()), b.size(), f, Repeated{twice(a[0])},
                  Whole{b.begin()});
  } else if (const Shape shape = recycled_shape(operands);
             a.size() == b.size()) {
    fill_by_pairs(result.resize(shape), shape.size(), f, Whole{a.begin()},
                  Whole{b.begin()});
  } else {
    const auto one = [f](double x, double y) {
      return f(twice(x), twice(y))[0];
    };
    fill_from(result.resize(shape), shape.size(), one, Cursor(a), Cursor(b));
  }
}

// Of the operands at positions k.
template <auto f, std::size_t... k>
void map_recycled(const Operands& operands, Cell& result) {
  const Shape shape = recycled_shape(operands);
  fill_from(result.resize(shape), shape.size(), f, Cursor(*operands[k])...);
}

}  // namespace hgibbs

#endif
