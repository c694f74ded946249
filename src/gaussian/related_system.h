// The tiers of a group in which some factor has a known precision Q among its
// levels. They need not be nested: all go into one sparse matrix, Q for each
// column of each factor (or the identity) plus the cross-products C.
//
// A lone column whose Q is too dense for that is instead rotated, once, to a
// basis in which Q and C are both diagonal.
#ifndef HGIBBS_GAUSSIAN_RELATED_SYSTEM_H
#define HGIBBS_GAUSSIAN_RELATED_SYSTEM_H

#include <optional>

#include "gaussian/cross_product.h"
#include "linalg/dense.h"
#include "linalg/sparse_cholesky.h"

namespace hgibbs {

// Is any of the group's tiers related?
bool is_related(const Design& design, const Group& group);

class RelatedSystem {
 public:
  // The cells of C for two tiers, each a block by column, and the position of
  // each of their entries in the factor; kMirrored for the upper triangle.
  struct Coupling {
    Index left;
    Index right;
    Values values;
    std::vector<Index> positions;
  };
  static constexpr Index kMirrored = -1;

  RelatedSystem(const Design& design, const CrossProducts& products,
                const Group& group);

  // Of a visit to the group, roughly, in nanoseconds.
  static double cost(const Design& design, const CrossProducts& products,
                     const Group& group);

  Index size() const { return first.back(); }
  bool is_rotated() const { return !basis_.empty(); }

  // Between the effects of a rotated system and its unknowns. A linear term
  // changes by the transpose of the first.
  void unknowns_to_effects(const double* unknowns, double* effects) const;
  void effects_to_unknowns(const double* effects, double* unknowns,
                           double* work) const;
  void rotate_linear_term(const double* h, double* rotated) const;

  // Where an unknown's product with a column of the border is, in `panels`.
  Index panel_position(Index unknown, Index column) const {
    constexpr Index kPanel = SparseCholesky::kPanel;
    return (column / kPanel * size() + unknown) * kPanel + column % kPanel;
  }

  std::vector<Index> tiers;
  std::vector<Index> first;  // each tier's first unknown, and then their count
  std::optional<SparsePattern> pattern;
  Values prior;  // laid out as the factor is
  double prior_log_det = 0;
  std::vector<Coupling> couplings;
  Index border_size = 0;
  Values panels;  // with room for the linear term, as a last column

 private:
  void fill_prior(const Design& design);
  void fill_couplings(const Design& design, const CrossProducts& products);
  void fill_panels(const Design& design, const CrossProducts& products,
                   const Group& group);
  void rotate(const Factor& factor, const CrossProduct& product);

  const KnownPrecision* rotated_ = nullptr;
  Values basis_;
};

}  // namespace hgibbs

#endif
