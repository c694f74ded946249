// Hierarchical regression as R calls it.
#include "bind_chains.h"
#include "bind_model.h"
#include "chain/interrupt.h"
#include "chain/threads.h"
#include "gaussian/related_planner.h"
#include "glm/pilot.h"
#include "glmm/marginal_density.h"
#include "glmm/sampler.h"

// Factors count from one, and zero is the coefficients.
// [[Rcpp::export(rng = false)]]
Rcpp::List glmm_plan(const Rcpp::List& design, bool reads_rows, int cores) {
  const hgibbs::Crew crew(cores);
  Rcpp::List plan;
  for (const auto& group :
       hgibbs::choose_related_plan(hgibbs::read_design(design), reads_rows)) {
    plan.push_back(Rcpp::List::create(Rcpp::Named("tiers") = group.tiers,
                                      Rcpp::Named("border") = group.border,
                                      Rcpp::Named("staged") = group.staged));
  }
  return plan;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List glmm_pilot(const Rcpp::List& model, const Rcpp::List& design,
                      const Rcpp::List& start, int cores, int most_lanes,
                      const Rcpp::Function& show_progress) {
  const hgibbs::Model parsed = hgibbs::read_model(model, design);
  const hgibbs::Crew crew(cores);
  const hgibbs::Pilot pilot =
      hgibbs::run_pilot({parsed, hgibbs::simd::widest_kernels(most_lanes)},
                        hgibbs::read_plan(model["plan"]),
                        Rcpp::as<hgibbs::State>(start), [&](double share) {
                          hgibbs::allow_interrupt();
                          show_progress(share);
                        });
  return Rcpp::List::create(Rcpp::Named("linear") = pilot.linear,
                            Rcpp::Named("weights") = pilot.weights,
                            Rcpp::Named("loose") = pilot.loose,
                            Rcpp::Named("tuning") = pilot.tuning);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List glmm_advance(const Rcpp::List& model, const Rcpp::List& design,
                        const Rcpp::List& chains, const Rcpp::List& run,
                        int most_lanes) {
  const hgibbs::Model parsed = hgibbs::read_model(model, design);
  const hgibbs::Crew crew(Rcpp::as<int>(run["cores"]));  // for the set-up
  const auto sampler =
      hgibbs::make_glmm_sampler(parsed, hgibbs::read_plan(model["plan"]),
                                hgibbs::simd::widest_kernels(most_lanes));
  return hgibbs::advance_chains(*sampler, chains, run);
}

// The marginal density of the plan's first group, at a chain's state.
// [[Rcpp::export(rng = false)]]
double glmm_log_marginal(const Rcpp::List& model, const Rcpp::List& design,
                         const Rcpp::List& blocks, int most_lanes) {
  const hgibbs::Model parsed = hgibbs::read_model(model, design);
  const hgibbs::GaussianData data(parsed);
  const hgibbs::Group group = hgibbs::read_plan(model["plan"]).at(0);
  const hgibbs::GaussianSystem system(parsed.design, data.products, group,
                                      hgibbs::simd::widest_kernels(most_lanes));
  const auto state = Rcpp::as<hgibbs::State>(blocks);
  hgibbs::MarginalDensity density(data, system);
  density.set_latents(state.at(parsed.latents_block()));
  return density(state.at(parsed.coordinates_block()));
}
