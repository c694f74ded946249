#include "glmm/scalar_prior.h"

#include <cmath>
#include <map>
#include <utility>

namespace hgibbs {
namespace {

// mean, sd
double normal(const Values& p, double x, double /*log_x*/) {
  return -0.5 * square((x - p[0]) / p[1]);
}

// df, location, scale
double student_t(const Values& p, double x, double /*log_x*/) {
  return -0.5 * (p[0] + 1) * std::log1p(square((x - p[1]) / p[2]) / p[0]);
}

// shape, rate
double gamma(const Values& p, double x, double log_x) {
  return (p[0] - 1) * log_x - p[1] * x;
}

// shape, scale of the inverse gamma on x^2
double root_inv_gamma(const Values& p, double x, double log_x) {
  return -(2 * p[0] + 1) * log_x - p[1] / square(x);
}

// shape, scale
double inv_gamma(const Values& p, double x, double log_x) {
  return -(p[0] + 1) * log_x - p[1] / x;
}

// shape1, shape2
double beta(const Values& p, double x, double log_x) {
  return (p[0] - 1) * log_x + (p[1] - 1) * std::log1p(-x);
}

auto shape_named(const std::string& name) {
  const std::map<std::string, double (*)(const Values&, double, double)> shapes{
      {"normal", normal}, {"student_t", student_t},
      {"gamma", gamma},   {"inv_gamma", inv_gamma},
      {"beta", beta},     {"root_inv_gamma", root_inv_gamma}};
  return shapes.at(name);
}

}  // namespace

ScalarPrior::ScalarPrior(const std::string& shape, Values parameters,
                         double log_constant, double unit)
    : shape_(shape_named(shape)),
      parameters_(std::move(parameters)),
      unit_(unit),
      log_unit_(std::log(unit)),
      log_constant_(log_constant + log_unit_) {}

}  // namespace hgibbs
