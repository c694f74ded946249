// The Gaussian likelihood of one group's effects, given the factors outside it:
// their effects are taken off the response, in the sums and not in the rows.
//
// The sum of squares needs x_k' C_kl x_l for each pair of outside factors. Most
// of these overlaps fall out of earlier visits for nothing, so the state keeps
// a table of them, with NaN for any that is out of date.
#ifndef HGIBBS_GLMM_CONDITIONING_H
#define HGIBBS_GLMM_CONDITIONING_H

#include "chain/kernel.h"
#include "glmm/gaussian_data.h"

namespace hgibbs {

std::vector<Index> outside_of(const Group& group, const Design& design);

class Conditioning {
 public:
  Conditioning(const GaussianData& data, std::vector<Index> inside,
               std::vector<Index> outside);

  bool has_outside() const { return !outside_.empty(); }

  // Takes the outside effects off a response.
  const ResponseSums& apply(const ResponseSums& response, State& state);

  // Call this once the inside effects have been drawn.
  void record(State& state) const;

 private:
  double overlap(State& state, Index k, Index l);

  const GaussianData& data_;
  std::vector<Index> inside_;
  std::vector<Index> outside_;
  std::vector<Effects> pulls_;  // C_fk x_k, by k outside and then f inside
  ResponseSums sums_;
};

}  // namespace hgibbs

#endif
