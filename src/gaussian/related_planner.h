// Plans for a design in which some factors have a known precision.
#ifndef HGIBBS_GAUSSIAN_RELATED_PLANNER_H
#define HGIBBS_GAUSSIAN_RELATED_PLANNER_H

#include "gaussian/planner.h"

namespace hgibbs {

// A related factor is always a tier, and takes into its group the factors that
// add little to its cost. Whatever is left goes to choose_plan().
Plan choose_related_plan(const Design& design, bool reads_rows);

}  // namespace hgibbs

#endif
