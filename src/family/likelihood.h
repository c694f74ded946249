// Finds a family, and gives its normalised log likelihood.
#ifndef HGIBBS_FAMILY_LIKELIHOOD_H
#define HGIBBS_FAMILY_LIKELIHOOD_H

#include <string>

#include "simd/kernels.h"

namespace hgibbs {

const Family& find_family(const std::string& name, const std::string& link,
                          const simd::Kernels& kernels);

// Row by row, with every constant.
void log_likelihood(const Family& family, const ResponseRows& rows,
                    const double* eta, FamilyValues own, double* out);

ResponseRows some_rows(const ResponseRows& rows, Index first, Index count);

}  // namespace hgibbs

#endif
