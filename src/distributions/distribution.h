// What a distribution of gibbs() supplies. Each has a file in this directory
// and a line in table.cpp; R learns its name and parameters from there.
#ifndef HGIBBS_DISTRIBUTIONS_DISTRIBUTION_H
#define HGIBBS_DISTRIBUTIONS_DISTRIBUTION_H

#include <optional>

#include "distributions/cholesky.h"
#include "distributions/domain.h"
#include "random/rng.h"

namespace hgibbs {

// One chain's working memory. No result depends on what it held before.
struct Workspace {
  Cholesky parameter;
  Cholesky value;
  Values numbers;
  Values more_numbers;
};

struct Parameter {
  const char* name;
  std::optional<double> fallback{};  // for one that may be left out
};

// Its functions refuse invalid parameters. The density is normalised, over the
// free elements, and its logarithm is -Inf outside the support.
struct Distribution {
  const char* name;     // two forms of one distribution share it
  const char* support;  // "continuous", "discrete", "simplex" or "symmetric"
  std::vector<Parameter> parameters;
  void (*draw)(const Input* parameters, const Output& value,
               Workspace& workspace, Rng& rng);
  double (*log_density)(const Input* parameters, const Input& value,
                        Workspace& workspace);
  // The log density of just some elements, if all are independent.
  double (*log_margin)(const Input* parameters, const Input& value,
                       const std::vector<Index>& elements) = nullptr;
};

struct TableEntry {
  const char* key;
  Distribution distribution;
};

const std::vector<TableEntry>& distribution_table();
const Distribution& find_distribution(const char* key);

}  // namespace hgibbs

#endif
