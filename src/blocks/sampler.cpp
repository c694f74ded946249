#include "blocks/sampler.h"

#include <utility>

#include "blocks/kernels.h"

namespace hgibbs {
namespace {

Index count(const Selection& selection) {
  Index total = 0;
  for (const auto& elements : selection) total += length(elements);
  return total;
}

void gather(const State& state, const Selection& selection, Values& values) {
  double* out = values.data();
  for (Index b = 0; b < length(state); ++b) {
    for (const Index i : selection[b]) *out++ = state[b][i];
  }
}

}  // namespace

BlockSampler::BlockSampler(const Blocks& blocks, bool scans_randomly,
                           std::vector<Index> predictions, Selection columns,
                           Selection effects)
    : blocks_(blocks),
      scans_randomly_(scans_randomly),
      predictions_(std::move(predictions)),
      columns_(std::move(columns)),
      effects_(std::move(effects)) {
  for (const Block& block : blocks) {
    calls_r_ = calls_r_ || block.arguments.calls_r() ||
               (block.kind == Block::Kind::kSlice && block.density.calls_r());
  }
}

Steps BlockSampler::make_steps() const {
  Steps steps;
  for (const Block& block : blocks_) {
    steps.push_back(block.kind == Block::Kind::kSlice
                        ? make_slice_step(block)
                        : make_direct_step(block));
  }
  return steps;
}

std::vector<Index> BlockSampler::block_sizes() const {
  std::vector<Index> sizes;
  for (const Block& block : blocks_) sizes.push_back(block.shape.size());
  return sizes;
}

Index BlockSampler::column_count() const { return count(columns_); }

Index BlockSampler::effect_count() const { return count(effects_); }

void BlockSampler::report(const State& state, Draw& draw) const {
  gather(state, columns_, draw.columns);
  gather(state, effects_, draw.effects);
}

}  // namespace hgibbs
