// The chain driver as R calls it, for any sampler.
#ifndef HGIBBS_BIND_CHAINS_H
#define HGIBBS_BIND_CHAINS_H

#include <Rcpp/Lightest>

#include "chain/sampler.h"

namespace hgibbs {

// A generator from the `rng` of a chain.
Rng read_rng(const Values& halves);

// `chains` and `run` are described in R/chains.R. Gives, for each chain, its
// new snapshot and the draws of this call.
Rcpp::List advance_chains(const Sampler& sampler, const Rcpp::List& chains,
                          const Rcpp::List& run);

}  // namespace hgibbs

#endif
