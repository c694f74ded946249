// Draws the latent precisions of Student and Cauchy priors on coefficients.
#ifndef HGIBBS_GLMM_LATENT_KERNEL_H
#define HGIBBS_GLMM_LATENT_KERNEL_H

#include "chain/kernel.h"
#include "glmm/model.h"
#include "random/gamma.h"

namespace hgibbs {

struct LatentKernel : Untuned {
  struct Scratch {};

  static Scratch make_scratch(const Model& /*model*/) { return {}; }

  static void step(const Model& model, State& state, const Tuning& /*tuning*/,
                   Scratch& /*scratch*/, Rng& rng) {
    const CoefficientPrior& prior = model.coefficient_prior;
    for (Index i = 0; i < prior.latent_count(); ++i) {
      const double df = prior.latent_df(i);
      const double t = prior.latent_deviation(i, state[kCoefficients]);
      state[model.latents_block()][i] =
          2 * standard_gamma((df + 1) / 2, rng) / (df + t * t);
    }
  }
};

}  // namespace hgibbs

#endif
