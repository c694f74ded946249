// The linear predictor of some rows, one posterior draw at a time.
#ifndef HGIBBS_PREDICT_LINEAR_PREDICTOR_H
#define HGIBBS_PREDICT_LINEAR_PREDICTOR_H

#include <cstdint>

#include "core.h"

namespace hgibbs::predict {

// The rows or draws first, ..., end - 1.
struct Range {
  Index first;
  Index end;

  Index size() const { return end - first; }
};

struct GroupTerm {
  Index width;
  const double* columns;  // rows x width
  const int* level;       // from zero; `levels` and above were never fitted
  Index levels;
  Index first_effect;   // of its levels x width block among a draw's effects
  const double* roots;  // width x width x draws: lower roots of its covariance
  std::uint64_t seed;   // of the effects of levels that were never fitted
};

// It points into arrays that others own. Matrices are by column.
struct LinearPredictor {
  Index rows;
  Index draws;
  const double* offset;
  Index width;
  const double* columns;       // rows x width
  const double* coefficients;  // width x draws
  std::vector<GroupTerm> terms;
  std::vector<const double*> effects;  // of each draw; empty if none is read

  // A row's value does not depend on which others are asked for with it.
  void evaluate(Range range, Index draw, double* eta) const;
};

}  // namespace hgibbs::predict

#endif
