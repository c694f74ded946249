// The prior on the coefficients b, in the sampler's basis: the elements of
// t = rows b - location are independent, and each is a standard normal or a
// Student t. A t is a normal whose precision is a latent gamma variable.
#ifndef HGIBBS_GLMM_COEFFICIENT_PRIOR_H
#define HGIBBS_GLMM_COEFFICIENT_PRIOR_H

#include "gaussian/factorisation.h"

namespace hgibbs {

class CoefficientPrior {
 public:
  // `rows` is lower triangular; an infinite df is a normal.
  CoefficientPrior(const Matrix& rows, Vector location, Values df);

  Index latent_count() const { return length(students_); }
  double latent_df(Index latent) const { return df_[students_[latent]]; }
  // The element of t that a latent precision governs.
  double latent_deviation(Index latent, const Values& b) const;

  void given_latents(const Values& precisions, CoefficientGaussian& out) const;

 private:
  void add_row(Index row, double precision, CoefficientGaussian& out) const;

  Matrix columns_;  // the rows, transposed
  Vector location_;
  Values df_;
  std::vector<Index> students_;
  CoefficientGaussian normal_part_;
};

}  // namespace hgibbs

#endif
