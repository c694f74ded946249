// Rank-normalised split R-hat, and bulk and tail effective sample sizes
// (Vehtari, Gelman, Simpson, Carpenter and Buerkner, 2021).
#ifndef HGIBBS_DIAGNOSTICS_CONVERGENCE_H
#define HGIBBS_DIAGNOSTICS_CONVERGENCE_H

#include "core.h"

namespace hgibbs {

// NaN where the draws are too few, constant or not finite.
struct Convergence {
  double rhat;
  double ess_bulk;
  double ess_tail;
};

// `halves` holds both halves of every chain, one after another. `scores[k]` is
// the normal score of rank 1 + k / 2; half ranks serve ties.
Convergence diagnose(const Values& halves, Index half_count,
                     const Values& scores);

}  // namespace hgibbs

#endif
