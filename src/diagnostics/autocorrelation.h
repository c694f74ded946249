// R-hat and effective sample size of a series, before any ranking.
#ifndef HGIBBS_DIAGNOSTICS_AUTOCORRELATION_H
#define HGIBBS_DIAGNOSTICS_AUTOCORRELATION_H

#include "core.h"

namespace hgibbs {

// `series` holds `chains` chains of equal length, one after another; each
// function centres them in place. Both give NaN for a constant series.
double scale_reduction(Values& series, Index chains);
double effective_size(Values& series, Index chains);

}  // namespace hgibbs

#endif
