// Matrices with as many rows as the data, stored by column. They are taken a
// slice of rows at a time, which stays in cache, and are never copied whole.
#ifndef HGIBBS_LINALG_TALL_H
#define HGIBBS_LINALG_TALL_H

#include "core.h"

namespace hgibbs {

struct Tall {
  const double* values;
  Index rows;
  Index columns;
};

constexpr Index kSliceRows = 256;

// The triangle R of the QR decomposition of a matrix less its column means,
// by Householder reflections (TSQR: Demmel et al., 2012).
class TallRoot {
 public:
  TallRoot(const Tall& x, const double* means);

  // `weights` multiply the squares of the slice's rows; null is all ones.
  void add_slice(Index first_row, const double* weights = nullptr);
  // Fills a square matrix, by column.
  void write(double* root) const;

 private:
  void reflect(Index j);

  Tall x_;
  const double* means_;
  Values scales_;  // of the columns, so that no square overflows
  Values slice_;
  Values root_;
};

// Sets the `count` numbers in `out` to x * weights, from x's row `first` on.
void combine_columns(const Tall& x, const double* weights, Index first,
                     Index count, double* out);

// One slice of x * basis, where `product` has as many rows as x.
void multiply_slice(const Tall& x, const Tall& basis, Index first_row,
                    double* product);

}  // namespace hgibbs

#endif
