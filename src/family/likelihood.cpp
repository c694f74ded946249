#include "family/likelihood.h"

#include <array>

#include "gaussian/design.h"

namespace hgibbs {

const Family& find_family(const std::string& name, const std::string& link,
                          const simd::Kernels& kernels) {
  for (Index i = 0; i < kernels.family_count; ++i) {
    const Family& family = kernels.families[i];
    if (name == family.name && link == family.link) return family;
  }
  throw Refusal("There is no family " + name + " with the link " + link + ".");
}

void log_likelihood(const Family& family, const ResponseRows& rows,
                    const double* eta, FamilyValues own, double* out) {
  family.log_kernel(rows, eta, own, out);
  // A constant costs several logarithms, and responses repeat.
  struct Known {
    double y = std::nan("");
    double weight = 0;
    double constant = 0;
  };
  constexpr Index kKnown = 64;
  std::array<Known, kKnown> table;
  for (Index i = 0; i < rows.count; ++i) {
    const double y = rows.y[i];
    const double weight = or_one(rows.weights, i);
    Known& known = table[y > 0 && y < kKnown ? static_cast<Index>(y) : 0];
    if (known.y != y || known.weight != weight) {
      known = {y, weight, family.log_constant(y, weight, own)};
    }
    out[i] += or_one(rows.multiplier, i) * known.constant;
  }
}

ResponseRows some_rows(const ResponseRows& rows, Index first, Index count) {
  const auto from = [=](const double* x) {
    return x == nullptr ? nullptr : x + first;
  };
  return {count, from(rows.y), from(rows.weights), from(rows.multiplier)};
}

}  // namespace hgibbs
