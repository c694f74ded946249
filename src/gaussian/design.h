// The design of a hierarchical regression, as a view of arrays that R owns.
#ifndef HGIBBS_GAUSSIAN_DESIGN_H
#define HGIBBS_GAUSSIAN_DESIGN_H

#include <cstdint>
#include <optional>

#include "core.h"

namespace hgibbs {

// The precision among a factor's levels: the entries of one triangle, in any
// order. Entries at the same place add up.
struct KnownPrecision {
  Index entries;
  const std::int32_t* rows;
  const std::int32_t* columns;
  const double* values;
  double log_det;
  Index unreported;  // the last levels, such as a tree's inner nodes
};

// A grouping factor with the columns of all its terms. Row i adds
// columns[i, ] * effects[level[i], ] to the linear predictor.
struct Factor {
  Index levels;
  Index width;
  const std::int32_t* level;  // from zero; null if there is one level
  const double* columns;      // rows x width; null for a lone intercept
  std::optional<KnownPrecision> related = {};

  Index reported_levels() const {
    return levels - (related ? related->unreported : 0);
  }
  Index size() const { return levels * width; }
  Index level_of(Index row) const { return level == nullptr ? 0 : level[row]; }
};

// The coefficients are a factor too, with one level, so that one piece of code
// serves X and Z.
constexpr Index kCoefficients = 0;

struct Design {
  Index rows;
  std::vector<Factor> factors;

  // Null for a column of ones.
  const double* column(const Factor& factor, Index j) const {
    return factor.columns == nullptr ? nullptr : factor.columns + j * rows;
  }
};

// A vector for each factor, level by level.
using Effects = std::vector<Values>;

// Reads an array in which null stands for all ones.
inline double or_one(const double* x, Index i) {
  return x == nullptr ? 1 : x[i];
}

}  // namespace hgibbs

#endif
