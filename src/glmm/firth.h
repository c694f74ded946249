// Firth's (1993) estimate of a logistic or Poisson regression, which is finite
// even where the data are separated. Default priors take their scale from it.
#ifndef HGIBBS_GLMM_FIRTH_H
#define HGIBBS_GLMM_FIRTH_H

#include <functional>

#include "family/family.h"
#include "linalg/dense.h"
#include "linalg/tall.h"

namespace hgibbs {

struct FirthData {
  Tall x;
  ResponseRows response;
  const double* offset;  // for each row
  bool logistic;
};

// A root times its transpose is the covariance of an estimate.
struct FirthFit {
  Vector coefficients;
  Matrix root;
  Matrix unpenalised_root;  // vast in any direction that is separated
};

// Starts from coefficients of zero. For each row, `leverage` is set to its hat
// value, and `variance` to that of its linear predictor's estimate. `pause` is
// called between slices of rows, and may throw.
FirthFit fit_firth(const FirthData& data, double* leverage, double* variance,
                   const std::function<void()>& pause);

}  // namespace hgibbs

#endif
