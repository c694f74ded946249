// The body of each instruction set's translation unit, which first defines
// HGIBBS_LANES, HGIBBS_SQRT and HGIBBS_KERNELS. All but the table has internal
// linkage, so the linker cannot mix the sets.
#ifndef HGIBBS_SIMD_UNIT_H
#define HGIBBS_SIMD_UNIT_H

#include "family/table.h"
#include "simd/cholesky.h"
#include "simd/eliminate.h"
#include "simd/rows.h"
#include "simd/weights.h"

namespace hgibbs::simd {

const Kernels& HGIBBS_KERNELS() {
  static constexpr Kernels kKernels{kLanes,
                                    eliminate,
                                    substitute<false>,
                                    substitute<true>,
                                    add_effects,
                                    keep_accepted,
                                    settle_margins,
                                    propose_standard,
                                    minus_log,
                                    exp_about,
                                    sum_log1p,
                                    cholesky,
                                    kFamilies,
                                    sizeof kFamilies / sizeof(Family)};
  return kKernels;
}

}  // namespace hgibbs::simd

#endif
