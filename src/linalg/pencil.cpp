#include "linalg/pencil.h"

#define USE_FC_LEN_T
#include <R_ext/Lapack.h>

namespace hgibbs {

Values diagonalise(Index order, Values& a, Values b) {
  const int kind = 1;
  const auto n = static_cast<int>(order);
  const int room = 1 + 6 * n + 2 * n * n;
  const int integer_room = 3 + 5 * n;
  Values diagonal(n);
  Values work(room);
  std::vector<int> integer_work(integer_room);
  int status = 0;
  F77_CALL(dpotrf)("L", &n, b.data(), &n, &status FCONE);
  if (status == 0) {
    F77_CALL(dsygst)(&kind, "L", &n, a.data(), &n, b.data(), &n, &status FCONE);
    F77_CALL(dsyevd)
    ("V", "L", &n, a.data(), &n, diagonal.data(), work.data(), &room,
     integer_work.data(), &integer_room, &status FCONE FCONE);
  }
  if (status != 0) throw Refusal("A matrix in `cov` cannot be diagonalised.");
  const double one = 1;
  F77_CALL(dtrsm)
  ("L", "L", "T", "N", &n, &n, &one, b.data(), &n, a.data(),
   &n FCONE FCONE FCONE FCONE);
  return diagonal;
}

}  // namespace hgibbs
