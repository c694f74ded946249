// Runs independent jobs on several threads.
#ifndef HGIBBS_CHAIN_THREADS_H
#define HGIBBS_CHAIN_THREADS_H

#include <functional>

#include "core.h"

namespace hgibbs {

// Calls job(0), ..., job(count - 1); with one thread, all on the caller's. If
// jobs throw, the lowest-numbered one's exception is thrown here, so that the
// error does not depend on timing.
void run_jobs(Index count, int threads, const std::function<void(Index)>& job);

}  // namespace hgibbs

#endif
