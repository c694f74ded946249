// What all chains share when the response is not Gaussian.
//
// A Gaussian stand-in for the likelihood makes the proposals. Each row's excess
// is its true log likelihood less the stand-in's, and the excess accepts or
// refuses, so any stand-in gives the exact posterior.
#ifndef HGIBBS_GLM_DATA_H
#define HGIBBS_GLM_DATA_H

#include "chain/shelf.h"
#include "family/likelihood.h"
#include "glmm/gaussian_data.h"

namespace hgibbs {

simd::FactorRows factor_rows(const Design& design, Index factor, Index first,
                             Index count);

// Rows whose constants change alike with the family's parameters.
struct Tally {
  double y;
  double weight;
  double count;
};

struct Likelihood {
  Likelihood(const Model& source, const simd::Kernels& vector_kernels);

  // Is each row's likelihood known to be greatest where eta is its response?
  bool peaks_at_response() const { return model.link == "identity"; }

  ResponseRows rows(Index first, Index count) const;
  void log_kernel(Index first, Index count, const double* eta, FamilyValues own,
                  double* out) const;

  // Some rows' linear predictor.
  void find_eta(const Effects& effects, Index first, Index count,
                double* eta) const;

  const Model& model;
  const simd::Kernels& kernels;
  const Family& family;
  std::vector<Tally> tallies;
};

struct GlmData : Likelihood {
  GlmData(const Likelihood& likelihood, const Plan& plan,
          const StandIn& fitted);

  // Of some rows; gives the sum. `out` may be `eta`.
  double find_excess(Index first, Index count, const double* eta,
                     FamilyValues own, double* out) const;

  StandIn stand_in;
  GaussianData gaussian;
  mutable Shelf spare_rows;
};

}  // namespace hgibbs

#endif
