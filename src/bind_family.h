// Reads a family and a response from the lists of R/family.R. The rows point
// into their list, and must not outlive it.
#ifndef HGIBBS_BIND_FAMILY_H
#define HGIBBS_BIND_FAMILY_H

#include <Rcpp/Lightest>

#include "family/likelihood.h"

namespace hgibbs {

const Family& read_family(const Rcpp::List& family, int most_lanes);

// Any of `y`, `weights` and `multiplier` may be absent or NULL.
ResponseRows read_response(const Rcpp::List& response, Index count);

}  // namespace hgibbs

#endif
