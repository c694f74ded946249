// Makes a distribution of independent elements from its scalar functions.
#ifndef HGIBBS_DISTRIBUTIONS_ELEMENTWISE_H
#define HGIBBS_DISTRIBUTIONS_ELEMENTWISE_H

#include <iterator>
#include <utility>

#include "distributions/distribution.h"

namespace hgibbs {

struct ScalarParameter {
  const char* name;
  Domain domain;
  std::optional<double> fallback{};
};

// `parameters` is an array of ScalarParameter. The functions are
// draw(parameters..., rng) and log_density(x, parameters...).
template <const auto& parameters, auto draw, auto log_density>
class Elementwise {
 public:
  static Distribution make(const char* name, const char* support) {
    return make(name, support,
                std::make_index_sequence<std::size(parameters)>());
  }

 private:
  template <std::size_t... k>
  static Distribution make(const char* name, const char* support,
                           std::index_sequence<k...> /*positions*/) {
    return {name,
            support,
            {{parameters[k].name, parameters[k].fallback}...},
            draw_all<k...>,
            sum_log_density<k...>,
            log_margin<k...>};
  }

  template <std::size_t k>
  static Recycled checked(const Input* given, Index size) {
    return {parameters[k].name, parameters[k].domain, given[k], size};
  }

  template <std::size_t... k>
  static void draw_all(const Input* given, const Output& value,
                       Workspace& /*workspace*/, Rng& rng) {
    const Index size = value.size();
    const std::array<Recycled, sizeof...(k)> at{checked<k>(given, size)...};
    for (Index i = 0; i < size; ++i) value[i] = draw(at[k][i]..., rng);
  }

  template <std::size_t... k>
  static double sum_log_density(const Input* given, const Input& value,
                                Workspace& /*workspace*/) {
    const Index size = value.size();
    const std::array<Recycled, sizeof...(k)> at{checked<k>(given, size)...};
    double sum = 0;
    for (Index i = 0; i < size; ++i) sum += log_density(value[i], at[k][i]...);
    return sum;
  }

  template <std::size_t... k>
  static double log_margin(const Input* given, const Input& value,
                           const std::vector<Index>& elements) {
    const std::array<Recycled, sizeof...(k)> at{
        checked<k>(given, value.size())...};
    double sum = 0;
    for (const Index i : elements) sum += log_density(value[i], at[k][i]...);
    return sum;
  }
};

}  // namespace hgibbs

#endif
