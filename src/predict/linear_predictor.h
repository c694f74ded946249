// The linear predictor of some rows, one posterior draw at a time.
#ifndef HGIBBS_PREDICT_LINEAR_PREDICTOR_H
#define HGIBBS_PREDICT_LINEAR_PREDICTOR_H

#include <cstdint>

#include "simd/kernels.h"

namespace hgibbs::predict {

// The rows or draws first, ..., end - 1.
struct Range {
  Index first;
  Index end;

  Index size() const { return end - first; }
};

// A group term, for rows of fitted levels. Other rows have columns of zero.
struct FittedTerm {
  Index width;
  const double* columns;      // rows x width
  const std::int32_t* level;  // from zero
  Index levels;
  Index first_effect;  // of its levels x width block among a draw's effects
};

// A group term, for rows of levels that take new effects in each draw.
struct NewTerm {
  Index width;
  const double* columns;
  const std::int32_t* level;  // negative for other rows
  const double* roots;  // width x width x draws: lower roots of its covariance
  std::uint64_t seed;
};

// It points into arrays that others own. Matrices are by column.
struct LinearPredictor {
  const simd::Kernels* kernels;
  Index rows;
  Index draws;
  const double* offset;
  Index width;
  const double* columns;               // rows x width
  const double* coefficients;          // width x draws
  std::vector<const double*> effects;  // of each draw
  std::vector<FittedTerm> fitted_terms;
  std::vector<NewTerm> new_terms;

  void evaluate(Range range, Index draw, double* eta) const;
};

}  // namespace hgibbs::predict

#endif
