#include "glmm/report.h"

#include <algorithm>
#include <cmath>

#include "glmm/family_parameters.h"

namespace hgibbs {
namespace {

// Correlations go (1, 2), (1, 3), (2, 3), ...
void report_covariance(const Term& term, const Values& coordinates,
                       double*& sds, double*& correlations) {
  if (term.width() == 1) {
    *sds++ = std::abs(term.basis(0, 0)) *
             std::exp(coordinates[term.first_coordinate]);
    return;
  }
  Covariance sigma(term.width());
  sigma.set(&coordinates[term.first_coordinate]);
  Matrix& root = sigma.work;
  root.noalias() = term.basis.lazyProduct(sigma.root);
  for (Index i = 0; i < term.width(); ++i) {
    *sds = root.row(i).hypotNorm();
    root.row(i) /= *sds++;
    for (Index j = 0; j < i; ++j) {
      *correlations++ = std::clamp(root.row(i).dot(root.row(j)), -1.0, 1.0);
    }
  }
}

// Levels vary fastest.
double* report_effects(const Term& term, const Factor& factor,
                       const Values& effects, double* out) {
  const Index levels = factor.reported_levels();
  using Strided = Eigen::Map<const Vector, 0, Eigen::InnerStride<>>;
  const auto column = [&](Index c) {
    return Strided(&effects[term.first_column + c], levels,
                   Eigen::InnerStride<>(factor.width));
  };
  for (Index r = 0; r < term.width(); ++r, out += levels) {
    Eigen::Map<Vector> reported(out, levels);
    reported = term.basis(r, 0) * column(0);
    for (Index c = 1; c < term.width(); ++c) {
      reported += term.basis(r, c) * column(c);
    }
  }
  return out;
}

}  // namespace

void report_draw(const Model& model, const State& state, Draw& draw) {
  const Index width = model.coefficient_centre.size();
  // Thresholds take the intercept's place.
  const Index gaps = model.anchor ? length(model.family_parameters) : 0;
  as_vector(draw.columns).segment(gaps, width) =
      model.coefficient_centre +
      model.coefficient_basis.lazyProduct(as_vector(state[kCoefficients]));

  const Values& coordinates = state[model.coordinates_block()];
  double* sds = draw.columns.data() + gaps + width;
  double* rest = sds;
  for (const Term& term : model.terms) rest += term.width();
  double* effects = draw.effects.data();
  for (const Term& term : model.terms) {
    report_covariance(term, coordinates, sds, rest);
    effects = report_effects(term, model.design.factors[term.factor],
                             state[term.factor], effects);
  }
  if (model.anchor) {
    const double intercept = draw.columns[gaps];
    family_values(model, coordinates, draw.columns.data());
    as_vector(draw.columns).head(gaps + 1).array() -= intercept;
    return;
  }
  family_values(model, coordinates, rest);
  for (const FamilyParameter& parameter : model.family_parameters) {
    *rest++ *= parameter.unit;
  }
}

}  // namespace hgibbs
