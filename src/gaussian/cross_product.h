// Z_f' W Z_k for two factors: a block for each pair of levels that share a row.
// These are formed once, so that a Gaussian sweep never touches the rows.
#ifndef HGIBBS_GAUSSIAN_CROSS_PRODUCT_H
#define HGIBBS_GAUSSIAN_CROSS_PRODUCT_H

#include <memory>

#include "gaussian/design.h"
#include "gaussian/group.h"
#include "gaussian/sparse_matrix.h"

namespace hgibbs {

class CrossProduct {
 public:
  CrossProduct() = default;
  // Null weights are all one. With itself and with the coefficients, a factor
  // has a cell for every level, even one without rows.
  CrossProduct(const Design& design, const Factor& target, const Factor& source,
               const double* weights);

  // Z_k' W Z_f, without another pass over the rows.
  CrossProduct transposed() const;

  // The cells of one level of the target are [begin(level), end(level)).
  Index begin(Index level) const { return starts_[level]; }
  Index end(Index level) const { return starts_[level + 1]; }
  Index levels() const { return length(starts_) - 1; }
  Index cells() const { return starts_.back(); }
  Index source_level(Index cell) const { return sources_[cell]; }
  // Does each level of the target meet exactly one level of the source?
  bool is_nested() const;
  // For a target that is nested in the source.
  Index parent(Index level) const { return source_level(begin(level)); }
  double at(Index cell, Index r, Index c) const {
    return (*values_)[cell * cell_step_ + r * row_step_ + c * column_step_];
  }

  // Calls visit(level, source level, r, c, value).
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (Index level = 0; level < levels(); ++level) {
      for (Index cell = begin(level); cell < end(level); ++cell) {
        for (Index c = 0; c < source_width_; ++c) {
          for (Index r = 0; r < target_width_; ++r) {
            visit(level, source_level(cell), r, c, at(cell, r, c));
          }
        }
      }
    }
  }

  // The threads of a crew share the work, and do not change the result.
  void multiply(const Values& x, Values& product) const;

  // Frees what multiply() does not need, which for crossed factors is most of
  // the memory. Unless the target is nested, no cell may be read afterwards.
  void keep_only_multiplication();

 private:
  // A tall matrix has the coefficients as its source, and a wide one as its
  // target. They share one dense array, with a column for each coefficient.
  enum class Form { kTall, kWide, kDiagonal, kScalars, kBlocks };

  void sum_within_levels(const Design& design, const Factor& target,
                         const Factor& source, const double* weights);
  void sum_within_cells(const Design& design, const Factor& target,
                        const Factor& source, const double* weights);
  Codes find_cells(Index rows, const Factor& target, const Factor& source,
                   Codes& order);
  void store_blocks(Values values);

  void multiply_tall(const double* x, double* product) const;
  void multiply_wide(const double* x, double* product) const;
  void multiply_blocks(Index first, Index last, const double* x,
                       double* product) const;
  template <int kRows>
  void multiply_rows(Index first, Index last, Index r, const double* x,
                     double* product) const;

  Form form_ = Form::kBlocks;
  Index target_width_ = 0;
  Index source_width_ = 0;
  Index source_levels_ = 0;
  Codes starts_;
  Codes sources_;
  std::shared_ptr<const Values> values_;
  Index cell_step_ = 0;
  Index row_step_ = 1;
  Index column_step_ = 0;
  SparseMatrix scalars_;
};

// The products of every factor with every factor.
class CrossProducts {
 public:
  // Given a plan, pairs that share no group are kept only for multiplication.
  CrossProducts(const Design& design, const double* weights,
                const Plan& plan = {});

  const CrossProduct& operator()(Index target, Index source) const {
    return products_[target * count_ + source];
  }

 private:
  Index count_;
  std::vector<CrossProduct> products_;
};

// Z_f' h for every factor f.
Effects sum_by_level(const Design& design, const Values& h);

// The diagonal of Z_f' Z_f for every factor f.
Effects squares_by_level(const Design& design);

}  // namespace hgibbs

#endif
