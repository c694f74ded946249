// Every distribution of gibbs().
#include <cstring>
#include <string>

#include "distributions/distribution.h"

// Declares and calls the function that the distribution's own file defines.
#define HGIBBS_ENTRY(key)                          \
  [] {                                             \
    extern Distribution key##_distribution();      \
    return TableEntry{#key, key##_distribution()}; \
  }()

namespace hgibbs {

const std::vector<TableEntry>& distribution_table() {
  static const std::vector<TableEntry> table{
      HGIBBS_ENTRY(normal),
      HGIBBS_ENTRY(gamma),
      HGIBBS_ENTRY(inv_gamma),
      HGIBBS_ENTRY(beta),
      HGIBBS_ENTRY(poisson),
      HGIBBS_ENTRY(bernoulli),
      HGIBBS_ENTRY(binomial),
      HGIBBS_ENTRY(multi_normal),
      HGIBBS_ENTRY(multi_normal_precision),
      HGIBBS_ENTRY(wishart),
      HGIBBS_ENTRY(inv_wishart),
      HGIBBS_ENTRY(dirichlet),
      HGIBBS_ENTRY(categorical),
      HGIBBS_ENTRY(categorical_log),
  };
  return table;
}

const Distribution& find_distribution(const char* key) {
  for (const TableEntry& entry : distribution_table()) {
    if (std::strcmp(entry.key, key) == 0) return entry.distribution;
  }
  throw Refusal("there is no distribution `" + std::string(key) + "`.");
}

}  // namespace hgibbs
