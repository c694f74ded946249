// A gibbs() model as C++ holds it, read from the list of bind_model() in
// R/gibbs-bind.R.
#ifndef HGIBBS_BIND_BLOCKS_H
#define HGIBBS_BIND_BLOCKS_H

#include <Rcpp/Lightest>

#include "blocks/sampler.h"
#include "blocks/target.h"

namespace hgibbs {

struct BoundModel {
  explicit BoundModel(const Rcpp::List& description);

  Rcpp::List description;  // owns the memory of the constants
  Blocks blocks;
  Program log_joint;
  BlockTarget target;
  BlockSampler sampler;
  Steps steps;  // of the check's own short chain
};

// `handle` is from new_bound_model().
BoundModel& bound_model(SEXP handle);

}  // namespace hgibbs

#endif
