// The Cholesky factor L of a sparse matrix whose values change and whose shape
// does not. Vectors are in the order of elimination: see SparsePattern::place.
#ifndef HGIBBS_LINALG_SPARSE_CHOLESKY_H
#define HGIBBS_LINALG_SPARSE_CHOLESKY_H

#include "linalg/sparse_order.h"
#include "simd/kernels.h"

namespace hgibbs {

// Where the factor's entries are stored: the head column by column, each from
// its diagonal down, and then the tail as a square.
class SparsePattern {
 public:
  // Refuses a factor that is too large to hold.
  SparsePattern(const SymmetricShape& shape, SparseOrder order);

  Index size() const { return length(order_.place); }
  Index place(Index unknown) const { return order_.place[unknown]; }
  Index entries() const { return length(rows_.items) + tail() * tail(); }
  // Of the entry for two unknowns, which the shape must have.
  Index position(Index a, Index b) const;

 private:
  friend class SparseCholesky;
  // The positions in a column of the head, from one row down.
  struct Stretch {
    std::int32_t first;
    std::int32_t end;
  };

  Index tail() const { return size() - order_.head; }
  // Add a row of the tail to this for its position in column j of the tail.
  Index tail_origin(Index j) const {
    return length(rows_.items) + (j - order_.head) * tail() - order_.head;
  }

  SparseOrder order_;
  Lists<std::int32_t> rows_;
  Lists<Stretch> updates_;  // of each column, by those before it
};

class SparseCholesky {
 public:
  // How many right-hand sides solve_lower_panel() takes.
  static constexpr Index kPanel = 4;

  SparseCholesky(const SparsePattern& pattern, const simd::Kernels& kernels);

  // Fill these with the matrix, and zeros, before each factorisation.
  Values& values() { return values_; }
  // Gives the log determinant, which is not finite unless the matrix is
  // positive definite.
  double factorise();
  double pivot(Index j) const { return 1 / square(inverse_diagonal_[j]); }

  void solve_lower(double* x) const;
  // Each unknown has kPanel neighbouring values.
  void solve_lower_panel(double* x) const;
  void solve_upper(double* x) const;     // by L'
  void multiply_upper(double* x) const;  // by L'

 private:
  void subtract_updates(Index j, double* column) const;
  template <int kWidth>
  void solve_lower(double* x) const;
  double dot_below_diagonal(Index j, const double* x) const;

  const SparsePattern& pattern_;
  const simd::Kernels& kernels_;
  Values values_;
  Values inverse_diagonal_;
  Values column_;  // zeros, between uses
};

}  // namespace hgibbs

#endif
