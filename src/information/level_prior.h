// The normal prior of a factor's reported effects, as a function of the
// covariance of one level.
#ifndef HGIBBS_INFORMATION_LEVEL_PRIOR_H
#define HGIBBS_INFORMATION_LEVEL_PRIOR_H

#include <optional>

#include "gaussian/design.h"
#include "linalg/dense.h"
#include "linalg/sparse_cholesky.h"

namespace hgibbs {

class LevelPrior {
 public:
  // The factor must outlive it.
  LevelPrior(const Factor& factor, const simd::Kernels& kernels);
  LevelPrior(const LevelPrior&) = delete;  // it points into itself

  // The unreported levels are integrated out, and their effects ignored.
  void set_effects(Values effects);
  // `root` is the lower Cholesky factor of a level's covariance.
  double log_density(const Matrix& root) const;

 private:
  // Calls visit(i, j, value) for both triangles of the known precision.
  template <class Visit>
  void for_each_entry(Visit visit) const;
  void fill_unreported(Eigen::Map<Matrix>& effects) const;

  const Factor& factor_;
  // Of the precision among the unreported levels, if there are any.
  std::optional<SparsePattern> pattern_;
  std::optional<SparseCholesky> unreported_;
  double log_det_ = 0;  // of the reported levels' precision
  Matrix scatter_;
};

}  // namespace hgibbs

#endif
