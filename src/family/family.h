// A response distribution with its link. family/table.h says how to add one.
// This header is plain data: see simd/kernels.h.
#ifndef HGIBBS_FAMILY_FAMILY_H
#define HGIBBS_FAMILY_FAMILY_H

#include "core.h"

namespace hgibbs {

class Rng;

// Some rows of a response. A null array is all ones.
struct ResponseRows {
  Index count;
  const double* y;           // successes if binomial; from one if ordinal
  const double* weights;     // trials if binomial; otherwise precisions
  const double* multiplier;  // of the log likelihood
};

// A family's own parameters, in the order of the fit's columns: sigma, nu,
// shape, zi, or the thresholds. With known standard errors, sigma is left out.
struct FamilyValues {
  const double* values;
  Index count;
};

// For each row, linear eta - weights eta^2 / 2. Null arrays are zeros.
struct Quadratic {
  const double* linear;
  const double* weights;
};

// A row's log likelihood is its kernel plus its multiplier times its constant.
struct Family {
  const char* name;
  const char* link;
  void (*log_kernel)(const ResponseRows& rows, const double* eta,
                     FamilyValues own, double* out);
  // The same less a quadratic, in one pass. Gives the sum.
  double (*excess)(const ResponseRows& rows, const double* eta,
                   FamilyValues own, Quadratic less, double* out);
  // The part that does not depend on eta.
  double (*log_constant)(double y, double weight, FamilyValues own);
  // Whether y matters to how the constant changes with the parameters.
  bool constant_needs_y;
  // The expected response, for one trial. For an ordinal family, P(y <= k) is
  // this function of threshold k less eta.
  void (*mean)(Index count, const double* eta, FamilyValues own, double* out);
  // It reads only the rows' count and weights. `out` must not be `eta`.
  void (*draw)(const ResponseRows& rows, const double* eta, FamilyValues own,
               Rng& rng, double* out);
};

}  // namespace hgibbs

#endif
