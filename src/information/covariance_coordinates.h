// The way back from a term's reported columns to glmm/covariance.h.
#ifndef HGIBBS_INFORMATION_COVARIANCE_COORDINATES_H
#define HGIBBS_INFORMATION_COVARIANCE_COORDINATES_H

#include "linalg/dense.h"

namespace hgibbs {

// Each column of `reported` has a term's sds and then its correlations, and
// `inverse` is the inverse of its basis. Each column of the result has the
// coordinates, and then the log Jacobian of the reported values by them, less
// (width + 1) log |det basis|. It is NaN where the values are impossible.
Matrix covariance_coordinates(const Matrix& reported, const Matrix& inverse);

// With L the root of a base, a matrix L P L' is P relative to it. Each column
// of the result has the coordinates of the one, given those of the other, and
// then the log Jacobian of the whole matrix's coordinates by those of P.
Matrix rebased_coordinates(const Matrix& coordinates, const Matrix& bases,
                           Index width, bool to_relative);

}  // namespace hgibbs

#endif
