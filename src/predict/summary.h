// The mean, sd and quantiles of one quantity's draws.
#ifndef HGIBBS_PREDICT_SUMMARY_H
#define HGIBBS_PREDICT_SUMMARY_H

#include "core.h"

namespace hgibbs::predict {

// It holds scratch space, so each thread needs its own.
class Summariser {
 public:
  Summariser(Index draws, Values probabilities);

  // Writes the mean, the sd and each quantile (R's type 7), `stride` apart.
  void summarise(const double* x, double* out, Index stride);

 private:
  double quantile(const double* x, double probability);
  Index collect_lowest(const double* x, double sign, Index needed);

  Index draws_;
  Values probabilities_;
  Values scratch_;
};

}  // namespace hgibbs::predict

#endif
