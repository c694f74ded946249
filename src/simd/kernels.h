// The vector kernels. Each is written once (see simd/unit.h) and compiled for
// every instruction set; the widest that the processor has is used. This header
// is plain data, so that no inline function is compiled for the wrong set.
#ifndef HGIBBS_SIMD_KERNELS_H
#define HGIBBS_SIMD_KERNELS_H

#include <cstdint>

#include "chain/interrupt.h"
#include "core.h"
#include "family/family.h"

// MinGW misaligns vectors that it spills to the stack.
#if defined(__x86_64__) && !defined(_WIN32)
#define HGIBBS_WIDE_VECTORS
#endif

namespace hgibbs::simd {

// One factor's place in a front: see gaussian/layout.h.
struct Tier {
  Index width;         // its effects per level
  Index reach;         // the columns from its first to the end of the front
  const double* root;  // width x width, lower triangular, by column
};

// A run of packs that belong to one tier.
struct Run {
  Index tier;
  Index packs;
};

// Arrays of doubles hold whole vectors, and are aligned.
struct Elimination {
  const Tier* tiers;
  const Run* runs;
  Index run_count;
  Index front_size;  // its order, the linear term included
  const double* panels;
  const double* linear;
  double* front;   // upper triangle, by row
  double* factor;  // width x reach for each pack
  Index factor_size;
  double* values;  // width for each pack
  Index value_size;
  double* known;  // front_size: the solution at the current pack's ancestors
};

// Some rows of a Factor: see gaussian/design.h.
struct FactorRows {
  Index count;
  Index width;
  const std::int32_t* level;
  const double* columns;
  Index stride;  // from one column to the next
};

// See glm/row_cache.h.
struct RowValues {
  double* eta;
  double* excess;
};

struct Kernels {
  Index lanes;
  // Eliminates every pack, and writes the update of the last `border` rows of
  // the front to `update` (upper triangle, by row). Gives the log determinant,
  // or NaN if a pivot is not positive.
  double (*eliminate)(const Elimination& job, Index border, double* update);
  // Turns the noise in job.values into effects, given the border's.
  void (*substitute)(const Elimination& job, const double* border, Index size);
  // The inverse of that.
  void (*standardise)(const Elimination& job, const double* border, Index size);

  // The arrays from here on need no alignment.
  // Sets eta to `base`, which may be eta, plus the factor's part.
  void (*add_effects)(const FactorRows& rows, const double* effects,
                      const double* base, double* eta);
  // Keeps the tried rows of each level whose margin is positive.
  void (*keep_accepted)(Index count, const std::int32_t* level,
                        const double* margin, RowValues tried, RowValues kept);
  // Sets both arrays to their sum. Gives the total of the changes that left a
  // margin positive.
  double (*settle_margins)(Index count, double* changes, double* margins);
  // Turns the uniforms in `tried` into heavy-tailed proposals, and gives each
  // one's log Metropolis-Hastings ratio under a standard normal target.
  void (*propose_standard)(Index count, const double* current, double* tried,
                           double* log_odds);
  void (*minus_log)(Index count, double* x);
  // Writes exp(sign (x - origin)).
  void (*exp_about)(Index count, const double* x, double origin, double sign,
                    double* out);
  // The sum of log(1 + scale x).
  double (*sum_log1p)(Index count, const double* x, double scale);
  // Factorises the lower triangle in place, and spoils the upper. A pivot that
  // is not positive leaves NaN.
  void (*cholesky)(double* matrix, Index order);

  const Family* families;
  Index family_count;
};

const Kernels& baseline_kernels();
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();

}  // namespace hgibbs::simd

#endif
