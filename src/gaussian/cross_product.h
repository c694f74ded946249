// Z_f' W Z_k for two factors: a block for each pair of levels that share a row.
// These are formed once, so that a Gaussian sweep never touches the rows.
#ifndef HGIBBS_GAUSSIAN_CROSS_PRODUCT_H
#define HGIBBS_GAUSSIAN_CROSS_PRODUCT_H

#include "gaussian/design.h"

namespace hgibbs {

class CrossProduct {
 public:
  // Null weights are all one.
  CrossProduct(const Design& design, const Factor& target, const Factor& source,
               const double* weights);

  // The cells of one level of the target are [begin(level), end(level)).
  Index begin(Index level) const { return ranges_[level].begin; }
  Index end(Index level) const { return ranges_[level].end; }
  Index levels() const { return length(ranges_); }
  Index cells() const { return length(sources_); }
  Index source_level(Index cell) const { return sources_[cell]; }
  // For a target that is nested in the source.
  Index parent(Index level) const { return source_level(begin(level)); }
  double at(Index cell, Index r, Index c) const {
    return values_[(cell * source_width_ + c) * target_width_ + r];
  }

  // Calls visit(level, source level, r, c, value).
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (const Index level : order_) {
      for (Index cell = begin(level); cell < end(level); ++cell) {
        for (Index c = 0; c < source_width_; ++c) {
          for (Index r = 0; r < target_width_; ++r) {
            visit(level, source_level(cell), r, c, at(cell, r, c));
          }
        }
      }
    }
  }

  void multiply(const Values& x, Values& product) const;

 private:
  struct Range {
    std::int32_t begin;
    std::int32_t end;
  };

  std::vector<std::int32_t> find_cells(Index rows, const Factor& target,
                                       const Factor& source);
  void sort_cells(const Factor& target, std::vector<std::int32_t>& cell);
  template <class Term>
  void sum_cells(double* product, Term term) const;
  template <int kRows>
  void multiply_rows(Index first, const double* x, double* product) const;

  Index target_width_;
  Index source_width_;
  std::vector<Range> ranges_;
  std::vector<std::int32_t> sources_;
  Values values_;
  bool all_ones_ = false;
  // Levels by their number of cells, which is how the cells are stored: in
  // that order, loops end where the processor expects.
  std::vector<std::int32_t> order_;
};

// The products of every factor with every factor.
class CrossProducts {
 public:
  CrossProducts(const Design& design, const double* weights);

  const CrossProduct& operator()(Index target, Index source) const {
    return products_[target * count_ + source];
  }

 private:
  Index count_;
  std::vector<CrossProduct> products_;
};

// Z_f' h for every factor f.
Effects sum_by_level(const Design& design, const Values& h);

}  // namespace hgibbs

#endif
