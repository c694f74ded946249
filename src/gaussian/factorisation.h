// A group's effects x, with the likelihood exp((h'x - x'Cx / 2) / sigma^2) and
// a Gaussian prior, at one value of the variance parameters.
#ifndef HGIBBS_GAUSSIAN_FACTORISATION_H
#define HGIBBS_GAUSSIAN_FACTORISATION_H

#include "gaussian/related_tiers.h"
#include "gaussian/system.h"

namespace hgibbs {

// The log density is log_constant + shift'b - b' precision b / 2, less the
// powers of 2 pi.
struct CoefficientGaussian {
  Matrix precision;
  Vector shift;
  double log_constant = 0;
};

struct EffectPrior {
  CoefficientGaussian coefficients;
  // For each other factor, the lower Cholesky factor of a level's covariance.
  std::vector<Matrix> roots;
};

class Factorisation {
 public:
  explicit Factorisation(const GaussianSystem& system);

  void set_linear_term(const Effects& h);

  // Gives the log of the integral over x of the likelihood times the prior, or
  // kLogZero if that cannot be computed.
  double factorise(const EffectPrior& prior, double sigma);

  // Maps standard normals, in place, to a draw of x under the latest
  // factorisation. Factors outside the group are left alone.
  void from_standard(Effects& x);
  // The inverse of that.
  void to_standard(Effects& x);
  // Turns a gradient by a related group's tiers into one by their standard
  // values.
  void standardise_gradient(Effects& x) {
    if (related_) related_->standardise_gradient(roots_, sigma_, x);
  }

 private:
  // The working memory and the results of one part of the layout.
  struct Part {
    simd::Buffer front;
    simd::Buffer known;
    Values update;
    double log_det;
  };

  void eliminate_tiers(const EffectPrior& prior, double sigma);
  void eliminate_parts();
  simd::Elimination elimination(Index part);
  void assemble_border();
  bool find_border_scales();
  void apply_roots_to_border_columns();
  double add_border_prior(const CoefficientGaussian& coefficients);
  void pack(const Effects& x, double scale, double* packed) const;
  void unpack(double scale, Effects& x) const;
  void gather_border(const Effects& x);

  const GaussianSystem& system_;
  double sigma_ = 1;
  std::vector<Matrix> roots_;  // relative to sigma
  std::vector<simd::Tier> tiers_;
  std::optional<RelatedTiers> related_;
  simd::Buffer linear_;
  simd::Buffer factor_;
  simd::Buffer values_;
  std::vector<Part> parts_;
  Values class_squares_;  // empty unless the system has equal levels
  Values update_;
  bool eliminated_ = false;  // at roots_, and for the current linear term
  double tiers_log_det_ = 0;
  Vector border_linear_;
  Matrix border_;  // the linear term is its last row and column
  Values border_scales_;
  Values border_values_;
};

}  // namespace hgibbs

#endif
