// The covariance K that a known precision stands for, without forming it.
#ifndef HGIBBS_RELATED_KNOWN_COVARIANCE_H
#define HGIBBS_RELATED_KNOWN_COVARIANCE_H

#include "gaussian/design.h"
#include "linalg/sparse_cholesky.h"

namespace hgibbs {

class KnownCovariance {
 public:
  KnownCovariance(const KnownPrecision& precision, Index levels,
                  const simd::Kernels& kernels);
  KnownCovariance(const KnownCovariance&) = delete;
  KnownCovariance& operator=(const KnownCovariance&) = delete;

  // Not finite unless the precision is positive definite.
  double precision_log_det() const { return log_det_; }
  Index factor_entries() const { return pattern_.entries(); }

  // The expected sample variance of the first `count` levels' effects. Past a
  // few hundred, it averages over evenly spaced levels.
  double variance_among(Index count) const;

  // Turns a standard normal for each level into a draw with covariance K.
  void correlate(double* x) const;

 private:
  SparsePattern pattern_;
  SparseCholesky factor_;
  double log_det_;
};

}  // namespace hgibbs

#endif
