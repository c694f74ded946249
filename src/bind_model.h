// Reads a hierarchical regression from the lists that R/glmm-design.R makes.
// The results point into those lists, and must not outlive them.
#ifndef HGIBBS_BIND_MODEL_H
#define HGIBBS_BIND_MODEL_H

#include <Rcpp/Lightest>

#include "glmm/model.h"

namespace hgibbs {

KnownPrecision read_known(const Rcpp::List& known);
Design read_design(const Rcpp::List& design);
Model read_model(const Rcpp::List& model, const Rcpp::List& design);
Plan read_plan(const Rcpp::List& plan);

}  // namespace hgibbs

#endif
