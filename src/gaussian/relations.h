// How the grouping factors of a design overlap.
#ifndef HGIBBS_GAUSSIAN_RELATIONS_H
#define HGIBBS_GAUSSIAN_RELATIONS_H

#include "gaussian/cross_product.h"

namespace hgibbs {

class Relations {
 public:
  explicit Relations(const Design& design);

  // Does each level of `child` lie in one level of `parent`? Of two factors
  // that divide the rows alike, the first counts as the child.
  bool nested(Index child, Index parent) const;

  // The pairs of levels of two different factors that share a row.
  Index cells(Index f, Index k) const { return counts(f, k).cells(); }

  // How many different numbers of rows a factor's levels have.
  Index distinct_sizes(Index f) const { return distinct_sizes_[f]; }

  // The rate, from 0 to 1, at which errors would persist if the two factors'
  // effects were drawn in turn: their largest squared canonical correlation.
  double dependence(Index f, Index k) const;

  // About how many of the dimensions that f's columns span are also spanned by
  // k's: the sum of their squared canonical correlations.
  double shared_dimensions(Index f, Index k) const {
    return shared_[f * factor_count_ + k];
  }

 private:
  const CrossProduct& counts(Index f, Index k) const {
    return counts_[f * factor_count_ + k];
  }
  Index finest_common_parent(Index f, Index k) const;
  Values shrunk_means(Index target, Index source, const Values& x) const;

  Index factor_count_;
  std::vector<CrossProduct> counts_;  // of rows, for different factors
  Effects sizes_;                     // the rows in each level
  std::vector<Index> distinct_sizes_;
  Values shared_;
};

}  // namespace hgibbs

#endif
