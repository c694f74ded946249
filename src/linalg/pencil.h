// Diagonalises two symmetric matrices at once.
#ifndef HGIBBS_LINALG_PENCIL_H
#define HGIBBS_LINALG_PENCIL_H

#include "core.h"

namespace hgibbs {

// Replaces `a` with a basis V in which V' b V is the identity, and gives the
// diagonal of V' a V. Only lower triangles are read, and `b` must be positive
// definite. This calls LAPACK, so it belongs on the main thread.
Values diagonalise(Index order, Values& a, Values b);

}  // namespace hgibbs

#endif
