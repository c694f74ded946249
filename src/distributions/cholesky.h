// The Cholesky factor L of a symmetric matrix, which is L L'.
#ifndef HGIBBS_DISTRIBUTIONS_CHOLESKY_H
#define HGIBBS_DISTRIBUTIONS_CHOLESKY_H

#include "core.h"
#include "hgibbs/types.h"

namespace hgibbs {

// Up to the rounding that solve() leaves. `matrix` is order x order.
bool is_symmetric(const Input& matrix, Index order);

// Each overwrites `x`, a vector, given a lower triangular matrix L.
void multiply_lower(const Input& lower, double* x);               // L x
void multiply_transposed(const Input& lower, double* x);          // L' x
void multiply_inverse(const Input& lower, double* x);             // L^-1 x
void multiply_inverse_transposed(const Input& lower, double* x);  // L'^-1 x

class Cholesky {
 public:
  // False unless `matrix` is symmetric and positive definite. The matrix that
  // was factorised last costs only a comparison.
  bool try_factorise(const Input& matrix, Index order);
  // The same for a parameter, which is refused by name.
  void factorise(const char* name, const Input& matrix, Index order);

  // Zero above the diagonal.
  Input lower() const { return {lower_.data(), Shape{order_, order_, true}}; }
  // Of the matrix, not of its factor.
  double log_determinant() const;

 private:
  Values matrix_;
  Values lower_;
  Index order_ = 0;
};

}  // namespace hgibbs

#endif
