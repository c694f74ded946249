// Two numbers that arithmetic treats at once, on any processor. R's -O2 does
// not vectorise plain loops, and `a < b ? x : y` on pairs is a mask, not a
// branch.
#ifndef HGIBBS_PAIR_H
#define HGIBBS_PAIR_H

namespace hgibbs {

using Pair = double __attribute__((vector_size(2 * sizeof(double))));

inline Pair twice(double x) { return Pair{x, x}; }

inline Pair pair_at(const double* x) { return Pair{x[0], x[1]}; }

}  // namespace hgibbs

#endif
