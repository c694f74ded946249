// LAPACK's blocked algorithms for large symmetric matrices, taken a block at a
// time so that they can be interrupted. Matrices are square and stored by
// column, and only lower triangles are read. These belong on the main thread.
#ifndef HGIBBS_LINALG_SYMMETRIC_H
#define HGIBBS_LINALG_SYMMETRIC_H

#include "core.h"

namespace hgibbs {

// Replaces `a` with its inverse. False unless it is positive definite.
bool invert_symmetric(Index order, double* a);

// In rising order.
Values eigenvalues(Index order, Values a);

// Replaces `a` with a basis V in which V' b V is the identity, and gives the
// diagonal of V' a V. `b` must be positive definite.
Values diagonalise(Index order, Values& a, Values b);

}  // namespace hgibbs

#endif
