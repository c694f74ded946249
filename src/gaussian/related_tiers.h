// Eliminates the tiers of a RelatedSystem, for a Factorisation.
//
// A level's effects are its factor's root R times its unknowns v, whose matrix
// is Q + R'CR = L L'. That stays well conditioned as a variance goes to zero.
#ifndef HGIBBS_GAUSSIAN_RELATED_TIERS_H
#define HGIBBS_GAUSSIAN_RELATED_TIERS_H

#include "gaussian/related_system.h"

namespace hgibbs {

class RelatedTiers {
 public:
  // By factor, and relative to sigma.
  using Roots = std::vector<Matrix>;

  RelatedTiers(const RelatedSystem& system, const simd::Kernels& kernels);

  void set_linear_term(const Effects& h);

  // As simd::Kernels::eliminate.
  double eliminate(const Roots& roots, double* update);

  // These turn standard values into effects, given the border's, and back.
  void substitute(const Roots& roots, double sigma, const double* border,
                  Effects& x);
  void standardise(const Roots& roots, double sigma, const double* border,
                   Effects& x);
  // Turns a gradient by the effects into one by the standard values.
  void standardise_gradient(const Roots& roots, double sigma, Effects& x);

 private:
  void add_coupling(const RelatedSystem::Coupling& coupling,
                    const Roots& roots);
  template <int kWidth>
  void to_places(const Roots& roots, const double* linear, double* out) const;
  void write_update(double* update) const;
  void add_mean(double sign, const double* border);
  void gather(const Effects& x, Values& all) const;
  void scatter(const Values& all, double scale, Effects& x) const;
  void gather_linear_term(const Effects& h);

  const RelatedSystem& system_;
  SparseCholesky factor_;
  Values panels_;
  Values solved_;   // L^-1 R' panels
  Values natural_;  // a value for each unknown, tier by tier
  Values placed_;   // the same, in the order of elimination
  Values block_;
};

}  // namespace hgibbs

#endif
