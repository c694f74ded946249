// Applies a scalar function to vectors, which it recycles as R does.
#ifndef HGIBBS_EXPRESSION_RECYCLE_H
#define HGIBBS_EXPRESSION_RECYCLE_H

#include <cmath>
#include <utility>

#include "expression/operation.h"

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

// Two elements at a time, both computed before either is stored, which lets the
// compiler use one vector instruction for the pair.
template <class Element>
void fill_by_index(double* out, Index size, Element element) {
  for (Index i = 1; i < size; i += 2) {
    const double first = element(i - 1);
    const double second = element(i);
    out[i - 1] = first;
    out[i] = second;
  }
  if (size % 2 == 1) out[size - 1] = element(size - 1);
}

// Of the first two operands.
template <class Function>
void map_pair(const Operands& operands, Cell& result, Function f) {
  const Input& left = *operands[0];
  const Input& right = *operands[1];
  const double* a = left.begin();
  const double* b = right.begin();
  if (right.size() == 1 && !right.shape().is_matrix) {
    fill_by_index(result.resize(left.shape()), left.size(),
                  [=, y = *b](Index i) { return f(a[i], y); });
  } else if (left.size() == 1 && !left.shape().is_matrix) {
    fill_by_index(result.resize(right.shape()), right.size(),
                  [=, x = *a](Index i) { return f(x, b[i]); });
  } else if (const Shape shape = recycled_shape(operands);
             left.size() == right.size()) {
    fill_by_index(result.resize(shape), shape.size(),
                  [=](Index i) { return f(a[i], b[i]); });
  } else {
    fill_from(result.resize(shape), shape.size(), f, Cursor(left),
              Cursor(right));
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
