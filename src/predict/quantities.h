// What a regression says about a row in a draw.
#ifndef HGIBBS_PREDICT_QUANTITIES_H
#define HGIBBS_PREDICT_QUANTITIES_H

#include "family/family.h"
#include "predict/passes.h"

namespace hgibbs::predict {

struct Regression {
  LinearPredictor predictor;
  const Family* family;
  ResponseRows response;
  Index parameter_count;
  const double* parameters;  // the family's own: parameter_count x draws
  std::uint64_t seed;        // of new responses

  FamilyValues own(Index draw) const {
    return {parameters + draw * parameter_count, parameter_count};
  }
};

// Each refers to its regression, and must not outlive it.
Quantity linear_predictor(const Regression& regression);
Quantity expected_response(const Regression& regression);
Quantity category_probabilities(const Regression& regression);
Quantity new_response(const Regression& regression);
Quantity log_density(const Regression& regression);
// The response less `expected`. Categories count as their numbers.
Quantity residual(const Regression& regression, const Quantity& expected);
// Three layers: a residual, its square, and the square of the fitted value's
// distance from `centre`.
Quantity with_squares(const Regression& regression, const Quantity& residual,
                      double centre);

}  // namespace hgibbs::predict

#endif
