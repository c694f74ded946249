// A hierarchical regression in the sampler's basis: centred, whitened and
// scaled by R, which also says how to map back. All chains share it.
#ifndef HGIBBS_GLMM_MODEL_H
#define HGIBBS_GLMM_MODEL_H

#include <optional>
#include <string>

#include "gaussian/design.h"
#include "glmm/coefficient_prior.h"
#include "glmm/covariance_prior.h"

namespace hgibbs {

// Some of a factor's columns, whose effects share one covariance matrix.
struct Term {
  Index factor;
  Index first_column;
  Index first_coordinate;
  Matrix basis;  // reported effects are basis times the sampler's
  CovariancePrior prior;

  Index width() const { return basis.rows(); }
};

// A coordinate is the log of the distance from the lower end, or the logit.
enum class Range { kPositive, kAboveOne, kProbability };

// A parameter of the response distribution, such as sigma.
struct FamilyParameter {
  Index coordinate;
  double unit;
  ScalarPrior prior;
  Range range;
};

// The gaps' shares of their sum are Dirichlet, and the sum has this prior. Each
// gap's own prior is then its factor of the Dirichlet density.
struct ThresholdSpan {
  ScalarPrior prior;
  double concentration;  // of all the gaps together
};

// An ordinal family's parameters are the gaps between its thresholds. The first
// coefficient is minus one threshold, the anchor.
struct Anchor {
  Index threshold;
  // Is each gap's prior not on the gap, but on the threshold at its far side?
  bool literal;
  double log_constant;  // for keeping the thresholds in order
  std::optional<ThresholdSpan> span;
};

// See glm/data.h. Row i has the log likelihood
// linear[i] eta - weights[i] eta^2 / 2.
struct StandIn {
  const double* linear;
  const double* weights;
  // Coefficients, in the standard basis, that it holds too loosely to be a
  // guide. They move one at a time.
  std::vector<Index> loose;
  Values tuning;  // that suits it, for chains to begin with; may be empty
};

struct Model {
  Design design;
  const double* response;
  const double* weights;  // null if all are one
  // Reported coefficients are centre + basis b.
  Vector coefficient_centre;
  Matrix coefficient_basis;
  CoefficientPrior coefficient_prior;
  std::vector<Term> terms;
  std::vector<FamilyParameter> family_parameters;
  Index coordinate_count;
  // The rest is for families other than the Gaussian.
  std::string family;
  std::string link;
  const double* multiplier;  // null if all are one
  const double* offset;      // the linear predictor where all effects are zero
  std::optional<Anchor> anchor;
  std::optional<StandIn> stand_in;
  // If the response is a category: the coefficients that are reported as zeros.
  std::optional<Values> scale_origin;

  std::vector<Index> coordinates_of(const std::vector<Index>& factors) const {
    std::vector<Index> chosen;
    for (const Term& term : terms) {
      if (std::count(factors.begin(), factors.end(), term.factor) == 0)
        continue;
      for (Index i = 0; i < hgibbs::coordinate_count(term.width()); ++i) {
        chosen.push_back(term.first_coordinate + i);
      }
    }
    return chosen;
  }

  // A chain's state holds each factor's effects, and then these blocks.
  // The variance parameters, term by term, then the family's:
  Index coordinates_block() const { return length(design.factors); }
  // The coefficient prior's latent precisions:
  Index latents_block() const { return coordinates_block() + 1; }
  // See glmm/conditioning.h:
  Index overlaps_block() const { return coordinates_block() + 2; }
};

}  // namespace hgibbs

#endif
