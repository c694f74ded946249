// Operations that work element by element.
#include <algorithm>
#include <functional>
#include <string>

#include "distributions/special.h"
#include "expression/recycle.h"

namespace hgibbs {
namespace {

template <double (*f)(double)>
void unary(const Operands& operands, Cell& result) {
  const Input& x = *operands[0];
  std::transform(x.begin(), x.end(), result.resize(x.shape()),
                 [](double a) { return f(a); });
}

template <class Function>
void binary(const Operands& operands, Cell& result) {
  map_pairs(operands, result, Function());
}

// On pairs the choices are masks; a branch would be mispredicted on random
// labels.
template <class Relation>
struct Compare {
  Pair operator()(Pair a, Pair b) const {
    const Pair truth = Relation()(a, b) ? twice(1) : twice(0);
    return truth + missing_if_nan(a) + missing_if_nan(b);
  }

  static Pair missing_if_nan(Pair x) {
    return x >= twice(kLogZero) ? twice(0) : twice(kMissing);
  }
};

double negate(double x) { return -x; }
double exponential(double x) { return std::exp(x); }
double exponential_less_one(double x) { return std::expm1(x); }
double logarithm(double x) { return std::log(x); }
double logarithm_of_one_plus(double x) { return std::log1p(x); }
double root(double x) { return std::sqrt(x); }
double magnitude(double x) { return std::abs(x); }
double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double power(double x, double y) {
  if (x == 1 || y == 0) return 1;  // even beside R's NA
  // C gives a number here, and R does not.
  const bool undefined = x < 0 && (std::isinf(y) || y != std::floor(y));
  return undefined ? kMissing : std::pow(x, y);
}

double both(double a, double b) {
  if (a == 0 || b == 0) return 0;
  return std::isunordered(a, b) ? kMissing : 1;
}

double either(double a, double b) {
  if (std::abs(a) > 0 || std::abs(b) > 0) return 1;
  return std::isunordered(a, b) ? kMissing : 0;
}

double choose(double test, double yes, double no) {
  if (std::isnan(test)) return kMissing;
  return test != 0 ? yes : no;
}

// The test alone gives the shape.
void if_else(const Operands& operands, Cell& result) {
  const auto branch = [](const Input* x) {
    return Cursor(x->size() > 0 ? *x : Input(kMissing));
  };
  const Input& test = *operands[0];
  fill_from(result.resize(test.shape()), test.size(), choose, Cursor(test),
            branch(operands[1]), branch(operands[2]));
}

}  // namespace

Shape recycled_shape(const Operands& operands) {
  Shape shape;
  for (const Input* x : operands) {
    if (x->size() == 0) return {};
    shape.rows = std::max(shape.rows, x->size());
  }
  const Index size = shape.rows;
  for (const Input* x : operands) {
    if (x->size() != size && size % x->size() != 0) {
      throw Refusal("lengths " + std::to_string(size) + " and " +
                    std::to_string(x->size()) + " do not match.");
    }
    if (!x->shape().is_matrix || (x->size() == 1 && size > 1)) continue;
    if (x->size() != size || (shape.is_matrix && x->rows() != shape.rows)) {
      throw Refusal("the dimensions of a matrix do not match.");
    }
    shape = x->shape();
  }
  return shape;
}

Operations arithmetic_operations() {
  return {{"+", binary<std::plus<>>},
          {"-", binary<std::minus<>>},
          {"*", binary<std::multiplies<>>},
          {"/", binary<std::divides<>>},
          {"^", map_recycled<power, 0, 1>},
          {"==", binary<Compare<std::equal_to<>>>},
          {"!=", binary<Compare<std::not_equal_to<>>>},
          {"<", binary<Compare<std::less<>>>},
          {"<=", binary<Compare<std::less_equal<>>>},
          {"&", map_recycled<both, 0, 1>},
          {"|", map_recycled<either, 0, 1>},
          {"ifelse", if_else},
          {"negate", unary<negate>},
          {"exp", unary<exponential>},
          {"expm1", unary<exponential_less_one>},
          {"log", unary<logarithm>},
          {"log1p", unary<logarithm_of_one_plus>},
          {"sqrt", unary<root>},
          {"abs", unary<magnitude>},
          {"plogis", unary<logistic>},
          {"lgamma", unary<log_gamma_function>}};
}

}  // namespace hgibbs
