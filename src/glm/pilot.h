// Fits the stand-in, once for all chains: a climb to the mode, and then short
// runs of the exact sampler, each under the stand-in that the last one gave.
#ifndef HGIBBS_GLM_PILOT_H
#define HGIBBS_GLM_PILOT_H

#include <functional>

#include "chain/kernel.h"
#include "gaussian/group.h"
#include "glm/data.h"

namespace hgibbs {

struct Pilot {
  Values linear;  // see StandIn
  Values weights;
  std::vector<Index> loose;
  Values tuning;
};

// It is given the share of the run that is done, and may throw to end it.
using AfterPilotStep = std::function<void(double)>;

// The result depends on the model alone.
Pilot run_pilot(const Likelihood& likelihood, const Plan& plan, State start,
                const AfterPilotStep& after_step);

}  // namespace hgibbs

#endif
