// The R functions that C++ evaluates itself. Logical values are 0, 1 and NaN.
// R/gibbs-rules.R says which calls become which operations.
#ifndef HGIBBS_EXPRESSION_OPERATION_H
#define HGIBBS_EXPRESSION_OPERATION_H

#include <string_view>

#include "core.h"
#include "hgibbs/types.h"

namespace hgibbs {

// The value of one instruction: numbers of its own, or a view of others'.
class Cell {
 public:
  const Input& value() const { return value_; }
  void view(const Input& value) { value_ = value; }

  // Keeps what it holds, and allocates only to pass its largest size so far.
  double* resize(const Shape& shape) {
    if (length(numbers_) < shape.size()) numbers_.resize(shape.size());
    value_ = {numbers_.data(), shape};
    return numbers_.data();
  }
  double* resize(Index size) { return resize(Shape{size, 1, false}); }

 private:
  Input value_;
  Values numbers_;
};

using Operands = std::vector<const Input*>;
using Operation = void (*)(const Operands& operands, Cell& result);

struct NamedOperation {
  std::string_view name;
  Operation operation;
};
using Operations = std::vector<NamedOperation>;

Operations arithmetic_operations();
Operations density_operations();
Operations vector_operations();

Operation find_operation(std::string_view name);

// By halves, so that rounding error grows only with the logarithm of the count.
double sum_of(const double* x, Index count);

}  // namespace hgibbs

#endif
