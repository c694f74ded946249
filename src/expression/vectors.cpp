// Operations that sum, join and index whole vectors.
#include <algorithm>

#include "distributions/domain.h"
#include "expression/recycle.h"

namespace hgibbs {
namespace {

void sum(const Operands& operands, Cell& result) {
  *result.resize(1) = sum_of(operands[0]->begin(), operands[0]->size());
}

void count_elements(const Operands& operands, Cell& result) {
  *result.resize(1) = static_cast<double>(operands[0]->size());
}

void cumulative_sum(const Operands& operands, Cell& result) {
  double* out = result.resize(operands[0]->size());
  long double total = 0;  // as in R, since users take differences of these
  for (const double x : *operands[0]) *out++ = static_cast<double>(total += x);
}

const Input& matrix_operand(const Operands& operands) {
  if (operands[0]->shape().is_matrix) return *operands[0];
  throw Refusal("rowSums() and colSums() need a matrix.");
}

void row_sums(const Operands& operands, Cell& result) {
  const Input& x = matrix_operand(operands);
  double* out = result.resize(x.rows());
  std::fill_n(out, x.rows(), 0.0);
  for (Index j = 0; j < x.columns(); ++j) {
    for (Index i = 0; i < x.rows(); ++i) out[i] += x(i, j);
  }
}

void column_sums(const Operands& operands, Cell& result) {
  const Input& x = matrix_operand(operands);
  double* out = result.resize(x.columns());
  for (Index j = 0; j < x.columns(); ++j) {
    out[j] = sum_of(x.begin() + j * x.rows(), x.rows());
  }
}

// R has checked that the number of bins is one count.
void tabulate(const Operands& operands, Cell& result) {
  const double bins = (*operands[1])[0];
  const auto count = static_cast<Index>(bins);
  // Four tables in turn, so that a count need not wait for the one before it.
  double* out = result.resize(4 * count);
  std::fill_n(out, 4 * count, 0.0);
  const Input& x = *operands[0];
  for (Index i = 0; i < x.size(); ++i) {
    if (x[i] >= 1 && x[i] < bins + 1) {
      ++out[4 * (static_cast<Index>(x[i]) - 1) + (i & 3)];
    }
  }
  for (Index k = 0; k < count; ++k) out[k] = sum_of(out + 4 * k, 4);
  result.resize(count);
}

void concatenate(const Operands& operands, Cell& result) {
  Index size = 0;
  for (const Input* x : operands) size += x->size();
  double* out = result.resize(size);
  for (const Input* x : operands) out = std::copy(x->begin(), x->end(), out);
}

// What sapply() makes of its results.
void simplify(const Operands& operands, Cell& result) {
  const Index rows = operands[0]->size();
  for (const Input* x : operands) {
    if (x->size() != rows || rows == 0) {
      throw Refusal("sapply() gives a list, not numbers.");
    }
  }
  concatenate(operands, result);
  if (rows > 1) result.resize(Shape{rows, length(operands), true});
}

Shape bound_shape(const Operands& operands) {
  Shape shape{0, 0, true};
  for (const Input* x : operands) shape.rows = std::max(shape.rows, x->rows());
  for (const Input* x : operands) {
    if (x->rows() == 0 && !x->shape().is_matrix && shape.rows > 0) continue;
    if (x->rows() != shape.rows &&
        (x->shape().is_matrix || shape.rows % x->rows() != 0)) {
      throw Refusal("the rows given to cbind() do not match.");
    }
    shape.columns += x->columns();
  }
  return shape;
}

void bind_columns(const Operands& operands, Cell& result) {
  const Shape shape = bound_shape(operands);
  double* out = result.resize(shape);
  for (const Input* x : operands) {
    for (Index done = 0; x->rows() > 0 && done < shape.rows;
         done += x->rows()) {
      out = std::copy(x->begin(), x->end(), out);
    }
  }
}

// The two vectors on which outer() calls its function.
template <bool along_rows>
void spread(const Operands& operands, Cell& result) {
  const Input& x = *operands[0];
  const Input& y = *operands[1];
  if (x.shape().is_matrix || y.shape().is_matrix) {
    throw Refusal("outer() of a matrix has too many dimensions.");
  }
  double* out = result.resize(x.size() * y.size());
  for (const double column : y) {
    out = along_rows ? std::copy(x.begin(), x.end(), out)
                     : std::fill_n(out, x.size(), column);
  }
}

// What outer() makes of that function's value.
void fold(const Operands& operands, Cell& result) {
  const Shape shape{operands[1]->size(), operands[2]->size(), true};
  require_size("FUN", *operands[0], shape.size());
  result.view({operands[0]->begin(), shape});
}

void select_by_truth(const Operands& operands, Cell& result) {
  const Input& x = *operands[0];
  const Input& wanted = *operands[1];
  const Index size = wanted.size() == 0 ? 0 : std::max(x.size(), wanted.size());
  double* out = result.resize(size);
  Index kept = 0;
  // Every element is written and only some are kept, so nothing branches on
  // the truth. Multiplying by it makes a missing one give a missing element.
  const auto offer = [&](double value, double truth) {
    out[kept] = truth * value;
    kept += static_cast<Index>(!(truth <= 0));
  };
  if (x.size() == wanted.size()) {
    for (Index i = 0; i < size; ++i) offer(x[i], wanted[i]);
  } else {
    Cursor truth(wanted);
    for (Index i = 0; i < size; ++i) {
      offer(i < x.size() ? x[i] : kMissing, truth.next());
    }
  }
  result.resize(kept);
}

void exclude(const Input& x, const Input& positions, Cell& result) {
  double* out = result.resize(x.size());
  std::fill_n(out, x.size(), 1.0);
  for (const double position : positions) {
    if (!(position < 1)) {
      throw Refusal("an index mixes negative numbers with others.");
    }
    if (position <= -1 && -position < static_cast<double>(x.size() + 1)) {
      out[static_cast<Index>(-position) - 1] = 0;
    }
  }
  Index kept = 0;
  for (Index i = 0; i < x.size(); ++i) {
    if (out[i] != 0) out[kept++] = x[i];
  }
  result.resize(kept);
}

void select_by_pairs(const Input& x, const Input& pairs, Cell& result) {
  double* out = result.resize(pairs.rows());
  for (Index k = 0; k < pairs.rows(); ++k) {
    const double i = pairs(k, 0);
    const double j = pairs(k, 1);
    if (!(i >= 1 && i < static_cast<double>(x.rows() + 1) && j >= 1 &&
          j < static_cast<double>(x.columns() + 1))) {
      throw Refusal("an index lies outside its matrix.");
    }
    out[k] = x(static_cast<Index>(i) - 1, static_cast<Index>(j) - 1);
  }
}

void select_by_position(const Operands& operands, Cell& result) {
  const Input& x = *operands[0];
  const Input& positions = *operands[1];
  if (x.shape().is_matrix && positions.columns() == 2) {
    return select_by_pairs(x, positions, result);
  }
  const auto end = static_cast<double>(x.size() + 1);
  double* out = result.resize(positions.size());
  Index kept = 0;
  for (const double position : positions) {
    if (position >= 1 && position < end) {
      out[kept++] = x[static_cast<Index>(position) - 1];
    } else if (position >= end || !std::isfinite(position)) {
      out[kept++] = kMissing;
    } else if (position <= -1) {
      return exclude(x, positions, result);
    }
  }
  result.resize(kept);
}

}  // namespace

double sum_of(const double* x, Index count) {
  if (count > 256) {
    const Index half = count / 2;
    return sum_of(x, half) + sum_of(x + half, count - half);
  }
  double a = 0, b = 0, c = 0, d = 0;
  for (; count >= 4; count -= 4, x += 4) {
    a += x[0];
    b += x[1];
    c += x[2];
    d += x[3];
  }
  for (Index i = 0; i < count; ++i) a += x[i];
  return (a + c) + (b + d);
}

Operations vector_operations() {
  return {{"sum", sum},
          {"length", count_elements},
          {"cumsum", cumulative_sum},
          {"rowSums", row_sums},
          {"colSums", column_sums},
          {"tabulate", tabulate},
          {"c", concatenate},
          {"simplify", simplify},
          {"cbind", bind_columns},
          {"spread_rows", spread<true>},
          {"spread_columns", spread<false>},
          {"fold", fold},
          {"select_by_truth", select_by_truth},
          {"select_by_position", select_by_position}};
}

}  // namespace hgibbs
