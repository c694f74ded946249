// What the operating system knows about memory.
#ifndef HGIBBS_CHAIN_MEMORY_H
#define HGIBBS_CHAIN_MEMORY_H

#include "core.h"

namespace hgibbs {

double physical_bytes();

// What `ulimit -v` and `ulimit -d` allow this process; infinite if unlimited.
double process_limit_bytes();

// Filled a piece at a time, since taking a gigabyte from the system can keep an
// interrupt waiting for seconds.
Values large_zeros(Index count);

// A hint for a large array that is about to be filled: taking it a small page
// at a time can cost as much as sampling.
void prefer_large_pages(double* values, Index count);

}  // namespace hgibbs

#endif
