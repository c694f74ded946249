// The densities of a gibbs() model at points that need not be its draws.
#ifndef HGIBBS_INFORMATION_BLOCK_INTEGRAND_H
#define HGIBBS_INFORMATION_BLOCK_INTEGRAND_H

#include "blocks/target.h"
#include "chain/kernel.h"

namespace hgibbs {

// Blocks by position, in the parts that they play.
struct BlockRoles {
  // Functions of the others. They are kept up to date, and have no density.
  std::vector<Index> derived;
  // Integrated out, exactly: the joint density over a block's conditional is
  // the density of the rest. No two of them may depend on each other.
  std::vector<Index> collapsed;
  // Their conditionals may have bounds that `log_joint` leaves unsaid.
  std::vector<Index> guarded;
  // Without `log_joint`, a point of positive density; otherwise empty.
  Values reference;
};

// A point holds every element of every block, one block after another.
class BlockIntegrand {
 public:
  // All but the roles must outlive it.
  BlockIntegrand(const Blocks& blocks, BlockTarget& target, Steps& steps,
                 BlockRoles roles, const Rng& rng);

  void load(const double* point);
  // Replaces the free elements at `places` in the point.
  void move(const std::vector<Index>& places, const double* values);

  // The log joint density, up to the model's constant, of the blocks that are
  // not collapsed. It is kLogZero wherever it cannot be computed.
  double log_density();

  // The log conditional of a block at each column of `values`; or of just its
  // `elements`, if any are given, which must be independent of its others.
  Values log_conditional(Index b, const Input& values,
                         const std::vector<Index>& elements);
  double own_log_conditional(Index b, const std::vector<Index>& elements = {});

 private:
  struct Element {
    Index block;
    Index index;
  };

  void unpack(const double* point, State& state) const;
  void settle(State& state);
  bool is_allowed(Index b);
  double log_collapsed();
  double log_joint_by_ratios();

  const Blocks& blocks_;
  BlockTarget& target_;
  Steps& steps_;
  BlockRoles roles_;
  Rng rng_;
  std::vector<Element> elements_;
  State state_;
  State reference_;
  State path_;
};

}  // namespace hgibbs

#endif
