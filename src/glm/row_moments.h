// Fits a stand-in to the states that a chain visits, by regressing each row's
// slope on its linear predictor. By Stein's identity, that matches the
// posterior's mean and variance. Where eta hardly varies, the mean curvature
// takes over.
#ifndef HGIBBS_GLM_ROW_MOMENTS_H
#define HGIBBS_GLM_ROW_MOMENTS_H

#include "glm/data.h"

namespace hgibbs {

class RowMoments {
 public:
  // No row may ask for a step in eta that is longer than `longest_step`, which
  // is finite while the chain is still on its way.
  RowMoments(const Likelihood& likelihood, double longest_step);

  // `weights`, of an earlier stand-in, gives each row's scale.
  void add(const Values& eta, FamilyValues own, const Values& weights);

  void fit(Values& linear, Values& weights) const;

 private:
  struct Row {
    double eta = 0;  // these three are means
    double slope = 0;
    double curvature = 0;
    double squares = 0;   // of eta's deviations
    double products = 0;  // of eta's and the slope's
  };

  void add_chunk(Index first, Index count, const double* eta, FamilyValues own,
                 const double* weights);

  const Likelihood& likelihood_;
  double longest_step_;
  double count_ = 0;
  double least_weight_ = 1;
  std::vector<Row> rows_;
};

}  // namespace hgibbs

#endif
