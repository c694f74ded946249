// Sparse least squares by Givens rotations (George and Heath, 1980). It forms
// no cross-product, so it loses half as many digits as a Cholesky factor.
#ifndef HGIBBS_GAUSSIAN_ROTATED_ROWS_H
#define HGIBBS_GAUSSIAN_ROTATED_ROWS_H

#include "core.h"

namespace hgibbs {

class RotatedRows {
 public:
  struct Entry {
    Index column;
    double value;
  };
  // In order of column. The response is the column after the unknowns.
  using Row = std::vector<Entry>;

  explicit RotatedRows(Index unknowns = 0) : triangle_(unknowns + 1) {}

  // Uses up `row`, and gives the count of entries that were rotated.
  Index add(Row& row);

  // These need the rows to have full rank.
  double log_determinant() const;  // of the triangle
  double residual_squares() const;
  // Replaces x with the solution plus the triangle's inverse times x.
  void solve(Values& x) const;

 private:
  void rotate(Row& upper, Row& lower);

  std::vector<Row> triangle_;  // by first column; empty until a row gets there
  Row new_upper_;
  Row new_lower_;
};

}  // namespace hgibbs

#endif
