// wishart(df, scale) and inv_wishart(df, scale). With scale = L L' and
// Bartlett's triangle A, their draws are L A A' L' and L (A A')^-1 L'.
#include <string>

#include "distributions/distribution.h"
#include "distributions/scalar.h"
#include "distributions/special.h"
#include "random/normal.h"

namespace hgibbs {
namespace {

constexpr double kLogTwo = 0.69314718055994530942;

// Gives df, and leaves the factor of the scale in `workspace`.
double prepare(const Input* parameters, Index order, Workspace& workspace) {
  require_size("df", parameters[0], 1);
  require("df", domain::kFinite, parameters[0]);
  if (parameters[0][0] <= static_cast<double>(order - 1)) {
    throw Refusal("`df` must be above " + std::to_string(order - 1) + ".");
  }
  workspace.parameter.factorise("scale", parameters[1], order);
  return parameters[0][0];
}

Output zero_matrix(Values& numbers, Index order) {
  numbers.assign(order * order, 0);
  return {numbers.data(), Shape{order, order, true}};
}

Output draw_bartlett(double df, Index order, Values& numbers, Rng& rng) {
  const Output a = zero_matrix(numbers, order);
  for (Index j = 0; j < order; ++j) {
    const double shape = 0.5 * (df - static_cast<double>(j));
    a(j, j) = std::sqrt(draw_gamma(shape, 0.5, rng));
    fill_standard_normal(&a(j, j) + 1, order - j - 1, rng);
  }
  return a;
}

void transpose(const Input& from, const Output& to) {
  for (Index j = 0; j < to.columns(); ++j) {
    for (Index i = 0; i < to.rows(); ++i) to(i, j) = from(j, i);
  }
}

// R' R, exactly symmetric.
void cross_product(const Input& root, const Output& value) {
  for (Index j = 0; j < root.rows(); ++j) {
    for (Index i = 0; i <= j; ++i) {
      double sum = 0;
      for (Index k = 0; k < root.rows(); ++k) sum += root(k, i) * root(k, j);
      value(i, j) = value(j, i) = sum;
    }
  }
}

// `apply` multiplies by A', or by the inverse of A.
template <auto apply>
void draw(const Input* parameters, const Output& value, Workspace& workspace,
          Rng& rng) {
  const Index order = value.rows();
  const double df = prepare(parameters, order, workspace);
  require_size("value", value, order * order);
  const Output a = draw_bartlett(df, order, workspace.numbers, rng);
  const Output root = zero_matrix(workspace.more_numbers, order);
  transpose(workspace.parameter.lower(), root);
  for (Index j = 0; j < order; ++j) apply(a, &root(0, j));
  cross_product(root, value);
}

// The trace of B^-1 A.
double trace_of_ratio(const Cholesky& a, const Cholesky& b, Values& numbers) {
  const Input root = a.lower();
  numbers.assign(root.begin(), root.end());
  for (Index j = 0; j < root.columns(); ++j) {
    multiply_inverse(b.lower(), &numbers[j * root.rows()]);
  }
  double sum = 0;
  for (const double x : numbers) sum += x * x;
  return sum;
}

double log_normaliser(double df, Index order) {
  double sum = 0;
  for (Index j = 0; j < order; ++j) {
    const auto before = static_cast<double>(j);
    sum += log_gamma_function(0.5 * (df - before)) +
           0.5 * (df * kLogTwo + before * (kLogTwoPi - kLogTwo));
  }
  return sum;
}

// The two densities differ only in which matrix divides the other.
template <bool inverse>
double log_density(const Input* parameters, const Input& value,
                   Workspace& workspace) {
  const Index order = value.rows();
  const double df = prepare(parameters, order, workspace);
  require_size("value", value, order * order);
  if (!workspace.value.try_factorise(value, order)) return kLogZero;
  const Cholesky& above = inverse ? workspace.parameter : workspace.value;
  const Cholesky& below = inverse ? workspace.value : workspace.parameter;
  return 0.5 * (df * (above.log_determinant() - below.log_determinant()) -
                static_cast<double>(order + 1) *
                    workspace.value.log_determinant() -
                trace_of_ratio(above, below, workspace.numbers)) -
         log_normaliser(df, order);
}

}  // namespace

Distribution wishart_distribution() {
  return {"wishart",
          "symmetric",
          {{"df"}, {"scale"}},
          draw<multiply_transposed>,
          log_density<false>};
}

Distribution inv_wishart_distribution() {
  return {"inv_wishart",
          "symmetric",
          {{"df"}, {"scale"}},
          draw<multiply_inverse>,
          log_density<true>};
}

}  // namespace hgibbs
