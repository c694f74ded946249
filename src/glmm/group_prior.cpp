#include "glmm/group_prior.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hgibbs {

Group every_factor(const Design& design) {
  Group group{{}, std::vector<Index>(design.factors.size())};
  std::iota(group.border.begin(), group.border.end(), 0);
  return group;
}

GroupPrior::GroupPrior(const Model& model, const Group& group) : model_(model) {
  for (const Term& term : model.terms) {
    if (!group.contains(term.factor)) continue;
    terms_.push_back({&term, Covariance(term.width()),
                      Values(coordinate_count(term.width()), std::nan("")), 0});
  }
  for (const Factor& factor : model.design.factors) {
    effects_.roots.emplace_back(Matrix::Zero(factor.width, factor.width));
  }
  set_latents(Values(model.coefficient_prior.latent_count(), 1));
}

void GroupPrior::set_latents(const Values& precisions) {
  model_.coefficient_prior.given_latents(precisions, effects_.coefficients);
}

double GroupPrior::set_coordinates(const Values& all) {
  double total = 0;
  for (auto& [term, covariance, known, log_density] : terms_) {
    const double* coordinates = &all[term->first_coordinate];
    if (!std::equal(known.begin(), known.end(), coordinates)) {
      std::copy_n(coordinates, known.size(), known.begin());
      covariance.set(coordinates);
      log_density = term->prior(covariance) + covariance.log_jacobian;
      effects_.roots[term->factor].block(term->first_column, term->first_column,
                                         term->width(), term->width()) =
          covariance.root;
    }
    total += log_density;
  }
  return total;
}

double GroupPrior::largest_sd() const {
  double largest = 0;
  for (const TermCache& cache : terms_) {
    largest = std::max(largest, cache.covariance.sd.maxCoeff());
  }
  return largest;
}

}  // namespace hgibbs
