#include "distributions/domain.h"

#include <array>
#include <cstdio>
#include <string>

#include "pair.h"

namespace hgibbs {
namespace {

std::string as_text(double x) {
  if (std::isnan(x)) return "NA or NaN";
  if (std::isinf(x)) return x > 0 ? "Inf" : "-Inf";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.15g", x);
  return text.data();
}

}  // namespace

void refuse_value(const char* name, const Domain& domain, Input values) {
  Index i = 0;
  while (domain.holds(values[i])) ++i;
  const std::string subject =
      values.size() == 1 ? "it" : "element " + std::to_string(i + 1);
  throw Refusal("`" + std::string(name) + "` must be " + domain.words +
                ", but " + subject + " is " + as_text(values[i]) + ".");
}

void refuse_size(const char* name, Index size, Index wanted, bool or_one) {
  throw Refusal("`" + std::string(name) + "` must have length " +
                (or_one && wanted != 1 ? "1 or " : "") +
                std::to_string(wanted) + ", not " + std::to_string(size) + ".");
}

bool surely_holds(const Domain& domain, const Input& values) {
  const auto misses = [&](const double* at) {
    const Pair x = pair_at(at);
    return (x >= twice(domain.low) ? twice(0) : twice(1)) +
           (x <= twice(domain.high) ? twice(0) : twice(1));
  };
  // The last four may be counted twice, which does no harm.
  Pair count = misses(values.end() - 4) + misses(values.end() - 2);
  for (Index i = 0; i + 4 < values.size(); i += 4) {
    count += misses(&values[i]) + misses(&values[i + 2]);
  }
  return !domain.whole && count[0] + count[1] == 0;
}

bool is_simplex(const Input& values) {
  double total = 0;
  for (const double x : values) {
    if (x < 0) return false;
    total += x;
  }
  return std::abs(total - 1) < 1e-8;
}

}  // namespace hgibbs
