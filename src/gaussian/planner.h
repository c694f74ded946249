// Chooses which factors are drawn together. Any plan is exact; the planner
// looks for the most effective draws in a given time.
#ifndef HGIBBS_GAUSSIAN_PLANNER_H
#define HGIBBS_GAUSSIAN_PLANNER_H

#include "gaussian/design.h"
#include "gaussian/group.h"

namespace hgibbs {

// The plan depends on the design alone, and not on the processor. A sampler
// `reads_rows` if its response is not Gaussian.
Plan choose_plan(const Design& design, bool reads_rows);

}  // namespace hgibbs

#endif
