// Calls a block that was written against inst/include/hgibbs.h.
#ifndef HGIBBS_BLOCKS_COMPILED_H
#define HGIBBS_BLOCKS_COMPILED_H

#include "distributions/distribution.h"

namespace hgibbs {

void draw_compiled(const detail::CompiledBlock& block, const Input* arguments,
                   const Output& value, Workspace& workspace, Rng& rng);

double compiled_log_density(const detail::CompiledBlock& block,
                            const Input* arguments, const Input& value,
                            Workspace& workspace);

}  // namespace hgibbs

#endif
