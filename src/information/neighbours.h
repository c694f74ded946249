// Distances to near neighbours, for entropies from draws alone.
#ifndef HGIBBS_INFORMATION_NEIGHBOURS_H
#define HGIBBS_INFORMATION_NEIGHBOURS_H

#include "core.h"
#include "hgibbs/types.h"

namespace hgibbs {

// `points` has a column for each point, in rising order of the first row. Each
// column of `squares` gets that point's least squared distances, rising, to
// points of other batches: its own batch's are correlated with it.
void nearest_neighbours(const Input& points, const int* batches,
                        const Output& squares);

}  // namespace hgibbs

#endif
