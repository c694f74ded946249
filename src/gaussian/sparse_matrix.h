// A sparse matrix that is stored for one purpose: to multiply vectors quickly.
//
// Columns are cut into tiles, so that the part of the vector in use stays in
// cache and an index takes two bytes. A row's entries in one tile form pieces,
// and pieces of equal length lie together, so that loops end where the
// processor expects. Bands of rows are the chunks that threads share.
#ifndef HGIBBS_GAUSSIAN_SPARSE_MATRIX_H
#define HGIBBS_GAUSSIAN_SPARSE_MATRIX_H

#include <cstdint>

#include "core.h"

namespace hgibbs {

using Codes = std::vector<std::int32_t>;

class SparseMatrix {
 public:
  SparseMatrix() = default;
  // Row i has the entries from starts[i] up to starts[i + 1].
  SparseMatrix(const Codes& starts, const Codes& columns, const Values& values,
               Index column_count);

  void multiply(const double* x, double* product) const;

 private:
  // The pieces of one length in one tile.
  struct Run {
    Index first_column = 0;
    Index length = 0;
    Codes rows;
    std::vector<std::uint16_t> columns;
    Values values;  // empty if all are one
  };
  struct Band {
    Index first_row;
    Index end_row;
    std::vector<Run> runs;
  };
  class Builder;

  template <bool kOnes>
  static void add_run(const Run& run, const double* x, double* product);

  std::vector<Band> bands_;
};

}  // namespace hgibbs

#endif
