// Maps a chain's state to the columns and effects that users see, in the order
// in which R/parameters.R names them.
#ifndef HGIBBS_GLMM_REPORT_H
#define HGIBBS_GLMM_REPORT_H

#include "chain/sampler.h"
#include "glmm/model.h"

namespace hgibbs {

void report_draw(const Model& model, const State& state, Draw& draw);

}  // namespace hgibbs

#endif
