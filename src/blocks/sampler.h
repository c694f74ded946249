// The sampler of gibbs(): a kernel for each block.
#ifndef HGIBBS_BLOCKS_SAMPLER_H
#define HGIBBS_BLOCKS_SAMPLER_H

#include "blocks/block.h"
#include "chain/sampler.h"

namespace hgibbs {

// For each block, the positions of some of its elements.
using Selection = std::vector<std::vector<Index>>;

class BlockSampler final : public Sampler {
 public:
  // The blocks must outlive the sampler.
  BlockSampler(const Blocks& blocks, bool scans_randomly,
               std::vector<Index> predictions, Selection columns,
               Selection effects);

  Steps make_steps() const override;
  std::vector<Index> block_sizes() const override;
  Index column_count() const override;
  Index effect_count() const override;
  void report(const State& state, Draw& draw) const override;
  bool scans_randomly() const override { return scans_randomly_; }
  std::vector<Index> closing_steps() const override { return predictions_; }
  bool calls_r() const override { return calls_r_; }
  const char* sweep_name() const override { return "cycle"; }

 private:
  const Blocks& blocks_;
  bool scans_randomly_;
  bool calls_r_ = false;
  std::vector<Index> predictions_;
  Selection columns_;
  Selection effects_;
};

}  // namespace hgibbs

#endif
