// Firth's (1993) estimate of a logistic or Poisson regression, which is finite
// even where the data are separated. Default priors take their scale from it.
#ifndef HGIBBS_GLMM_FIRTH_H
#define HGIBBS_GLMM_FIRTH_H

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

// Starts from coefficients of zero, and sets `leverage` to each row's hat
// value.
FirthFit fit_firth(const FirthData& data, double* leverage);

}  // namespace hgibbs

#endif
