// The kernels of gibbs(). Each moves one block, which is its data.
#ifndef HGIBBS_BLOCKS_KERNELS_H
#define HGIBBS_BLOCKS_KERNELS_H

#include "blocks/block.h"
#include "chain/kernel.h"

namespace hgibbs {

// For a distribution, a compiled block or a custom one.
std::unique_ptr<Step> make_direct_step(const Block& block);
std::unique_ptr<Step> make_slice_step(const Block& block);

}  // namespace hgibbs

#endif
